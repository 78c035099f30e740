"""`Record`: one document and its links as plain data, which is a line of our JSONL format.

Offsets count characters of `text`. Links and chains name events by their index in `events`. Nothing
here needs spaCy, so the commands that only read records start quickly.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from ..util.errors import DeciError
lazy from ..features.normalization import Replacement
lazy from .markdown import find_markup

Offsets = tuple[NonNegativeInt, NonNegativeInt]
Pair = tuple[int, int]
ANY_CASE = BeforeValidator(lambda value: str(value).strip().lower())
QUOTE_MARKERS = re.compile(r"(?<=[\r\n])(?:[ \t]*>)+")


class TextSpan(BaseModel):
    start: NonNegativeInt
    end: NonNegativeInt
    text: str | None = None


class Event(TextSpan):
    """A trigger.

    phrase: The text that describes the event, which contains the trigger.
    phrase_start, phrase_end: Its offsets. Without them, `phrase` need not occur in the text.
    lemma, sense: Those of the trigger's head word.
    """

    phrase: str | None = None
    phrase_start: NonNegativeInt | None = None
    phrase_end: NonNegativeInt | None = None
    lemma: str | None = None
    sense: str | None = None
    sentence: Offsets | None = None

    def check_phrase(self, text: str) -> None:
        """Raise a DeciError if the phrase's offsets disagree with `text` or with the trigger."""
        start, end = self.phrase_start, self.phrase_end
        if start is None and end is None:
            return
        name = f"the event {self.text!r} at {self.start} to {self.end}"
        if start is None or end is None:
            raise DeciError(f"{name} needs both phrase_start and phrase_end, or neither")
        phrase_range = f"phrase_start {start} to phrase_end {end}"
        if end > len(text):
            raise DeciError(f"{name} has phrase_end {end}, but the text ends at {len(text)}")
        if text[start:end] != self.phrase:
            raise DeciError(
                f"{name} has the phrase {self.phrase!r}, but the text from {phrase_range} is "
                f"{text[start:end]!r}. Delete either the phrase or its two offsets"
            )
        if not start <= self.start <= self.end <= end:
            raise DeciError(f"{name} is outside its phrase {self.phrase!r}, from {phrase_range}")

    def locate_phrase(self, text: str) -> Offsets | None:
        """Return the phrase's offsets. If they are missing, search `text` around the trigger,
        ignoring differences in white space and letter case. Return None if there is no match."""
        if self.phrase_start is not None and self.phrase_end is not None:
            return self.phrase_start, self.phrase_end
        if not self.phrase or self.phrase.isspace():
            return None
        words = r"\s[\s>]*".join(map(re.escape, self.phrase.split()))
        margin = 2 * len(self.phrase) + 80  # allows for indentation and quote markers
        pattern = re.compile(f"(?=({words}))", re.IGNORECASE)
        matches = pattern.finditer(text, max(self.start - margin, 0), self.end + margin)
        ranges = (match.span(1) for match in matches)
        return next(((a, b) for a, b in ranges if a <= self.start and self.end <= b), None)


class CausalLinkRecord(BaseModel):
    cause: int
    effect: int
    score: float = Field(default=1.0, ge=0, le=1)
    kind: Annotated[Literal["stated", "implied"], ANY_CASE] = "implied"
    certainty: Annotated[Literal["asserted", "hedged"], ANY_CASE] = "asserted"
    signal: TextSpan | None = None


class TemporalLinkRecord(BaseModel):
    before: int
    after: int
    score: float = Field(default=1.0, ge=0, le=1)


class AnnotatedRecord(BaseModel):
    """`Annotated` as plain data: the parts of a gold record that were annotated.

    has_details: None stands for whether any link has a `kind`.
    """

    stretches: list[Offsets] | None = None
    pairs: Literal["all", "sentence"] | list[Pair] = "all"
    scheme: str | None = None
    undirected: list[Pair] = []
    topic: str | None = None
    ordered: Literal["all"] | list[Pair] = "all"
    all_events: bool = True
    has_details: bool | None = None


