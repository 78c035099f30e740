"""The tagged CSV of the Causal News Corpus (Tan et al. 2022): a copy of the text for each link,
with the cause in <ARG0>, the effect in <ARG1> and the signal in <SIG0>."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...doc.annotated import Annotated
from ...util.errors import DeciError
from ..delimited import read_delimited
from ..fields import Row, normalize_name
from ..problems import Problem
from ..streams import read_text
from .builder import GoldBuilder
from .context import ReaderContext, UnrecognizedFormatError, get_document_name
from .offsets import QuotedRange
from .standoff import Mention, Relation, StandoffDocument, convert_standoff

LIST_COLUMN, SINGLE_COLUMN = "causal_text_w_pairs", "text_w_pairs"
"""The grouped files have a list of tagged copies in each row, and the others one copy."""

TAG = re.compile(r"<(/?)(ARG[01]|SIG\d*)>", re.IGNORECASE)


def read_cnc(path: Path, context: ReaderContext) -> Iterator[GoldBuilder | Problem]:
    """Read one document for each sentence. Rows of the same sentence are merged."""
    content = read_text(path, context.encoding).lower()
    if SINGLE_COLUMN not in content:
        raise UnrecognizedFormatError(
            f"expected a column called {LIST_COLUMN} or {SINGLE_COLUMN}. To correct the output of "
            "`deci extract`, write it as .jsonl"
        )
    column = LIST_COLUMN if LIST_COLUMN in content else SINGLE_COLUMN
    sentences: dict[object, list[Row]] = {}
    for row in read_delimited(path, context.encoding, [column]):
        if isinstance(row, Problem):
            yield row
        else:
            fields = {normalize_name(name): value for name, value in row.fields.items()}
            key = tuple(fields.get(name) for name in ("corpus", "doc_id", "sent_id", "text"))
            rows = sentences.setdefault(key if fields.get("text") else row.location, [])
            rows.append(Row(row.location, fields))
    for number, rows in enumerate(sentences.values(), start=1):
        try:
            copies = [copy for row in rows for copy in parse_tagged_copies(row.fields[column])]
            yield _convert_sentence(rows[0], copies, context, f"{get_document_name(path)}#{number}")
        except DeciError as error:
            yield Problem(rows[0].location, str(error))


def parse_tagged_copies(cell: str) -> list[str]:
    """Parse a cell that holds one tagged copy, or a Python list of them."""
    if not re.match(r"""\s*\[\s*['"\]]""", cell):
        return [cell] if TAG.search(cell) else []
    try:
        copies = ast.literal_eval(cell.strip())
    except ValueError, SyntaxError, MemoryError, RecursionError:
        copies = None
    if not isinstance(copies, list) or not all(isinstance(copy, str) for copy in copies):
        raise DeciError(f"expected a list of quoted strings, but got {cell[:40]!r}")
    return copies


def locate_tags(tagged: str, text: str) -> dict[str, tuple[int, int]]:
    """Return each tag's offsets in `text`, which may differ from `tagged` only in white space."""
    offsets = [match.start() for match in re.finditer(r"\S", text)]
    if "".join(TAG.sub("", tagged).split()) != "".join(text.split()):
        raise DeciError(f"without its tags, {tagged[:60]!r} differs from the text column")
    starts, ranges = dict[str, int](), dict[str, tuple[int, int]]()
    parts, index = TAG.split(tagged), 0
    for before, slash, name in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        index, name = index + len("".join(before.split())), name.upper()
        if not slash:
            starts.setdefault(name, index)
        elif starts.get(name, index) < index:
            ranges[name] = offsets[starts[name]], offsets[index - 1] + 1
    if missing := [name for name in ("ARG0", "ARG1", *starts) if name not in ranges]:
        raise DeciError(f"{tagged[:60]!r} has no text between <{missing[0]}> and </{missing[0]}>")
    return ranges


def _convert_sentence(
    row: Row, copies: Sequence[str], context: ReaderContext, default_name: str
) -> GoldBuilder:
    text = row.fields.get("text") or TAG.sub("", copies[0] if copies else "")
    if not text.strip():
        raise DeciError("this row has no text")
    mentions: dict[tuple[int, int], Mention] = {}
    relations, extra_signal_count = [], 0
    for copy in copies:
        ranges = locate_tags(copy, text)
        signals = [ranges[name] for name in sorted(ranges) if name.startswith("SIG")]
        ends = ranges["ARG0"], ranges["ARG1"]
        mentions |= {key: Mention(key, QuotedRange(*key)) for key in (*ends, *signals[:1])}
        relations.append(Relation(ends, "cause", signal=signals[0] if signals else None))
        extra_signal_count += len(signals[1:])
    document = StandoffDocument(text, list(mentions.values()), relations)
    name = row.fields.get("index") or default_name
    builder = convert_standoff(document, context, row.location, name)
    builder.has_causes, builder.has_order, builder.has_chains = True, False, False
    builder.annotated = Annotated(topic=row.fields.get("doc_id") or None, all_events=False)
    builder.count_ignored("further signal", "a link has one", total=extra_signal_count)
    return builder
