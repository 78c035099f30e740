"""`Selection`: the pairs of a cause and an effect that a summary counts in one document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..formats.records import Event, Offsets
from .concepts import Phrase
from .event_graph import Chain, EventGraph
from .facts import quote_sentences
from .query import Query
from .summary_data import Evidence


class Finding(NamedTuple):
    cause: Phrase
    effect: Phrase
    evidence: Evidence


@dataclass(frozen=True)
class Selection:
    """An empty query selects every event. With `roots`, a cause must start a chain."""

    effect: Query
    cause: Query
    roots: bool = False

    def prefetch_embeddings(self, graphs: Iterable[EventGraph]) -> None:
        phrases = (phrase for graph in graphs for phrase in graph.iter_phrases())
        (self.effect or self.cause).prefetch_embeddings(phrases)

    def select_chains(self, graph: EventGraph) -> list[Chain] | None:
        """Return the selected chains, or None if the document does not mention what was asked."""
        effects = graph.find_events(self.effect) if self.effect else None
        causes = graph.find_events(self.cause) if self.cause else None
        if set() in (effects, causes):
            return None
        return [
            chain
            for chain in self._find_chains(graph, effects)
            if (causes is None or chain.fact.cause in causes)
            and not _is_restatement(graph, chain, effects, causes)
        ]

    def _find_chains(self, graph: EventGraph, effects: set[int] | None) -> Iterable[Chain]:
        if self.roots:
            return graph.find_root_causes(
                graph.find_final_effects() if effects is None else effects
            )
        if effects is None:
            return map(Chain.prepend_fact, graph.facts)
        return graph.find_direct_causes(effects)


def _is_restatement(
    graph: EventGraph, chain: Chain, effects: set[int] | None, causes: set[int] | None
) -> bool:
    """Return whether the answer only repeats the question, as "fell" does as a cause of a fall."""
    if effects is not None and chain.fact.cause in effects:
        answer = graph.get_phrase(chain.fact.evidence.cause).concept
        question = graph.get_phrase(chain.last_fact.evidence.effect).concept
    elif causes is not None and chain.last_fact.effect in causes:
        answer = graph.get_phrase(chain.last_fact.evidence.effect).concept
        question = graph.get_phrase(chain.fact.evidence.cause).concept
    else:
        return False
    return answer.predicate == question.predicate and answer.theme in ("", question.theme)


def collect_findings(
    graph: EventGraph, chains: Iterable[Chain], document_index: int
) -> Iterator[Finding]:
    """Yield the phrases at the ends of each chain, with their evidence."""
    record = graph.record
    for chain in chains:
        first, last = chain.fact.evidence, chain.last_fact.evidence
        cause, effect = graph.resolve_mention(first.cause), graph.resolve_mention(last.effect)
        quoted = (cause, first.cause, first.effect, last.effect, effect)
        evidence = Evidence(
            document_index,
            document_index if record.id is None else record.id,
            record.format_phrase(cause),
            record.format_phrase(effect),
            cause,
            effect,
            *get_phrase_offsets(record.events[cause]),
            *get_phrase_offsets(record.events[effect]),
            " … ".join(quote_sentences(record, *set(quoted))),
            chain.score,
            first.kind,
            first.certainty,
        )
        yield Finding(graph.get_phrase(cause), graph.get_phrase(effect), evidence)


def get_phrase_offsets(event: Event) -> Offsets:
    """Return the offsets of the event's phrase, or of its trigger if the record has none."""
    if event.phrase_start is None or event.phrase_end is None:
        return event.start, event.end
    return event.phrase_start, event.phrase_end
