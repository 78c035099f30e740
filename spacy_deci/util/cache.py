"""The user's cache directory."""

from pathlib import Path

from platformdirs import user_cache_path


def get_cache_directory() -> Path:
    """Return the platform's cache directory for this package, which may not exist yet."""
    return user_cache_path("spacy-deci", appauthor=False)
