"""The `entity_coref` stage: chains of names, nouns and pronouns, from coreferee's rules."""

from collections.abc import Iterator

import numpy as np
from coreferee.data_model import Mention
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Token

from ..doc.chains import merge_groups
from ..doc.sentences import get_sentence_starts, pack_sentences
from ..features.normalized_doc import build_normalized_doc, is_normalized
from ..features.words import extract_words, get_normalized_text
from .coreferee_annotator import Ranker, find_chains
from .requirements import check_requirements

CHUNK_SIZE = 400
CHUNK_OVERLAP = 60
"""In tokens. coreferee's run time is superlinear, so it processes overlapping chunks."""

ATTRIBUTES: list[int | str] = ["HEAD", "DEP", "TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE"]


def rank_by_rules(pronoun: Token, candidates: list[Mention]) -> list[Mention]:
    """Sort `candidates` by: a person for "he" and "she", a certain match, a preceding position,
    sentence distance, subject role and token distance.
    """
    requires_person = pronoun.morph.get("Gender", []) in (["Masc"], ["Fem"])

    def get_sort_key(mention: Mention) -> tuple[int, ...]:
        word = pronoun.doc[mention.root_index]
        return (
            requires_person and word.ent_type_ != "PERSON" and word.pos_ != "PRON",
            mention.temp_is_uncertain,
            word.i > pronoun.i,
            -word._.coref_chains.temp_sent_index,
            word.dep_ not in ("nsubj", "nsubjpass"),
            abs(pronoun.i - word.i),
        )

    return sorted(candidates, key=get_sort_key)


def make_rule_ranker() -> Ranker:
    return rank_by_rules


class EntityCoref(Pipe):
    def __init__(self, name: str, *, ranker: Ranker) -> None:
        self.name = name
        self.ranker = ranker

    def __call__(self, doc: Doc) -> Doc:
        check_requirements(doc, self.name, "entity_coref")
        source, tokens = doc, list(range(len(doc)))
        if get_normalized_text(doc) and not is_normalized(doc, words := extract_words(doc)):
            source, tokens = build_normalized_doc(doc, words), words.token_indices.tolist()
        groups = [
            [tokens[start + i] for i in chain]
            for start, chunk in _iter_chunks(source)
            for chain in find_chains(chunk, self.ranker)
        ]
        entity_by_root = {entity.root.i: entity for entity in doc.ents}
        chains = sorted(sorted(group) for group in merge_groups(groups))
        doc._.entity_chains = [
            [entity_by_root.get(i, doc[i : i + 1]) for i in chain] for chain in chains
        ]
        return doc


def _iter_chunks(doc: Doc) -> Iterator[tuple[int, Doc]]:
    """Yield (start index, copy) for overlapping chunks of `doc`, which coreferee modifies."""
    starts = get_sentence_starts(doc)
    array, root = doc.to_array(ATTRIBUTES), doc.vocab.strings.add("ROOT")
    for start, end in pack_sentences(starts, np.ones(len(doc), dtype=int), CHUNK_SIZE):
        start = min(start, int(starts[np.searchsorted(starts, start - CHUNK_OVERLAP)]))
        part = array[start:end].copy()
        heads = np.arange(len(part)) + part[:, 0].view(np.int64)
        part[(heads < 0) | (heads >= len(part)), :2] = 0, root  # where a long sentence was cut
        words = [token.text for token in doc[start:end]]
        yield start, Doc(doc.vocab, words=words).from_array(ATTRIBUTES, part)  # type: ignore[arg-type]
