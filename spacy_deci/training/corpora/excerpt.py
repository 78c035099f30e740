"""Restricting a gold Doc to its annotated text."""

from collections.abc import Iterable
from dataclasses import replace

from spacy.tokens import Doc, Span

from ...doc.annotated import Pair
from ...doc.links import TemporalLink


def extract_annotated_excerpt(doc: Doc) -> Doc:
    """Return a Doc of the annotated stretches alone, with all the gold data that lies in them."""
    annotated = doc._.annotated
    token_indices = sorted(
        {token.i for stretch in annotated.stretches or [doc[:]] for token in stretch}
    )
    if len(token_indices) == len(doc):
        return doc
    index_map = {old: new for new, old in enumerate(token_indices)}
    excerpt = Doc(
        doc.vocab,
        words=[doc[i].text for i in token_indices],
        spaces=[
            bool(doc[i].whitespace_) or not (i + 1 in index_map or doc[i].is_space)
            for i in token_indices
        ],
        sent_starts=[doc[i].is_sent_start or i - 1 not in index_map for i in token_indices],
    )

    def map_spans(spans: Iterable[Span]) -> list[Span]:
        return [
            Span(
                excerpt,
                index_map[span.start],
                index_map[span.end - 1] + 1,
                span.label,
                span_id=span.id,
            )
            for span in spans
            if span.start in index_map and span.end - 1 in index_map
        ]

    def map_pairs(pairs: Iterable[Pair]) -> list[Pair]:
        return [(mapped[0], mapped[1]) for mapped in map(map_spans, pairs) if len(mapped) == 2]

    def map_if_intact(span: Span | None) -> Span | None:
        return (
            map_spans([span])[0] if span and all(token.i in index_map for token in span) else None
        )

    excerpt.spans["events"] = map_spans(doc.spans["events"])
    if doc._.event_chains is not None:
        excerpt._.event_chains = [map_spans(chain) for chain in doc._.event_chains]
    for name in ("causal_links", "nonfactual_links"):
        if (originals := doc._.get(name)) is not None:
            mapped_links = [
                type(link)(
                    *ends,
                    *(link.score, link.kind, link.certainty),
                    *map(map_if_intact, (link.signal, *link.explicit_phrases)),
                )
                for link in originals
                for ends in map_pairs([link.ends])
            ]
            excerpt._.set(name, mapped_links)
    if doc._.temporal_links is not None:
        links = map_pairs(link.ends for link in doc._.temporal_links)
        excerpt._.temporal_links = [TemporalLink(*pair) for pair in links]
    excerpt._.annotated = replace(
        annotated,
        stretches=None,
        pairs=annotated.pairs if isinstance(annotated.pairs, str) else map_pairs(annotated.pairs),
        undirected=map_pairs(annotated.undirected),
        ordered=annotated.ordered
        if isinstance(annotated.ordered, str)
        else map_pairs(annotated.ordered),
    )
    return excerpt
