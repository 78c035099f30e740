"""Converting a processed Doc to a Record."""

from bisect import bisect_right
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ..doc.links import CausalLink
from ..doc.mentions import collect_mentions
from ..doc.sentences import get_sentence_starts
from ..doc.storage import get_offsets
from ..util.errors import DeciError
from .phrases import find_phrase
from .records import CausalLinkRecord, Event, Record, TemporalLinkRecord, TextSpan

SCORE_DIGITS = 3

MAX_CONTEXT_TOKENS = 80
"""The most tokens of a very long sentence that are quoted on each side of an event."""


def collect_phrases(links: Iterable[CausalLink]) -> dict[tuple[int, int], Span]:
    """Map the offsets of each trigger to its phrase in the highest scored link that stores one."""
    phrases: dict[tuple[int, int], Span] = {}
    for link in sorted(links, key=lambda link: -link.score):
        for trigger, phrase in zip(link.ends, link.explicit_phrases, strict=True):
            if phrase is not None:
                phrases.setdefault(get_offsets(trigger), phrase)
    return phrases


class EventDescriber:
    """Builds the Events of one Doc, whose sentence starts and senses it reads once."""

    def __init__(self, doc: Doc) -> None:
        self.sentence_starts, self.senses = get_sentence_starts(doc).tolist(), doc._.word_senses

    def __call__(self, event: Span, phrase: Span | None = None) -> Event:
        """Describe the trigger `event`. If `phrase` is None, derive one from the parse."""
        phrase = find_phrase(event) if phrase is None else phrase
        next_index = bisect_right(self.sentence_starts, event.start)
        start, end = self.sentence_starts[next_index - 1 : next_index + 1]
        if end - start > 2 * MAX_CONTEXT_TOKENS:
            start, end = (
                max(start, event.start - MAX_CONTEXT_TOKENS),
                min(end, event.end + MAX_CONTEXT_TOKENS),
            )
        return Event(
            **_make_text_span(event).model_dump(),
            phrase=phrase.text,
            phrase_start=phrase.start_char,
            phrase_end=phrase.end_char,
            lemma=(event.root.lemma_ or event.root.text).lower(),
            sense=self.senses and self.senses[event.root.i],
            sentence=get_offsets(event.doc[start : max(end, event.end)]),
        )


def to_record(doc: Doc) -> Record:
    """Return the Record of a Doc that has causal links."""
    causal_links, temporal_links, chains = (
        doc._.causal_links,
        doc._.temporal_links,
        doc._.event_chains,
    )
    if causal_links is None:
        raise DeciError("This Doc has no causal links. Run it through en_deci first.")
    events = collect_mentions(doc, [*causal_links, *(temporal_links or ())])
    event_indices = {get_offsets(event): i for i, event in enumerate(events)}
    describe_event, phrases = EventDescriber(doc), collect_phrases(causal_links)
    return Record(
        id=doc.user_data.get("id"),
        text=doc.text,
        meta=doc.user_data.get("meta", {}),
        threshold=doc.user_data.get("threshold"),
        markup=doc.user_data.get("markup"),
        events=[describe_event(event, phrases.get(get_offsets(event))) for event in events],
        causal_links=[
            CausalLinkRecord(
                cause=event_indices[get_offsets(link.cause)],
                effect=event_indices[get_offsets(link.effect)],
                score=round(link.score, SCORE_DIGITS),
                kind=link.kind,
                certainty=link.certainty,
                signal=_make_text_span(link.signal) if link.signal else None,
            )
            for link in causal_links
        ],
        temporal_links=temporal_links
        and [
            TemporalLinkRecord(
                before=event_indices[get_offsets(link.before)],
                after=event_indices[get_offsets(link.after)],
                score=round(link.score, SCORE_DIGITS),
            )
            for link in temporal_links
        ],
        event_chains=chains
        and [[event_indices[get_offsets(m)] for m in chain] for chain in chains],
    )


def _make_text_span(span: Span) -> TextSpan:
    return TextSpan(start=span.start_char, end=span.end_char, text=span.text)
