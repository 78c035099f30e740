"""Output writers, terminal tables and HTML pages."""
