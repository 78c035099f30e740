"""WordNet 3.0, compiled into arrays: NLTK takes seconds to load it, and compares senses slowly."""
