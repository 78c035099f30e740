"""Grouping the values of a document field."""

from ..util.text import sanitize_text

NO_VALUE = "(none)"


class ValueLabels:
    """Gives one label to values that differ only in letter case or white space."""

    def __init__(self) -> None:
        self._labels: dict[str, str] = {}

    def get_label(self, value: object) -> str:
        """Return the first spelling of `value` that was seen, or NO_VALUE if it is empty."""
        text = sanitize_text(value) or NO_VALUE
        return self._labels.setdefault(text.casefold(), text)
