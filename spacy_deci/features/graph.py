"""The word features from which the model builds the interaction graph's edges."""

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..doc.sentences import get_sentence_starts
from ..models.batch import Feature
from .wordnet.lexicon import load_lexicon
from .words import Words

DEPENDENCY_LABELS = """
    ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj
    csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd
    parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp
""".split()  # noqa: SIM905
"""Those of spaCy's English pipelines. Their order is stored data: it indexes an embedding."""

DEPENDENCY_IDS = {get_string_id(label): i for i, label in enumerate(DEPENDENCY_LABELS, start=1)}


def extract_features(doc: Doc, words: Words) -> np.ndarray:
    """Return (words, len(Feature)). A column is 0 if the Doc lacks its annotation."""
    tokens = words.token_indices
    features = np.zeros((len(tokens), len(Feature)), dtype=np.int32)
    if not len(tokens):
        return features
    heads, labels = doc.to_array(["HEAD", "DEP"])[tokens].T
    head_words = tokens.searchsorted(tokens + heads.astype(np.int64))
    features[:, Feature.HEAD_OFFSET] = head_words - np.arange(len(tokens))
    features[:, Feature.DEPENDENCY] = [DEPENDENCY_IDS.get(label, 0) for label in labels.tolist()]
    features[:, Feature.SENTENCE] = get_sentence_starts(doc).searchsorted(tokens, "right")
    chain_ids = np.zeros(len(doc), dtype=np.int32)
    for chain_id, chain in enumerate(doc._.entity_chains or (), start=1):
        chain_ids[[mention.root.i for mention in chain]] = chain_id
    features[:, Feature.ENTITY_CHAIN] = chain_ids[tokens]
    if (names := doc._.word_senses) is not None:
        senses = load_lexicon().get_sense_ids(names)[tokens]
        features[:, Feature.SENSE] = senses + 1
        features[:, Feature.HYPERNYM] = load_lexicon().get_hypernyms(senses) + 1
    return features
