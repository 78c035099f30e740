"""`EventGraph`: one document's events and facts, and the chains of causes that they form."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

lazy import networkx

from ..formats.records import Record
from .concepts import Phrase
from .facts import Fact, find_facts, find_first_mentions
from .phrase_parser import parse_event
from .query import Query


class Chain(NamedTuple):
    """A path of facts, as a linked list from its cause to its effect.

    rest: The path from the effect of `fact` on, or None.
    score: The lowest score on the path.
    """

    fact: Fact
    rest: Chain | None
    last_fact: Fact
    score: float

    @classmethod
    def prepend_fact(cls, fact: Fact, rest: Chain | None = None) -> Chain:
        if rest is None:
            return cls(fact, None, fact, fact.score)
        return cls(fact, rest, rest.last_fact, min(fact.score, rest.score))

    def iter_facts(self) -> Iterator[Fact]:
        chain: Chain | None = self
        while chain is not None:
            yield chain.fact
            chain = chain.rest


class EventGraph:
    """An event is identified by the index of its first mention, as in `Fact`."""

    def __init__(self, record: Record) -> None:
        self.record, self.facts = record, find_facts(record)
        self.first_mentions = find_first_mentions(record)
        self.mentions: dict[int, list[int]] = defaultdict(list)
        for mention, event in enumerate(self.first_mentions):
            self.mentions[event].append(mention)
        self.incoming: dict[int, list[Fact]] = defaultdict(list)
        for fact in sorted(self.facts, key=lambda fact: -fact.score):
            self.incoming[fact.effect].append(fact)
        self._phrases: dict[int, Phrase] = {}
        self._resolved_mentions: dict[tuple[int, str], int | None] = {}

    def get_phrase(self, mention: int) -> Phrase:
        if mention not in self._phrases:
            self._phrases[mention] = parse_event(self.record, mention)
        return self._phrases[mention]

    def iter_phrases(self) -> Iterator[Phrase]:
        return map(self.get_phrase, range(len(self.record.events)))

    def find_events(self, query: Query) -> set[int]:
        """Return the events that have a mention which matches `query`."""
        pairs = zip(self.first_mentions, self.iter_phrases(), strict=True)
        return {event for event, phrase in pairs if query.match_phrase(phrase)}

    def resolve_mention(self, mention: int) -> int:
        """Return a coreferent mention that describes the event, if `mention` only refers to it.

        "The failure" resolves to "the pump failed", and "the incident" to "an outage".
        """
        phrase, event = self.get_phrase(mention), self.first_mentions[mention]
        if phrase.concept.theme or not (phrase.is_nominal or phrase.is_placeholder):
            return mention
        key = event, phrase.concept.predicate
        if key not in self._resolved_mentions:
            others = self.mentions[event]
            descriptions = (i for i in others if _is_description(self.get_phrase(i), phrase))
            self._resolved_mentions[key] = next(descriptions, None)
        resolved = self._resolved_mentions[key]
        return mention if resolved is None else resolved

    def find_direct_causes(self, effects: Collection[int]) -> Iterator[Chain]:
        """Yield the causes of `effects`, and go past one such as "the issue" if it has a cause."""

        def is_described(fact: Fact) -> bool:
            phrase = self.get_phrase(self.resolve_mention(fact.evidence.cause))
            return not (phrase.is_placeholder and self.incoming.get(fact.cause))

        for effect in sorted(effects):
            yield from self._search_causes([effect], is_described)

    def find_root_causes(self, effects: Collection[int]) -> Iterator[Chain]:
        """Yield the shortest chain from each root cause to the nearest of `effects`.

        A cycle without a cause is represented by the events from which a chain leaves it.
        """
        return self._search_causes(sorted(effects), lambda fact: fact.cause in self._root_events)

    def find_final_effects(self) -> set[int]:
        """Return the events that have a cause and cause nothing."""
        return {fact.effect for fact in self.facts} - {fact.cause for fact in self.facts}

    def _search_causes(
        self, effects: list[int], is_start: Callable[[Fact], bool]
    ) -> Iterator[Chain]:
        """Search backwards, breadth first. Stop at each fact for which `is_start` holds."""
        queue: deque[tuple[int, Chain | None]] = deque((effect, None) for effect in effects)
        expanded, reported = set(effects), set()
        while queue:
            event, rest = queue.popleft()
            for fact in self.incoming.get(event, ()):
                chain = Chain.prepend_fact(fact, rest)
                if fact.cause in reported or fact.cause == chain.last_fact.effect:
                    continue
                if is_start(fact):
                    reported.add(fact.cause)
                    yield chain
                elif fact.cause not in expanded:
                    expanded.add(fact.cause)
                    queue.append((fact.cause, chain))

    @cached_property
    def _root_events(self) -> set[int]:
        """The events without a cause, and those in a cycle that has no cause outside it."""
        graph = networkx.DiGraph([(fact.cause, fact.effect) for fact in self.facts])
        components = networkx.strongly_connected_components(graph)
        return {
            event
            for component in components
            if all(cause in component for member in component for cause in graph.pred[member])
            for event in component
        }


def _is_description(phrase: Phrase, reference: Phrase) -> bool:
    """Return whether `phrase` says more than `reference`, which has no theme."""
    if reference.is_placeholder:
        return not phrase.is_placeholder
    return bool(phrase.concept.theme) and phrase.concept.predicate == reference.concept.predicate
