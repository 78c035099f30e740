"""Reading the JSONL that `deci extract` wrote, with any corrections made to it since."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

lazy from spacy.language import Language

from ..util.errors import DeciError
from .discovery import get_suffix
from .json_files import read_json_lines
from .limits import check_text_length
from .problems import Problem, format_location
from .reader import SUFFIX_FORMATS
from .records import Record
lazy from ..util.parser import load_parser
lazy from .describe import EventDescriber


def read_records(path: Path, encoding: str, threshold: float | None) -> Iterator[Record | Problem]:
    """Yield each record without its links that score under `threshold`.

    Yield one warning if `threshold` is under the one that a record was extracted at.
    """
    suffix = get_suffix(path)
    if suffix == ".graphml" or SUFFIX_FORMATS.get(suffix, "jsonl") not in ("jsonl", "json"):
        raise DeciError(f"Expected JSONL, not {path}. Make it with `deci extract -o links.jsonl`.")
    has_warned = False
    for record in _parse_records(path, encoding):
        if isinstance(record, Record) and threshold is not None:
            if threshold < (record.threshold or 0) and not has_warned:
                message = (
                    f"--threshold {threshold:g} is under {record.threshold:g}, at which this file "
                    "was extracted, so it adds no links. "
                    f"Run `deci extract --threshold {threshold:g}` to get them"
                )
                yield Problem(format_location(path), message, "warning")
                has_warned = True
            record.threshold = max(threshold, record.threshold or 0)
            record.causal_links = [x for x in record.causal_links or () if x.score >= threshold]
        yield record


def _parse_records(path: Path, encoding: str) -> Iterator[Record | Problem]:
    try:
        for line, fields in read_json_lines(path, encoding):
            try:
                yield fields if isinstance(fields, Problem) else parse_record(fields)
            except DeciError as error:
                yield Problem(format_location(path, line), str(error))
    except DeciError as error:
        yield Problem(format_location(path), str(error))


def parse_record(fields: object) -> Record:
    """Validate one parsed line of JSONL, and describe any events that have only offsets."""
    record = Record.parse(fields)
    if record.causal_links is None:
        raise DeciError("this has no causal_links. Run it through `deci extract` first")
    record.validate_offsets()
    _complete_events(record)
    return record


def _complete_events(record: Record) -> None:
    """Parse the text to describe events that have only offsets, as manually added ones do."""
    incomplete = [e for e in record.events if None in (e.phrase, e.lemma, e.sentence)]
    if not incomplete:
        return
    check_text_length(record.text)
    doc = _load_sense_parser()(record.text)
    describe_event = EventDescriber(doc)
    for event in incomplete:
        if not (span := doc.char_span(event.start, event.end, alignment_mode="expand")):
            raise DeciError(f"there is no word at {event.start} to {event.end}")
        names = ["lemma", "sense", "sentence"]
        if event.phrase is None:
            names += ["phrase", "phrase_start", "phrase_end"]
        described = describe_event(span)
        for name in names:
            if getattr(event, name) is None:
                setattr(event, name, getattr(described, name))


@cache
def _load_sense_parser() -> Language:
    parser = load_parser()
    parser.add_pipe("word_senses")
    return parser
