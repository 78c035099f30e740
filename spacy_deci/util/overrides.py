"""Parsing config overrides in the syntax of `spacy train`."""

import json
import os
import shlex
from collections import deque
from collections.abc import Iterable
from typing import Any

from .errors import DeciError


def parse_overrides(arguments: Iterable[str]) -> dict[str, Any]:
    """Parse `--section.key VALUE`, `--section.key=VALUE` and `--section.flag` by dotted key.

    As in spaCy, the environment variable SPACY_CONFIG_OVERRIDES takes precedence over `arguments`.
    """
    from_environment = shlex.split(os.environ.get("SPACY_CONFIG_OVERRIDES", ""))
    return _parse_arguments(arguments) | _parse_arguments(from_environment)


def _parse_arguments(arguments: Iterable[str]) -> dict[str, Any]:
    overrides = {}
    remaining = deque(arguments)
    while remaining:
        option, separator, value = remaining.popleft().partition("=")
        if not option.startswith("--") or "." not in option:
            raise DeciError(f"Unknown option {option!r}. An override is --section.key VALUE.")
        if not separator:
            has_value = remaining and not remaining[0].startswith("--")
            value = remaining.popleft() if has_value else "true"
        overrides[option.removeprefix("--").replace("-", "_")] = _parse_value(value)
    return overrides


def _parse_value(value: str) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        return value
