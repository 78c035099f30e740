"""Formatting values for messages, terminals and XML."""

import json

from .terminal import neutralize_controls


def format_value(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def sanitize_text(value: object) -> str:
    """Put a value on one line, with nothing that a terminal would obey or XML refuse."""
    return neutralize_controls(" ".join(format_value(value).split()))


def format_count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
