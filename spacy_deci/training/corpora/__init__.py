"""Downloading, reading and splitting the training corpora."""
