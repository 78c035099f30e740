"""Resumable cross-validation on EventStoryLine and Causal-TimeBank."""
