"""`GoldBuilder`: validates one document's annotations and builds its gold Doc."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from spacy.tokens import Doc, Span

from ...doc.annotated import Annotated, Pair
from ...doc.chains import merge_groups
from ...doc.links import CausalLink, Kind, NonfactualLink, TemporalLink
from ...doc.storage import get_offsets
from ...util.terminal import Severity
from ..problems import Problem
from .ignored import Ignored
from .offsets import matches_quote

type OffsetPair = tuple[tuple[int, int], tuple[int, int]]


@dataclass
class GoldBuilder:
    """Collects annotations. An invalid one is left out and reported in `problems`.

    location: The file or the record. A problem can add a line number to it.
    has_causes, has_order, has_chains: Whether the file annotates these, even if it has none. None
        leaves the decision to the rest of the collection.
    has_details: The file annotates the links' kind, certainty and signal.
    is_confirmed: A person submitted this document, so it is annotated even if it has no events.
    events, phrases: By a key of the reader's choosing. An invalid event is None.
    causes, order: Each link with its line, by its pair of mentions.
    """

    doc: Doc
    location: str
    name: str
    annotated: Annotated = field(default_factory=Annotated)
    has_causes: bool | None = None
    has_order: bool | None = None
    has_chains: bool | None = None
    has_details: bool = False
    is_confirmed: bool = False
    events: dict[Hashable, Span | None] = field(default_factory=dict)
    phrases: dict[Hashable, Span] = field(default_factory=dict)
    causes: dict[OffsetPair, tuple[CausalLink | NonfactualLink, int | None]] = field(
        default_factory=dict
    )
    order: dict[OffsetPair, tuple[TemporalLink | None, int | None]] = field(default_factory=dict)
    chains: list[list[Span]] = field(default_factory=list)
    undirected: list[Pair] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return self.doc.text

    def format_location(self, line: int | None = None) -> str:
        return self.location if line is None else f"{self.location}, line {line}"

    def mark_unreviewed(self) -> None:
        """Record that nobody annotated this document, so that it is neither gold nor an error."""
        self.has_causes = self.has_order = self.has_chains = False
        self.doc.user_data["reviewed"] = False

    def report_problem(
        self, message: str, line: int | None = None, severity: Severity = "error"
    ) -> None:
        self.problems.append(Problem(self.format_location(line), message, severity))

    def count_ignored(
        self, noun: str, reason: str = "", line: int | None = None, *, total: int = 1
    ) -> None:
        self.ignored.append(Ignored(self.format_location(line), noun, reason, total))

    def find_span(
        self, start: int, end: int, quote: str | None = None, line: int | None = None
    ) -> Span | None:
        """Return the tokens from offset `start` to `end`, without surrounding white space. If
        there are none or they differ from `quote`, report that and return None."""
        marked = self.text[start:end] if 0 <= start < end <= len(self.text) else ""
        stripped, span = marked.strip(), None
        if stripped:
            offset = start + marked.index(stripped)
            span = self.doc.char_span(offset, offset + len(stripped), alignment_mode="expand")
        if not span:
            self.report_problem(f"there is no word at {start} to {end}", line)
            return None
        if quote is not None and not matches_quote(stripped, quote):
            self.report_problem(
                f"the text at {start} to {end} is {stripped!r}, not {quote!r}", line
            )
            return None
        if span.text != stripped:
            message = f"{stripped!r} at {start} to {end} misses token boundaries"
            self.report_problem(f"{message}, and became {span.text!r}", line, "note")
        return span

    def add_event(self, key: Hashable, span: Span | None, line: int | None = None) -> None:
        if key in self.events:
            self.report_problem(f"a second event has the ID {key}", line)
        self.events.setdefault(key, span)

    def add_phrase(self, key: Hashable, phrase: Span | None) -> None:
        """Set the phrase of the event `key`, extended to cover a trigger that was widened."""
        if phrase is not None and (trigger := self.events.get(key)) is not None:
            start, end = min(phrase.start, trigger.start), max(phrase.end, trigger.end)
            self.phrases.setdefault(key, self.doc[start:end])

    def find_events(self, keys: Iterable[Hashable], line: int | None = None) -> list[Span]:
        events = []
        for key in keys:
            if (span := self.events.get(key)) is None:
                self.report_problem(f"this link is dangling: there is no event {key}", line)
            else:
                events.append(span)
        return events

    def find_pair(self, first: Hashable, second: Hashable, line: int | None = None) -> Pair | None:
        ends = self.find_events((first, second), line)
        if len(ends) == 2 and get_offsets(ends[0]) == get_offsets(ends[1]):
            self.report_problem(f"this link joins {ends[0].text!r} to itself", line)
        elif len(ends) == 2:
            return ends[0], ends[1]
        return None

    def add_causal_link(
        self,
        keys: Sequence[Hashable],
        line: int | None = None,
        *,
        signal: Span | None = None,
        kind: Kind | None = None,
        certainty: str = "asserted",
        is_directed: bool = True,
    ) -> None:
        """Link the event `keys[0]`, the cause, to `keys[1]`. A factual link replaces a denied or
        hypothetical one, and two in opposite directions become one without a direction."""
        if (pair := self.find_pair(keys[0], keys[1], line)) is None:
            return
        link_type = CausalLink if certainty in CausalLink.certainties else NonfactualLink
        kind = kind or ("stated" if signal else "implied")
        link = link_type(*pair, 1.0, kind, certainty, signal, *map(self.phrases.get, keys))  # type: ignore[arg-type]
        previous, previous_line = self.causes.setdefault(link.pair, (link, line))
        if type(previous) is not link_type:
            self.count_ignored("nonfactual link", "a factual one joins the same events", line)
            if link_type is CausalLink:
                self.causes[link.pair] = link, line
        elif link_type is CausalLink and get_offsets(previous.cause) != get_offsets(link.cause):
            self._report_contradiction(pair, line, previous_line)
            is_directed = False
        if not is_directed:
            self.undirected.append(pair)

    def add_temporal_link(self, pair: Pair | None, line: int | None = None) -> None:
        """Record that `pair[0]` begins first. Two links in opposite directions are both dropped."""
        if pair is None:
            return
        link = TemporalLink(*pair)
        previous, previous_line = self.order.setdefault(link.pair, (link, line))
        if previous and get_offsets(previous.before) != get_offsets(link.before):
            self._report_contradiction(pair, line, previous_line)
            self.order[link.pair] = (None, previous_line)

    def _report_contradiction(self, pair: Pair, line: int | None, other_line: int | None) -> None:
        suffix = "" if other_line in (None, line) else f" on line {other_line}"
        self.report_problem(
            f"{pair[0].text!r} -> {pair[1].text!r} contradicts the reverse link{suffix}", line
        )

    def add_chain(self, keys: Iterable[Hashable], line: int | None = None) -> None:
        self.chains.append(self.find_events(keys, line))

    def build_doc(self) -> Doc:
        doc = self.doc
        spans = {get_offsets(span): span for span in self.events.values() if span is not None}
        doc.spans["events"] = sorted(spans.values())
        all_events_invalid = bool(self.events) and not spans  # unknown links, not "no links"
        if self.has_causes and not all_events_invalid:
            links = [link for link, _ in self.causes.values()]
            doc._.causal_links = [link for link in links if isinstance(link, CausalLink)]
            nonfactual = [link for link in links if isinstance(link, NonfactualLink)]
            doc._.nonfactual_links = nonfactual or None
        if self.has_order:
            doc._.temporal_links = [link for link, _ in self.order.values() if link]
        if self.has_chains:
            chains = merge_groups(map(get_offsets, chain) for chain in self.chains)
            doc._.event_chains = [
                [spans[key] for key in keys] for keys in sorted(map(sorted, chains))
            ]
        undirected = [*self.annotated.undirected, *self.undirected]
        doc._.annotated = replace(
            self.annotated, name=self.name, undirected=undirected, has_details=self.has_details
        )
        return doc
