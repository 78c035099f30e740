"""The extension attributes of Doc and Span, their storage, and the alignment of gold data."""
