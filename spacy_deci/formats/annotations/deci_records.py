"""Our own JSONL: the output of `deci extract`, corrected or written by hand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ...doc.annotated import Annotated, Pair
from ...util.errors import DeciError
from ...util.text import format_count
from ..records import AnnotatedRecord, Record
from .builder import GoldBuilder
from .context import ReaderContext
from .standoff import shorten_triggers
lazy from ..markdown import find_markup


def read_record(
    data: dict[str, Any], context: ReaderContext, location: str, name: str
) -> GoldBuilder:
    """Read one record. If it is marked as reviewed, only its causal links are gold, and if it is
    marked as not reviewed, nothing is."""
    record = Record.parse(data)
    markup = find_markup(record.text) if record.markup else ()
    doc = context.tokenize(record.text, _list_boundaries(record), markup)
    doc.user_data["meta"] = record.meta
    doc.user_data.update(record.model_dump(include={"markup", "threshold"}, exclude_none=True))
    builder = GoldBuilder(doc, location, name)
    if record.reviewed is False:
        builder.mark_unreviewed()
        return builder
    ends = {end for link in record.causal_links or () for end in (link.cause, link.effect)}
    is_review = bool(record.reviewed) and record.annotated is None
    for index, event in enumerate(record.events):
        if index in ends or not is_review:
            builder.add_event(index, builder.find_span(event.start, event.end, event.text))
    _add_phrases(builder, record, ends)
    if is_review:
        _shorten_selections(builder, record, context)
    for link in record.causal_links or ():
        words = link.signal
        signal = builder.find_span(words.start, words.end, words.text) if words else None
        builder.add_causal_link(
            (link.cause, link.effect), signal=signal, kind=link.kind, certainty=link.certainty
        )
    builder.has_causes = record.causal_links is not None
    builder.annotated = _convert_annotated(builder, record.annotated or AnnotatedRecord())
    has_kinds = ["kind" in link.model_fields_set for link in record.causal_links or ()]
    has_details = record.annotated.has_details if record.annotated else None
    builder.has_details = any(has_kinds) if has_details is None else has_details
    if is_review:
        _restrict_to_links(builder, record)
        builder.has_details &= all(has_kinds)
    else:
        _add_order_and_chains(builder, record)
    return builder


def _list_boundaries(record: Record) -> list[int]:
    offsets = [offset for span in record.iter_spans() for offset in (span.start, span.end)]
    for event in record.events:
        offsets += event.locate_phrase(record.text) or ()
    return offsets


def _add_phrases(builder: GoldBuilder, record: Record, ends: set[int]) -> None:
    """Add the phrases of the events `ends`, and report those that are invalid."""
    unmatched = []
    for index, event in enumerate(record.events):
        if builder.events.get(index) is None:
            continue
        try:
            event.check_phrase(record.text)
        except DeciError as error:
            builder.report_problem(str(error))
            continue
        if index not in ends:
            continue
        if offsets := event.locate_phrase(record.text):
            builder.add_phrase(index, builder.find_span(*offsets))
        elif event.phrase:
            unmatched.append(event.phrase)
    if unmatched:
        message = (
            f"left out {format_count(len(unmatched), 'phrase')} not found in the text around the "
            f"trigger, such as {unmatched[0]!r}"
        )
        builder.report_problem(message, severity="note")


def _shorten_selections(builder: GoldBuilder, record: Record, context: ReaderContext) -> None:
    """Reduce each event of several words that the reviewer added, and that so has no lemma, to
    its head word. If an extracted event contains that word, the two are one event."""
    spans = {index: builder.events.get(index) for index in range(len(record.events))}
    extracted = {
        token.i: span
        for index, span in spans.items()
        for token in (span if span and record.events[index].lemma else ())
    }
    added = [
        i for i, span in spans.items() if span and len(span) > 1 and not record.events[i].lemma
    ]
    shorten_triggers(builder, added, context)
    for index in added:
        if (head := builder.events[index]) and head.start in extracted:
            builder.events[index] = extracted[head.start]
            builder.add_phrase(index, builder.phrases.pop(index))


def _restrict_to_links(builder: GoldBuilder, record: Record) -> None:
    builder.annotated = replace(builder.annotated, all_events=False)
    builder.has_order = builder.has_chains = False
    totals = {
        "unlinked event": len(record.events) - len(builder.events),
        "temporal link": len(record.temporal_links or ()),
        "event chain": len(record.event_chains or ()),
    }
    for noun, total in totals.items():
        builder.count_ignored(noun, "a review covers only causal links", total=total)


def _add_order_and_chains(builder: GoldBuilder, record: Record) -> None:
    builder.has_order = record.temporal_links is not None
    builder.has_chains = record.event_chains is not None
    for link in record.temporal_links or ():
        builder.add_temporal_link(builder.find_pair(link.before, link.after))
    for chain in record.event_chains or ():
        builder.add_chain(chain)


def _convert_annotated(builder: GoldBuilder, annotated: AnnotatedRecord) -> Annotated:
    def find_pairs(indices: Iterable[tuple[int, int]]) -> list[Pair]:
        return [pair for first, second in indices if (pair := builder.find_pair(first, second))]

    pairs, ordered = annotated.pairs, annotated.ordered
    stretches = [builder.find_span(*offsets) for offsets in annotated.stretches or ()]
    return Annotated(
        stretches=None if annotated.stretches is None else [span for span in stretches if span],
        pairs=pairs if isinstance(pairs, str) else find_pairs(pairs),
        scheme=annotated.scheme,
        undirected=find_pairs(annotated.undirected),
        topic=annotated.topic,
        ordered=ordered if isinstance(ordered, str) else find_pairs(ordered),
        all_events=annotated.all_events,
    )
