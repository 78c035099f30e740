"""`CausalLink`, `NonfactualLink` and `TemporalLink`, and the attributes `doc._.causal_links`,
`doc._.nonfactual_links`, `doc._.temporal_links`, `span._.causes` and `span._.effects`."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple, Self, get_args

from spacy.tokens import Doc, Span

from ..util.errors import DeciError
from .storage import contains_span, get_offsets, pack_span, read_blocks, unpack_span, write_block

Kind = Literal["stated", "implied"]
Certainty = Literal["asserted", "hedged"]
NonfactualCertainty = Literal["hypothetical", "denied"]


class Link:
    """The base class of directed, scored relations between two mentions."""

    block: ClassVar[str]
    score: float

    @property
    def ends(self) -> tuple[Span, Span]:
        raise NotImplementedError

    @property
    def pair(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """The character offsets of the two mentions, the one earlier in the text first."""
        first, second = sorted(map(get_offsets, self.ends))
        return first, second

    def pack_details(self, doc: Doc) -> tuple[Any, ...]:
        """Return the fields after the score, as they are stored."""
        return ()


class _Argument(NamedTuple):
    """A trigger and its phrase as passed to the constructor. `phrase` is None if it was omitted."""

    trigger: Span
    phrase: Span | None

    def resolve_phrase(self, trigger: Span, phrase: Span | None) -> Span | None:
        """Return the phrase for a copy made by `dataclasses.replace`, which passes the old value of
        every unchanged field: discard a default phrase, and one that a new `trigger` has left."""
        if self.phrase is None:
            return None if phrase is self.trigger else phrase
        if phrase is self.phrase and trigger is not self.trigger:
            return phrase if contains_span(self.phrase, trigger) else None
        return phrase


@dataclass(frozen=True, init=False)
class CauseEffectLink[CertaintyT: str](Link):
    """The fields that `CausalLink` and `NonfactualLink` share."""

    certainties: ClassVar[tuple[Any, ...]]
    """The allowed values of `certainty`. The first is the default."""

    cause: Span
    effect: Span
    score: float
    kind: Kind
    certainty: CertaintyT
    signal: Span | None
    cause_phrase: Span
    effect_phrase: Span
    _arguments: Sequence[_Argument] = field(repr=False, compare=False, kw_only=True)

    def __init__(
        self,
        cause: Span,
        effect: Span,
        score: float = 1.0,
        kind: Kind = "implied",
        certainty: CertaintyT | None = None,
        signal: Span | None = None,
        cause_phrase: Span | None = None,
        effect_phrase: Span | None = None,
        *,
        _arguments: Sequence[_Argument] = (),
    ) -> None:
        if _arguments:
            cause_phrase = _arguments[0].resolve_phrase(cause, cause_phrase)
            effect_phrase = _arguments[1].resolve_phrase(effect, effect_phrase)
        vars(self).update(
            cause=cause,
            effect=effect,
            score=score,
            kind=kind,
            certainty=self.certainties[0] if certainty is None else certainty,
            signal=signal,
            cause_phrase=cause if cause_phrase is None else cause_phrase,
            effect_phrase=effect if effect_phrase is None else effect_phrase,
            _arguments=(_Argument(cause, cause_phrase), _Argument(effect, effect_phrase)),
        )

    @property
    def ends(self) -> tuple[Span, Span]:
        return self.cause, self.effect

    @property
    def explicit_phrases(self) -> tuple[Span | None, Span | None]:
        """The cause's phrase and the effect's, with None for one that defaults to its trigger."""
        return self._arguments[0].phrase, self._arguments[1].phrase

    def map_spans(self, function: Callable[[Span], Span]) -> Self:
        """Return a copy with `function` applied to every Span, such as to move it to another Doc.
        An omitted signal or phrase stays omitted."""
        spans = (None if s is None else function(s) for s in (self.signal, *self.explicit_phrases))
        cause, effect = map(function, self.ends)
        return type(self)(cause, effect, self.score, self.kind, self.certainty, *spans)

    def pack_details(self, doc: Doc) -> tuple[Any, ...]:
        for value, allowed in ((self.kind, get_args(Kind)), (self.certainty, self.certainties)):
            if value not in allowed:
                raise DeciError(f"Expected {' or '.join(map(repr, allowed))}, but got {value!r}.")
        signal, *phrases = (
            None if span is None else pack_span(doc, span)
            for span in (self.signal, *self.explicit_phrases)
        )
        for role, (trigger, phrase) in zip(("cause", "effect"), self._arguments, strict=True):
            if phrase is not None and not contains_span(phrase, trigger):
                raise DeciError(
                    f"{role}_phrase {phrase.text!r} (characters {phrase.start_char} to "
                    f"{phrase.end_char}) must contain its trigger, the {role} {trigger.text!r} "
                    f"(characters {trigger.start_char} to {trigger.end_char})."
                )
        return self.kind, self.certainty, signal, *(phrases if any(phrases) else ())


@dataclass(frozen=True, init=False)
class CausalLink(CauseEffectLink[Certainty]):
    """A link from a cause to its effect, with a score from 0 to 1.

    cause, effect: The triggers.
    kind: "stated" where the text says it, and "implied" where the reader infers it.
    certainty: "hedged" for "probably caused by" and "likely due to", and by default "asserted".
    signal: The words that state it, such as "because of".
    cause_phrase, effect_phrase: The Spans that describe each event, such as "worn rubber feet".
        Each contains its trigger, and defaults to it.
    """

    block = "deci_causal_links"
    certainties = get_args(Certainty)


@dataclass(frozen=True, init=False)
class NonfactualLink(CauseEffectLink[NonfactualCertainty]):
    """In gold data, a causal link that the text supposes or denies. Pipelines train on these and
    never return them.

    The fields are those of `CausalLink`, but `certainty` is "hypothetical" (the default) or
    "denied".
    """

    block = "deci_nonfactual_links"
    certainties = get_args(NonfactualCertainty)


@dataclass(frozen=True)
class TemporalLink(Link):
    """A link from an event to one that starts later, with a score from 0 to 1."""

    block: ClassVar[str] = "deci_temporal_links"

    before: Span
    after: Span
    score: float = 1.0

    @property
    def ends(self) -> tuple[Span, Span]:
        return self.before, self.after


def get_links[L: (CausalLink, NonfactualLink, TemporalLink)](
    link_type: type[L], doc: Doc, anchor: Span | None = None
) -> list[L] | None:
    """Return the links in text order. With `anchor`, skip those too distant to include that span.

    A row is (first, second, score), then optionally (kind, certainty, signal), then optionally
    (cause phrase, effect phrase). A signal or phrase that a slice has cut is omitted.
    """
    blocks = read_blocks(doc, link_type.block)
    if not blocks:
        return None
    links: dict[object, L] = {}
    for origin, block in blocks:
        rows = block["rows"]
        if anchor is not None:
            bounds = (anchor.start_char - block["reach"], anchor.end_char + block["reach"])
            low, high = (
                bisect_left(rows, offset - origin, key=lambda row: row[0][0]) for offset in bounds
            )
            rows = rows[low:high]
        for row in rows:
            start, end = unpack_span(doc, origin, row[0]), unpack_span(doc, origin, row[1])
            if start is None or end is None or get_offsets(start) == get_offsets(end):
                continue
            spans = [mention and unpack_span(doc, origin, mention) for mention in row[5:]]
            link = link_type(start, end, *row[2:5], *spans)
            # Merging tokens can leave two links on one pair.
            if link.pair not in links or link.score > links[link.pair].score:
                links[link.pair] = link
    return sorted(links.values(), key=lambda link: link.pair)


def set_links(link_type: type[Link], doc: Doc, links: Iterable[Link] | None) -> None:
    """Validate `links` and store them, sorted by offset. None removes the annotation."""
    if links is None:
        write_block(doc, link_type.block, None)
        return
    rows: dict[Any, tuple[Any, ...]] = {}
    for link in links:
        if not isinstance(link, link_type):
            raise DeciError(f"Expected a {link_type.__name__}, but got {type(link).__name__}.")
        start, end = (pack_span(doc, mention) for mention in link.ends)
        name, pair = f"{start[2]!r} -> {end[2]!r}", link.pair
        if pair[0] == pair[1]:
            raise DeciError(f"The link {name} joins a mention to itself.")
        if not 0 <= link.score <= 1:
            raise DeciError(f"The link {name} has the score {link.score}, outside 0 to 1.")
        if pair in rows:
            raise DeciError(f"The link {name} is the second between the same two mentions.")
        rows[pair] = (start, end, float(link.score), *link.pack_details(doc))
    max_length = max((second[1] - first[0] for first, second in rows), default=0)
    write_block(doc, link_type.block, {"rows": sorted(rows.values()), "reach": max_length})


def get_causes(span: Span) -> list[CausalLink]:
    """Return the causal links whose effect is `span`."""
    links = get_links(CausalLink, span.doc, anchor=span) or []
    return [link for link in links if get_offsets(link.effect) == get_offsets(span)]


def get_effects(span: Span) -> list[CausalLink]:
    """Return the causal links whose cause is `span`."""
    links = get_links(CausalLink, span.doc, anchor=span) or []
    return [link for link in links if get_offsets(link.cause) == get_offsets(span)]


def _register_link_attribute[L: (CausalLink, NonfactualLink, TemporalLink)](
    name: str, link_type: type[L]
) -> None:
    getter, setter = partial(get_links, link_type), partial(set_links, link_type)
    Doc.set_extension(name, getter=getter, setter=setter, force=True)


_register_link_attribute("causal_links", CausalLink)
_register_link_attribute("nonfactual_links", NonfactualLink)
_register_link_attribute("temporal_links", TemporalLink)
Span.set_extension("causes", getter=get_causes, force=True)
Span.set_extension("effects", getter=get_effects, force=True)
