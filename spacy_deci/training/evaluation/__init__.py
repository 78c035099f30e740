"""Scoring a pipeline on gold Docs, and formatting the scores."""
