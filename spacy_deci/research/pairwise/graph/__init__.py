"""Feature extraction: converts a Doc to the arrays that the PyTorch modules take."""
