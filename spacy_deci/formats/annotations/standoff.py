"""Labelled spans and relations between them: the data model that the annotation tools share."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from ...doc.gold import project_span
from ...features.syntax.events import find_head_words
from .builder import GoldBuilder
from .context import ReaderContext
from .labels import (
    CAUSE_ROLES,
    EFFECT_ROLES,
    NON_EVENT_LABELS,
    UNLABELLED,
    RelationType,
    classify_relation,
    normalize_label,
)
from .offsets import QuotedRange

MAX_TRIGGER_WORDS = 3
"""A longer span is a phrase, and its head word is the trigger."""


class Mention(NamedTuple):
    """A labelled span, with offsets in code points.

    is_event: False if the span is an event only where a link or a chain ends at it.
    """

    key: Hashable
    range: QuotedRange
    label: str = ""
    line: int | None = None
    is_event: bool = True


class Relation(NamedTuple):
    """ends: The keys of the source and the target, or of all the mentions of a coreference chain.
    signal: The key of the mention that states the link.
    """

    ends: Sequence[Hashable]
    label: str = UNLABELLED
    line: int | None = None
    signal: Hashable = None
    certainty: str = "asserted"
    is_directed: bool = True


class StandoffDocument(NamedTuple):
    text: str
    mentions: Sequence[Mention]
    relations: Sequence[Relation]


def convert_standoff(
    document: StandoffDocument, context: ReaderContext, location: str, name: str
) -> GoldBuilder:
    """Convert mentions to events, and relations with known labels to links and chains."""
    boundaries = [offset for mention in document.mentions for offset in mention.range[:2]]
    builder = GoldBuilder(context.tokenize(document.text, boundaries), location, name)
    relations = list(_classify_relations(document, context, builder))
    ends = {key for relation, _ in relations for key in relation.ends}
    signal_keys = {relation.signal for relation, _ in relations}
    signals = {}
    for key, range_, label, mention_line, is_event in document.mentions:
        if key in signal_keys and range_.start != range_.end:  # zero width marks an implied link
            signals[key] = builder.find_span(*range_, mention_line)
        is_event = is_event and normalize_label(label) not in NON_EVENT_LABELS
        if key in ends or (is_event and key not in signal_keys):
            span = signals[key] if key in signals else builder.find_span(*range_, mention_line)
            builder.add_event(key, span, mention_line)
        elif key not in signal_keys:
            builder.count_ignored(f"{label!r} span", "not an event or a signal", mention_line)
    clauses = [
        key
        for key, span in builder.events.items()
        if span and len(span.text.split()) > MAX_TRIGGER_WORDS
    ]
    shorten_triggers(builder, clauses, context)
    for relation, relation_type in relations:
        _add_relation(builder, relation, relation_type, signals.get(relation.signal))
    return builder


def shorten_triggers(
    builder: GoldBuilder, keys: Sequence[Hashable], context: ReaderContext
) -> None:
    """Replace each of the events `keys` by its head word, and keep the span as its phrase."""
    if not keys:
        return
    parsed = context.parser(builder.text)
    for key in keys:
        if clause := builder.events[key]:
            head = find_head_words(project_span(clause, parsed))[0]
            trigger = project_span(parsed[head.i : head.i + 1], builder.doc)
            start, end = max(trigger.start, clause.start), min(trigger.end, clause.end)
            builder.events[key] = builder.doc[start:end] or clause
            builder.add_phrase(key, clause)


def _classify_relations(
    document: StandoffDocument, context: ReaderContext, builder: GoldBuilder
) -> Iterator[tuple[Relation, RelationType]]:
    """Yield the relations that have a meaning, and count the rest. An unlabelled relation between
    a span labelled as a cause and one labelled as an effect is a causal link."""
    labels = {mention.key: normalize_label(mention.label) for mention in document.mentions}
    for relation in document.relations:
        relation_type = classify_relation(relation.label, context.cause_labels)
        if relation.label == UNLABELLED and len(relation.ends) == 2:
            source, target = map(labels.get, relation.ends)
            if source in CAUSE_ROLES and target in EFFECT_ROLES:
                relation_type, relation = "cause", relation._replace(is_directed=True)
            elif source in EFFECT_ROLES and target in CAUSE_ROLES:
                relation_type, relation = "effect", relation._replace(is_directed=True)
        noun = f"{relation.label!r} relation"
        if relation_type is None:
            reason = f"if causal, pass --cause-label {relation.label!r}"
            builder.count_ignored(noun, reason, relation.line)
        elif relation_type in ("before", "after") and not relation.is_directed:
            builder.count_ignored(noun, "no direction", relation.line)
        elif relation_type not in ("cause", "effect") and relation.certainty == "denied":
            builder.count_ignored(noun, "negated", relation.line)
        else:
            yield relation, relation_type


def _add_relation(
    builder: GoldBuilder, relation: Relation, relation_type: RelationType, signal: Span | None
) -> None:
    ends, line = relation.ends, relation.line
    if relation_type in ("effect", "after"):
        ends = ends[::-1]
    if relation_type == "coreference":
        builder.add_chain(ends, line)
    elif len(ends) != 2:
        builder.report_problem(f"this relation has {len(ends)} arguments, not 2", line)
    elif relation_type in ("before", "after"):
        builder.add_temporal_link(builder.find_pair(ends[0], ends[1], line), line)
    elif _share_head_word(builder, ends):
        builder.count_ignored("link", "both phrases have the same head word", line)
    else:
        builder.add_causal_link(
            ends,
            line,
            signal=signal,
            certainty=relation.certainty,
            is_directed=relation.is_directed,
        )


def _share_head_word(builder: GoldBuilder, keys: Sequence[Hashable]) -> bool:
    """Return whether the two events `keys` are different phrases that have one trigger."""
    triggers, phrases = (
        [spans.get(key) for key in keys] for spans in (builder.events, builder.phrases)
    )
    return triggers[0] is not None and triggers[0] == triggers[1] and phrases[0] != phrases[1]
