"""Records, and the readers of text and of annotations."""