def _is_none(value: object) -> bool:
    return value is None


class Record(BaseModel):
    """One document with its events and links. A list that is None was never annotated.

    threshold: The score under which links were left out.
    markup: The markup language of `text`, whose syntax the pipeline does not read.
    reviewed: False if the links are predictions that nobody has checked, and so not gold data.
    """

    id: Any = None
    text: str
    meta: dict[str, Any] = {}
    events: list[Event] = []
    causal_links: list[CausalLinkRecord] | None = None
    temporal_links: list[TemporalLinkRecord] | None = None
    event_chains: list[list[int]] | None = None
    annotated: AnnotatedRecord | None = Field(default=None, exclude=True)
    threshold: float | None = Field(default=None, exclude_if=_is_none)
    markup: Literal["markdown"] | None = Field(default=None, exclude_if=_is_none)
    reviewed: bool | None = Field(default=None, exclude_if=_is_none)

    @classmethod
    def parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            raise DeciError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None

    @model_validator(mode="after")
    def _fill_in_texts(self) -> Self:
        for span in self.iter_spans():
            if span.text is None:
                span.text = self.text[span.start : span.end]
        for event in self.events:
            if event.phrase is None and None not in (event.phrase_start, event.phrase_end):
                event.phrase = self.text[event.phrase_start : event.phrase_end]
        return self

    def iter_spans(self) -> Iterator[TextSpan]:
        yield from self.events
        yield from (link.signal for link in self.causal_links or () if link.signal)

    def validate_offsets(self) -> None:
        """Raise a DeciError if an offset disagrees with the text or an index is out of range."""
        for span in self.iter_spans():
            if not span.text or self.text[span.start : span.end] != span.text:
                raise DeciError(f"{span.text!r} is not at {span.start} to {span.end}")
        for event in self.events:
            event.check_phrase(self.text)
        indices = [
            *(n for link in self.causal_links or () for n in (link.cause, link.effect)),
            *(n for link in self.temporal_links or () for n in (link.before, link.after)),
            *(n for chain in self.event_chains or () for n in chain),
        ]
        if missing := [n for n in indices if not 0 <= n < len(self.events)]:
            raise DeciError(f"there is no event {missing[0]}")

    def format_phrase(self, event_index: int) -> str:
        """Return an event's phrase on one line, with white space collapsed. If the phrase starts
        on a line quoted with ">", drop the markers of its later lines too."""
        event = self.events[event_index]
        if self.markup and event.phrase_start is not None and event.phrase_end is not None:
            return self._format_range(event.phrase_start, event.phrase_end)
        phrase = event.phrase or event.text or ""
        if QUOTE_MARKERS.search(phrase):
            start = event.start if event.phrase_start is None else event.phrase_start
            line_start = max(self.text.rfind(end, 0, start) for end in "\r\n") + 1
            if self.text[line_start:start].lstrip().startswith(">"):
                phrase = QUOTE_MARKERS.sub("", phrase)
        return " ".join(phrase.split())

    def format_sentence(self, event_index: int) -> str:
        """Return an event's sentence on one line, with white space collapsed."""
        return self._format_range(*self.events[event_index].sentence or (0, 0))

    def _format_range(self, start: int, end: int) -> str:
        """Return part of the text without markup and with white space collapsed."""
        replacements, parts = self._markup_replacements, []
        index = bisect_right(replacements, start, key=lambda replacement: replacement.end)
        while index < len(replacements) and replacements[index].start < end:
            parts += [self.text[start : replacements[index].start], replacements[index].text]
            start, index = replacements[index].end, index + 1
        return " ".join("".join([*parts, self.text[start:end]]).split())

    @cached_property
    def _markup_replacements(self) -> list[Replacement]:
        return list(find_markup(self.text)) if self.markup else []
