"""Parsing the YAML or TOML front matter of a Markdown file."""

import re
import tomllib
from typing import Any, NamedTuple

lazy import yaml
lazy from pydantic_core import to_jsonable_python

from .json_files import check_json_value
from .limits import MAX_NESTING_DEPTH, make_nesting_error

FRONT_MATTER = re.compile(
    r"(?P<fence>---|\+\+\+)[ \t]*(?P<body>[\r\n].*?)"
    r"(?<=[\r\n])(?:(?P=fence)|\.\.\.)[ \t]*(?=[\r\n]|\Z)",
    re.DOTALL,
)
FIRST_KEY = re.compile(r"\r?[\r\n][\w-]+[ \t]*[:=]")
BLANK_FIRST_LINE = re.compile(r"(?>\r\n|[\r\n])[ \t]*[\r\n]")


class FrontMatter(NamedTuple):
    """end: The offset where the Markdown starts, which is 0 if there is no front matter.
    error: Why a block that starts with a key could not be parsed. It is then left in the text.
    """

    fields: dict[str, Any]
    end: int = 0
    error: str | None = None


def parse_front_matter(text: str) -> FrontMatter:
    """Parse the block that opens `text`, if it is a mapping and not prose between two rules."""
    match = FRONT_MATTER.match(text)
    if not match:
        return FrontMatter({})
    body = match["body"]
    try:
        fields = _parse_yaml(body) if match["fence"] == "---" else _parse_toml(body)
        check_json_value(fields)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        return FrontMatter(
            {}, error=" ".join(str(error).split()) if FIRST_KEY.match(body) else None
        )
    if not isinstance(fields, dict):
        return FrontMatter({})
    if BLANK_FIRST_LINE.match(body) and not all(map(str.islower, fields)):  # "Cause: a fault."
        return FrontMatter({})
    return FrontMatter(fields, match.end())


def _parse_toml(body: str) -> Any:
    return to_jsonable_python(tomllib.loads(body))


def _parse_yaml(body: str) -> Any:
    """Load every scalar as a string, so that `no`, `007` and `1.10` keep their spelling."""
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    depth = 0
    for event in yaml.parse(body, loader):
        if isinstance(event, yaml.AliasEvent):  # aliases can expand exponentially
            raise ValueError("YAML aliases are not supported")
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING_DEPTH:
            raise make_nesting_error()
    return yaml.load(body, loader)
