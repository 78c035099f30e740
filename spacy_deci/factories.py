"""The pipeline's factories and their default settings.

spaCy imports this module for every pipeline that anyone builds, so the components are imported
lazily. The factories named after the event stages belong to `research.pairwise`, because stored
pipelines refer to them, so those here have the prefix `deci_`.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from thinc.api import Model

from .components.requirements import REQUIRED_ATTRIBUTES
lazy from .components.cleanup import remove_working_data
lazy from .components.entity_coref import EntityCoref
lazy from .components.event_causality import EventCausality
lazy from .components.event_coref import EventCoref
lazy from .components.event_detector import EventDetector
lazy from .components.event_order import EventOrder
lazy from .components.sentence_breaks import break_at_blank_lines
lazy from .components.text_normalizer import normalize_doc, restore_doc
lazy from .components.word_encoder import WordEncoder
lazy from .components.word_senses import WordSenses


@Language.factory("deci_normalizer")
def make_deci_normalizer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return normalize_doc


@Language.factory("sentence_breaks", assigns=["token.is_sent_start"])
def make_sentence_breaks(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return break_at_blank_lines


@Language.factory("deci_restorer")
def make_deci_restorer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return restore_doc


@Language.factory(
    "deci_transformer",
    default_config={
        "encoder": "shipped",
        "window": 256,
        "overlap": 64,
        "int8": True,
        "learn_rate_factor": 0.0,
    },
)
def make_deci_transformer(
    nlp: Language,
    name: str,
    encoder: str,
    window: int,
    overlap: int,
    int8: bool,
    learn_rate_factor: float,
) -> Pipe:
    return WordEncoder(
        nlp.vocab,
        name,
        encoder=encoder,
        window=window,
        overlap=overlap,
        int8=int8,
        learn_rate_factor=learn_rate_factor,
    )


@Language.factory(
    "entity_coref",
    requires=REQUIRED_ATTRIBUTES["entity_coref"],
    assigns=["doc._.entity_chains"],
    default_config={"ranker": {"@misc": "spacy_deci.rule_ranker.v1"}},
)
def make_entity_coref(nlp: Language, name: str, ranker: Callable) -> Pipe:
    return EntityCoref(name, ranker=ranker)


@Language.factory(
    "word_senses", requires=REQUIRED_ATTRIBUTES["word_senses"], assigns=["doc._.word_senses"]
)
def make_word_senses(nlp: Language, name: str) -> Pipe:
    return WordSenses(name)


@Language.factory(
    "deci_event_detector",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_deci.WordClassifier.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_deci.event_scorer.v1"},
    },
    default_score_weights={"events_f": 1.0, "events_p": None, "events_r": None},
)
def make_deci_event_detector(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Pipe:
    return EventDetector(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "deci_event_causality",
    requires=REQUIRED_ATTRIBUTES["event_causality"],
    assigns=["doc._.causal_links", "doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_deci.LinkScorer.v1"},
        "threshold": 0.4,
        "use_gold_scores": False,
        "scorer": {"@scorers": "spacy_deci.link_scorer.v1"},
    },
    default_score_weights={"causal_f": 1.0, "causal_p": None, "causal_r": None},
)
def make_deci_event_causality(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    use_gold_scores: bool,
    scorer: Callable | None,
) -> Pipe:
    return EventCausality(
        nlp.vocab, model, name, threshold=threshold, use_gold_scores=use_gold_scores, scorer=scorer
    )


@Language.factory(
    "deci_event_coref",
    requires=REQUIRED_ATTRIBUTES["pair_head"],
    assigns=["doc._.event_chains"],
    default_config={
        "model": {"@architectures": "spacy_deci.PairClassifier.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_deci.chain_scorer.v1"},
    },
    default_score_weights={"event_coref_f": 1.0, "event_coref_p": None, "event_coref_r": None},
)
def make_deci_event_coref(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Pipe:
    return EventCoref(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "deci_event_order",
    requires=REQUIRED_ATTRIBUTES["pair_head"],
    assigns=["doc._.temporal_links"],
    default_config={
        "model": {"@architectures": "spacy_deci.PairClassifier.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_deci.order_scorer.v1"},
    },
    default_score_weights={"temporal_f": 1.0, "temporal_p": None, "temporal_r": None},
)
def make_deci_event_order(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Pipe:
    return EventOrder(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory("deci_cleanup")
def make_deci_cleanup(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    return remove_working_data
