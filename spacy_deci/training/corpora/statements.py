"""Gold Docs from corpora that annotate only the two arguments of each relation.

The Docs have no annotated stretches, so the detector does not train on them. The other events come
from the parse, and the judged pairs are listed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, combinations, groupby, product
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch
from spacy.vocab import Vocab

from ...doc.annotated import Annotated, Pair
from ...doc.links import CausalLink
from ...features.syntax.events import find_head_words, is_event_word
from ...packaging.resources import ensure_parser
from ...util.parser import load_parser
from .counting import deduplicate_links

PASSAGES_PER_DOC = 8
"""Unrelated passages are batched into one Doc, since each Doc has a fixed cost in training."""

Offsets = tuple[int, int]


class RelationMention(NamedTuple):
    """Two arguments as character offsets. If `is_causal`, the first causes the second.

    cause, effect: The text whose head words are the triggers.
    phrases: The clauses that contain them, where the corpus annotates clauses.
    """

    cause: Offsets
    effect: Offsets
    signal: Offsets | None = None
    is_causal: bool = True
    phrases: tuple[Offsets, Offsets] | None = None


class Passage(NamedTuple):
    text: str
    relations: Sequence[RelationMention]


@cache
def _get_parser() -> Language:
    ensure_parser()
    return load_parser()


def pack_passages(
    passages: Iterable[Passage],
    scheme: str,
    vocab: Vocab,
    counts: Counter[str],
    *,
    is_exhaustive: bool,
) -> Iterator[Doc]:
    """Yield a gold Doc for each batch of PASSAGES_PER_DOC passages."""
    for index, batch in enumerate(minibatch(passages, PASSAGES_PER_DOC)):
        yield build_doc(
            batch, scheme, f"{scheme}_{index}", vocab, counts, is_exhaustive=is_exhaustive
        )


def build_doc(
    passages: Sequence[Passage],
    scheme: str,
    name: str,
    vocab: Vocab,
    counts: Counter[str],
    *,
    is_exhaustive: bool,
) -> Doc:
    """Concatenate `passages` into one gold Doc.

    is_exhaustive: Every link within a sentence is annotated, not only the listed pairs.
    """
    parts = list(_get_parser().pipe(passage.text + "\n\n" for passage in passages))
    tokens = [token for part in parts for token in part]
    doc = Doc(
        vocab,
        words=[token.text for token in tokens],
        spaces=[bool(token.whitespace_) for token in tokens],
        sent_starts=[bool(token.is_sent_start) for token in tokens],
    )
    origins = dict(zip(parts, accumulate(map(len, parts), initial=0), strict=False))

    def translate_span(words: Token | Span) -> Span:
        start, end = (
            (words.i, words.i + 1) if isinstance(words, Token) else (words.start, words.end)
        )
        return doc[origins[words.doc] + start : origins[words.doc] + end]

    events = {translate_span(token) for token in tokens if _is_likely_event(token)}
    links: list[CausalLink] = []
    judged: list[Pair] = []
    for part, passage in zip(parts, passages, strict=True):
        for cause, effect, signal, is_causal, phrase_offsets in passage.relations:
            ends = (
                map(translate_span, find_head_words(_make_span(part, offsets)))
                for offsets in (cause, effect)
            )
            pairs = [(first, second) for first, second in product(*ends)]
            signal_span = translate_span(_make_span(part, signal)) if signal else None
            phrases = [
                translate_span(_make_span(part, offsets)) for offsets in phrase_offsets or ()
            ]
            if is_causal:
                links += [
                    CausalLink(*pair, 1.0, "stated", "asserted", signal_span, *phrases)
                    for pair in pairs
                ]
            judged += pairs
            counts["causal relations" if is_causal else "other relations"] += 1
    doc.spans["events"] = ordered = sorted(events.union(*judged))
    if is_exhaustive:
        sentences = groupby(ordered, lambda event: event.sent.start)
        judged = [
            pair for _, sentence_events in sentences for pair in combinations(sentence_events, 2)
        ]
    judged = [(a, b) for a, b in judged if a != b and a.sent == b.sent]
    doc._.causal_links = deduplicate_links(links, counts)
    doc._.annotated = Annotated(
        stretches=[], pairs=judged, scheme=scheme, name=name, has_details=False
    )
    counts["passages"] += len(passages)
    counts["judged pairs"] += len(judged)
    return doc


def _make_span(doc: Doc, offsets: Offsets) -> Span:
    span = doc.char_span(*offsets, alignment_mode="expand")
    assert span is not None
    return span


def _is_likely_event(token: Token) -> bool:
    if token.pos_ == "NOUN":
        return is_event_word(token)
    return token.pos_ == "VERB" and token.dep_ != "amod"
