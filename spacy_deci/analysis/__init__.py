"""Facts, the causal graph and summaries, computed from records."""
