"""The package's exception type."""


class DeciError(ValueError):
    """An invalid input, setting or installation. The CLI prints its message without a traceback."""
