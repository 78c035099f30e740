"""Readers of annotated files: one module for each format, all producing gold Docs."""
