"""Rules that extract stated causal relations from a dependency parse."""
