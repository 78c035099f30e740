"""Parsing XML, with the line number of each element."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import Path as ZipPath

from ...util.errors import DeciError
from ..streams import read_bytes


def parse_xml(path: Path | ZipPath) -> tuple[Element, dict[Element, int]]:
    """Return the root element, and the line on which each element starts."""
    parser, builder, lines = expat.ParserCreate(), TreeBuilder(), {}

    def start_element(tag: str, attributes: dict[str, str]) -> None:
        lines[builder.start(tag, attributes)] = parser.CurrentLineNumber

    parser.StartElementHandler, parser.EndElementHandler = start_element, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(read_bytes(path) if isinstance(path, Path) else path.read_bytes(), True)
    except (OSError, LookupError, ValueError, expat.ExpatError) as error:
        raise DeciError(f"Can't read {path}: {error}") from error
    return builder.close(), lines
