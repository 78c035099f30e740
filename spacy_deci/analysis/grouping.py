"""Grouping phrases by meaning, and giving each group a name that is true of all its phrases.

Phrases with the same `Concept` are one group from the start. Then details that hardly change a
concept's meaning are removed, and last the concepts that differ only by a synonym are clustered.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from .clustering import cluster_concepts
from .concepts import Concept, Phrase, is_content_word, join_tokens
from .embedding import EmbeddingCache
from .noun_phrases import is_participant
from .thesaurus import load_thesaurus
from .word_classes import ESSENTIAL_QUALITIES, GENERIC_PREDICATES

OPTIONAL_FIELDS = ("oblique", "quality", "theme")

MIN_SPECIFIC_COUNT = 3
"""The number of documents from which a detail is kept, unless the meaning hardly depends on it."""

FREQUENT_DETAIL_SIMILARITY = 0.78
"""A detail is removed if the phrase is at least this similar with it and without it."""

RARE_DETAIL_SIMILARITIES = {"oblique": 0.45, "quality": 0.65, "theme": 0.62}
"""The same limits for a detail in fewer than MIN_SPECIFIC_COUNT documents."""


Groups = dict[Concept, Counter[Phrase]]
"""The phrases that each concept is true of, with the number of documents that have each."""


def name_phrases(counts: Mapping[Phrase, int], embeddings: EmbeddingCache) -> dict[Phrase, str]:
    """Map each phrase to its group's name. `counts` has the number of documents with each."""
    groups: Groups = defaultdict(Counter)
    for phrase, count in counts.items():
        groups[phrase.concept][phrase] = count
    for field_name in OPTIONAL_FIELDS:
        _remove_details(groups, field_name, embeddings)
    texts = {concept: _format_group(concept, groups) for concept in sorted(groups)}
    names = {}
    for concepts in cluster_concepts(texts, embeddings):
        largest = max(concepts, key=lambda concept: groups[concept].total())
        phrases = [phrase for concept in concepts for phrase in groups[concept]]
        model = _choose_phrase(largest, groups[largest])
        names.update(dict.fromkeys(phrases, _build_name(largest, model, phrases)))
    return names


def _get_empty_fields(concept: Concept) -> list[str]:
    return [field_name for field_name in OPTIONAL_FIELDS if not getattr(concept, field_name)]


def _choose_phrase(concept: Concept, counts: Counter[Phrase]) -> Phrase:
    """Return the phrase that words `concept` best, whatever the order of the documents.

    The general word among equivalents is preferred, since "died" is true of "was killed". Then a
    finite verb or a noun is, and then the most frequent wording.
    """
    if len(counts) == 1:
        return next(iter(counts))
    find_equivalent, omitted = load_thesaurus().find_equivalent, _get_empty_fields(concept)
    cores = {phrase: phrase.format_core(omitted) for phrase in counts}
    core_counts: Counter[str] = Counter()
    for phrase, count in counts.items():
        core_counts[cores[phrase]] += count

    def rank_phrase(phrase: Phrase) -> tuple[bool, bool, int, Phrase]:
        is_specific = find_equivalent(phrase.trigger) != phrase.trigger
        return is_specific, phrase.is_nonfinite, -core_counts[cores[phrase]], phrase

    return min(counts, key=rank_phrase)


def _format_group(concept: Concept, groups: Groups) -> str:
    return _choose_phrase(concept, groups[concept]).format_core(_get_empty_fields(concept))


def _remove_field(concept: Concept, field_name: str) -> Concept:
    if field_name == "oblique":
        return concept._replace(preposition="", oblique="")
    return concept._replace(**{field_name: ""})


