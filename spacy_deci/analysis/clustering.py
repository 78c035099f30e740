"""Clustering the concepts that differ only by a synonym.

Only concepts that are equal in all fields but one are compared, and only if that field holds a
dictionary word. The size of the dictionary therefore bounds the comparisons for one concept.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
lazy from scipy.cluster.hierarchy import DisjointSet, fcluster, linkage
lazy from scipy.spatial.distance import squareform

from .concepts import Concept
from .embedding import EmbeddingCache
from .thesaurus import load_thesaurus
from .word_classes import GENERIC_PREDICATES

WORD_FIELDS = ("predicate", "theme", "agent", "quality", "oblique")

SYNONYM_SIMILARITY = 0.75
"""The lowest similarity of two phrases that differ by WordNet synonyms, which tests the sense."""

PARAPHRASE_SIMILARITY = 0.87
"""The lowest similarity of two phrases that differ by any other words, except antonyms."""

CHUNK_SIZE = 1024


def cluster_concepts(
    texts: Mapping[Concept, str], embeddings: EmbeddingCache
) -> Iterator[list[Concept]]:
    """Partition the concepts, given a phrase for each.

    The linkage is complete, so any two concepts in a cluster are paraphrases of each other.
    """
    blocks = _build_blocks(list(texts))
    embeddings.add_texts(texts[concept] for _, block in blocks for concept in block)
    distances: dict[Concept, dict[Concept, float]] = defaultdict(dict)
    components = DisjointSet(texts)
    for field_name, block in blocks:
        vectors = embeddings.embed_texts([texts[concept] for concept in block])
        for first, second, similarity in _find_similar_pairs(block, vectors):
            if _are_paraphrases(
                getattr(first, field_name), getattr(second, field_name), similarity
            ):
                distances[first][second] = distances[second][first] = max(1 - similarity, 0)
                components.merge(first, second)
    for component in components.subsets():
        yield from _split_component(sorted(component), distances)


def _build_blocks(concepts: list[Concept]) -> list[tuple[str, list[Concept]]]:
    """Return each list of two or more concepts that differ in one field, with its name."""
    thesaurus = load_thesaurus()
    blocks = defaultdict(list)
    for concept in concepts:
        for field_name in WORD_FIELDS:
            if thesaurus.is_known(getattr(concept, field_name)):
                blocks[field_name, concept._replace(**{field_name: ""})].append(concept)
    return [(field_name, block) for (field_name, _), block in blocks.items() if len(block) > 1]


def _find_similar_pairs(
    concepts: list[Concept], vectors: np.ndarray
) -> Iterator[tuple[Concept, Concept, float]]:
    for start in range(0, len(concepts), CHUNK_SIZE):
        similarities = vectors[start : start + CHUNK_SIZE] @ vectors[start:].T
        for row, column in np.argwhere(np.triu(similarities >= SYNONYM_SIMILARITY, 1)).tolist():
            yield concepts[start + row], concepts[start + column], float(similarities[row, column])


def _are_paraphrases(first_word: str, second_word: str, similarity: float) -> bool:
    thesaurus = load_thesaurus()
    if thesaurus.are_antonyms(first_word, second_word):
        return False
    if thesaurus.are_synonyms(first_word, second_word):
        return True
    if similarity < PARAPHRASE_SIMILARITY or GENERIC_PREDICATES & {first_word, second_word}:
        return False
    return not thesaurus.are_indirect_antonyms(first_word, second_word)


def _split_component(
    concepts: list[Concept], distances: Mapping[Concept, Mapping[Concept, float]]
) -> list[list[Concept]]:
    if len(concepts) <= 2:
        return [concepts]
    matrix = np.array([[distances[a].get(b, 1.0) for b in concepts] for a in concepts])
    tree = linkage(squareform(matrix, checks=False), method="complete")
    clusters = defaultdict(list)
    labels = fcluster(tree, 1 - SYNONYM_SIMILARITY, criterion="distance")
    for concept, label in zip(concepts, labels, strict=True):
        clusters[label].append(concept)
    return list(clusters.values())
