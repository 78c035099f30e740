"""MAVEN-ERE's JSONL (Wang et al. 2022): relations between events, which have several mentions."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from .builder import GoldBuilder
from .context import ReaderContext
from .offsets import matches_quote
from .validation import parse_model

CAUSAL_LABELS = ("CAUSE", "PRECONDITION")
TEMPORAL_LABELS = ("BEFORE", "OVERLAP", "CONTAINS")
"""The relations in which the first event begins before the second."""


class EventMention(BaseModel):
    """offset: The start and the exclusive end, in tokens of the sentence `sent_id`."""

    id: str
    trigger_word: str
    sent_id: NonNegativeInt
    offset: tuple[NonNegativeInt, NonNegativeInt]


class Event(BaseModel):
    id: str
    mention: list[EventMention]


class TimeExpression(BaseModel):
    id: str


class Article(BaseModel):
    """event_mentions: In the unlabelled test split, the mentions that `events` would group."""

    tokens: list[list[str]]
    sentences: list[str] = []
    events: list[Event] | None = None
    event_mentions: list[EventMention] = []
    times: list[TimeExpression] = Field(default=[], alias="TIMEX")
    causal_relations: dict[str, list[tuple[str, str]]] | None = None
    temporal_relations: dict[str, list[tuple[str, str]]] | None = None
    subevent_relations: list[Any] = []


def read_maven(
    data: dict[str, Any], context: ReaderContext, location: str, name: str
) -> GoldBuilder:
    """Read one article. A relation links every mention of one event to every one of the other."""
    article = parse_model(Article, data, "MAVEN-ERE")
    builder = GoldBuilder(_build_doc(article, context.blank.vocab), location, name)
    sentences = list(builder.doc.sents)
    grouped = [mention for event in article.events or () for mention in event.mention]
    for mention in grouped or article.event_mentions:
        builder.add_event(mention.id, _find_mention(builder, sentences, mention))
    chains = {event.id: [x.id for x in event.mention] for event in article.events or ()}
    for chain in chains.values():
        builder.add_chain(chain)
    time_ids = {time.id for time in article.times}

    def expand_relations(
        relations: dict[str, list[tuple[str, str]]] | None, labels: Sequence[str]
    ) -> Iterator[tuple[str, ...]]:
        for label, pairs in (relations or {}).items():
            for ends in pairs:
                if not time_ids.isdisjoint(ends):
                    builder.count_ignored("relation", "not between two events")
                elif label in labels:
                    yield from product(*(chains.get(end, [end]) for end in ends))
                else:
                    builder.count_ignored(f"{label!r} relation")

    for keys in expand_relations(article.causal_relations, CAUSAL_LABELS):
        builder.add_causal_link(keys)
    for first, second in expand_relations(article.temporal_relations, TEMPORAL_LABELS):
        builder.add_temporal_link(builder.find_pair(first, second))
    builder.count_ignored("subevent relation", total=len(article.subevent_relations))
    builder.count_ignored("time expression", total=len(time_ids))
    builder.has_causes = article.causal_relations is not None
    builder.has_order = article.temporal_relations is not None
    builder.has_chains = article.events is not None
    return builder


def _find_mention(
    builder: GoldBuilder, sentences: Sequence[Span], mention: EventMention
) -> Span | None:
    if mention.sent_id < len(sentences):
        span = sentences[mention.sent_id][slice(*mention.offset)]
        if span and matches_quote(span.text.lower(), mention.trigger_word.lower()):
            return span
    builder.report_problem(
        f"{mention.trigger_word!r} is not at {list(mention.offset)} in sentence {mention.sent_id}"
    )
    return None


def _build_doc(article: Article, vocab: Vocab) -> Doc:
    """The tokens are often in lower case, so take the spelling and spacing from the sentences."""
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    sentences = iter(article.sentences)
    for tokens in article.tokens:
        remainder = next(sentences, "")
        for index, token in enumerate(tokens):
            remainder = remainder.lstrip()
            word = '"' if token in ("``", "''") and remainder.startswith('"') else token
            is_match = remainder[: len(word)].lower() == word.lower()
            words.append((remainder[: len(word)] if is_match else word) or " ")
            remainder = remainder[len(word) :] if is_match else ""
            spaces.append(remainder[:1].isspace() or not remainder)
            starts.append(index == 0)
    return Doc(vocab, words=words, spaces=spaces, sent_starts=starts)
