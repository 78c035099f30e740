"""Plain PyTorch modules, with no dependency on spaCy."""