def _remove_details(groups: Groups, field_name: str, embeddings: EmbeddingCache) -> None:
    """Merge each group into that of the concept without `field_name`, if little meaning is lost."""
    siblings: dict[Concept, list[Concept]] = defaultdict(list)
    for concept in groups:
        if getattr(concept, field_name):
            siblings[_remove_field(concept, field_name)].append(concept)
    candidates = [
        concept
        for general, concepts in siblings.items()
        if general in groups or len(concepts) > 1
        for concept in REMOVAL_FILTERS[field_name](general, concepts, groups)
    ]
    # With a theme or an agent, a prepositional phrase is always a detail: "the sign fell on a car".
    measured = [c for c in candidates if field_name != "oblique" or not (c.theme or c.agent)]
    similarities = embeddings.compare_pairs(
        [_format_removal(c, field_name, groups) for c in measured]
    )
    retained = {
        concept
        for concept, similarity in zip(measured, similarities, strict=True)
        if similarity < _get_min_similarity(groups[concept].total(), field_name)
    }
    for concept in candidates:
        if concept not in retained:
            groups[_remove_field(concept, field_name)].update(groups.pop(concept))


def _format_removal(concept: Concept, field_name: str, groups: Groups) -> tuple[str, str]:
    """Return the group's wording with the field and without it."""
    phrase, omitted = _choose_phrase(concept, groups[concept]), _get_empty_fields(concept)
    return phrase.format_core(omitted), phrase.format_core([*omitted, field_name])


def _get_min_similarity(document_count: int, field_name: str) -> float:
    is_rare = document_count < MIN_SPECIFIC_COUNT
    return RARE_DETAIL_SIMILARITIES[field_name] if is_rare else FREQUENT_DETAIL_SIMILARITY


def _is_vague(concept: Concept) -> bool:
    return concept.predicate in GENERIC_PREDICATES and not (concept.theme or concept.agent)


def _filter_obliques(general: Concept, concepts: list[Concept], groups: Groups) -> list[Concept]:
    return [] if _is_vague(general) else concepts


def _filter_qualities(general: Concept, concepts: list[Concept], groups: Groups) -> list[Concept]:
    """Keep "insufficient testing" apart from "testing", and "hot weather" from "cold weather"."""
    opposed = load_thesaurus().find_opposed_words([concept.quality for concept in concepts])
    essential = ESSENTIAL_QUALITIES | opposed
    return [] if _is_vague(general) else [c for c in concepts if c.quality not in essential]


def _filter_themes(general: Concept, concepts: list[Concept], groups: Groups) -> list[Concept]:
    """Let a rare "kernel bug" join a frequent "bug", but never "pump failure" join "failure"."""
    if _is_vague(general) or groups.get(general, Counter()).total() < MIN_SPECIFIC_COUNT:
        return []
    rare = [concept for concept in concepts if groups[concept].total() < MIN_SPECIFIC_COUNT]
    return [concept for concept in rare if all(phrase.is_nominal for phrase in groups[concept])]


REMOVAL_FILTERS: dict[str, Callable[[Concept, list[Concept], Groups], list[Concept]]] = {
    "oblique": _filter_obliques,
    "quality": _filter_qualities,
    "theme": _filter_themes,
}


def _build_name(concept: Concept, model: Phrase, phrases: list[Phrase]) -> str:
    """Return the words of `model` that are true of all `phrases`.

    These express `concept`, or a detail or a modifier that every phrase has.
    """
    if all(phrase.text == model.text for phrase in phrases):
        return model.text
    shared = set.intersection(*(set(phrase.tokens) for phrase in phrases))
    omitted = [name for name in _get_empty_fields(concept) if not _is_constant(phrases, name)]
    if not concept.theme and not all("voice" in dict(p.core).values() for p in phrases):
        omitted.append("voice")  # "was pulled" is not true of "pulled on a tile"
    indices = {index for index, field_name in model.core if field_name not in omitted}
    for index, token in reversed(list(enumerate(model.tokens))):
        is_modifier = index + 1 in indices and is_content_word(token) and is_participant(token)
        if is_modifier and token in shared:
            indices.add(index)
    return join_tokens(model.tokens[index] for index in sorted(indices))


def _is_constant(phrases: Iterable[Phrase], field_name: str) -> bool:
    return len({getattr(phrase.concept, field_name) for phrase in phrases}) == 1
