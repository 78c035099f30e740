"""Extracting the text of a Word document (.docx) with python-docx."""

import io
from collections.abc import Iterator
from typing import Any

lazy from docx.opc.pkgreader import PackageReader
lazy from docx.oxml import parse_xml

from ..util.errors import DeciError
from ..util.text import format_count
from .documents import FileContent, join_paragraphs
from .limits import check_archive_size, check_record_size
from .problems import convert_parser_errors

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""Word stores a second copy of each text box in this element."""

TEXT_PARTS = ("officeDocument", "footnotes", "endnotes")
"""The last segments of the relationship types of the parts that are read, in order."""

UNREAD_TAGS = (f"{W}del", f"{W}moveFrom", FALLBACK)
UNREAD_RUN_PROPERTIES = (f"{W}vanish", f"{W}strike", f"{W}dstrike")
RUN_CONTENT_TAGS = tuple(f"{W}{name}" for name in ("t", "tab", "ptab", "br", "cr", "noBreakHyphen"))
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_word(content: bytes) -> FileContent:
    """Return the paragraphs of the body, tables, text boxes, footnotes and endnotes, as they would
    be with all tracked changes accepted."""
    if content.startswith(OLE_SIGNATURE):
        raise DeciError("this is a .doc file or has a password. Save it as an unprotected .docx")
    with convert_parser_errors("Word document"):
        parts = _parse_parts(content)
        if TEXT_PARTS[0] not in parts or parts[TEXT_PARTS[0]].tag != f"{W}document":
            raise DeciError('there is no document body. Save the file as "Word Document (.docx)"')
        roots = [parts[name] for name in TEXT_PARTS if name in parts]
        text = join_paragraphs(text for root in roots for text in _extract_paragraphs(root))
    unread_counts = {
        "comment": len(roots[0].findall(f".//{W}commentReference")),
        "embedded document": len(roots[0].findall(f".//{W}altChunk")),
    }
    warnings = [f"skipped {format_count(n, noun)}" for noun, n in unread_counts.items() if n]
    return FileContent(text, {}, warnings)


def _parse_parts(content: bytes) -> dict[str, Any]:
    """Parse only TEXT_PARTS. `docx.Document` also parses the styles, which are often larger."""
    file = io.BytesIO(content)
    check_archive_size(file)
    parts = {}
    for part_name, _, relationship_type, xml in PackageReader.from_file(file).iter_sparts():
        name = relationship_type.rpartition("/")[2]
        if name in TEXT_PARTS and "/glossary/" not in part_name:  # templates have their own notes
            check_record_size(len(xml))
            parts[name] = parse_xml(xml)
    return parts


def _extract_paragraphs(root: Any) -> Iterator[str]:
    """Yield each paragraph's text. A text box follows the paragraph that anchors it."""
    for element in list(root.iter(*UNREAD_TAGS)):
        del element[:]
    pending_text = ""
    for paragraph in root.iter(f"{W}p"):
        runs = (r for r in paragraph.iter(f"{W}r") if next(r.iterancestors(f"{W}p")) is paragraph)
        pending_text += "".join(map(_extract_run_text, runs))
        if paragraph.find(f"{W}pPr/{W}rPr/{W}del") is None:  # a deleted mark joins two paragraphs
            yield pending_text
            pending_text = ""
    yield pending_text


def _extract_run_text(run: Any) -> str:
    for properties in run.iterchildren(f"{W}rPr"):
        for flag in properties.iterchildren(*UNREAD_RUN_PROPERTIES):
            if flag.get(f"{W}val") not in ("0", "false", "off"):
                return ""
    # python-docx gives a page break no text, which would join the words around it.
    return "".join(
        str(child) or ("\n" if child.tag == f"{W}br" else "")
        for child in run.iterchildren(*RUN_CONTENT_TAGS)
    )
