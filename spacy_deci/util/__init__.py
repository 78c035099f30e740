"""Utilities that import no other package of the project."""
