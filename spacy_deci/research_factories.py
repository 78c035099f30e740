"""The research components' factories and their default settings.

spaCy imports every factory's module whenever it creates a pipeline. This module is therefore
outside `research`, and imports from it lazily.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.pipeline import Pipe
from thinc.api import Model

lazy from .research.bethard2008.component import ConjoinedEventLabeller
lazy from .research.pairwise.components.causal_statements import CausalStatements
lazy from .research.pairwise.components.event_causality import EventCausality
lazy from .research.pairwise.components.event_coref import EventCoref
lazy from .research.pairwise.components.event_detector import EventDetector
lazy from .research.pairwise.components.event_order import EventOrder
lazy from .research.pairwise.components.transformer import FrozenTransformer
lazy from .research.richgcn.gloss_senses import GlossSenses
lazy from .research.richgcn.tuned_transformer import TunedTransformer

PARSE = ["token.tag", "token.dep", "token.pos", "token.lemma"]
ENCODING = ["doc.user_data"]
PAIR_INPUTS = [*PARSE, *ENCODING, "doc._.entity_chains", "doc._.word_senses", "doc.spans"]


@Language.factory(
    "conjoined_events",
    requires=PARSE,
    assigns=["doc._.conjoined_events"],
    default_config={"model": None},
)
def make_conjoined_events(nlp: Language, name: str, model: str | None) -> Pipe:
    return ConjoinedEventLabeller(name, model=model)


@Language.factory(
    "tuned_transformer",
    assigns=ENCODING,
    default_config={
        "encoder": "google-bert/bert-base-uncased",
        "window": 512,
        "learn_rate": 1e-5,
        "frozen_steps": 0,
    },
)
def make_tuned_transformer(
    nlp: Language, name: str, encoder: str, window: int, learn_rate: float, frozen_steps: int
) -> Pipe:
    return TunedTransformer(
        nlp.vocab,
        name,
        encoder=encoder,
        window=window,
        learn_rate=learn_rate,
        frozen_steps=frozen_steps,
    )


@Language.factory(
    "gloss_senses",
    requires=["token.pos", "token.lemma", *ENCODING],
    assigns=["doc._.word_senses"],
    default_config={"gloss_encoder": "sentence-transformers/all-MiniLM-L6-v2"},
)
def make_gloss_senses(nlp: Language, name: str, gloss_encoder: str) -> Pipe:
    return GlossSenses(name, gloss_encoder=gloss_encoder)


@Language.factory(
    "frozen_transformer",
    requires=["token.tag", "token.dep", "token.pos"],
    assigns=ENCODING,
    default_config={
        "encoder": "FacebookAI/roberta-base",
        "depth": 6,
        "window": 192,
        "vector_layers": [0, 6],
        "thin_layers": 0,
        "int8": True,
    },
)
def make_frozen_transformer(
    nlp: Language,
    name: str,
    encoder: str,
    depth: int,
    window: int,
    vector_layers: list[int],
    thin_layers: int,
    int8: bool,
) -> Pipe:
    return FrozenTransformer(
        name,
        encoder=encoder,
        depth=depth,
        window=window,
        vector_layers=vector_layers,
        thin_layers=thin_layers,
        int8=int8,
    )


@Language.factory(
    "causal_statements",
    requires=PARSE,
    default_config={"joins": True, "caution": 0.5, "calibration": None},
)
def make_causal_statements(
    nlp: Language, name: str, joins: bool, caution: float, calibration: dict[str, float] | None
) -> Pipe:
    return CausalStatements(name, joins=joins, caution=caution, calibration=calibration)


@Language.factory(
    "event_detector",
    requires=[*PARSE, *ENCODING, "doc._.word_senses"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_deci.EventDetector.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_deci.event_scorer.v1"},
    },
    default_score_weights={"events_f": 1.0, "events_p": None, "events_r": None},
)
def make_event_detector(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Pipe:
    return EventDetector(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "event_coref",
    requires=PAIR_INPUTS,
    assigns=["doc._.event_chains"],
    default_config={
        "model": {"@architectures": "spacy_deci.EventCoref.v1"},
        "threshold": 0.4,
        "scorer": {"@scorers": "spacy_deci.chain_scorer.v1"},
    },
    default_score_weights={"event_coref_f": 1.0, "event_coref_p": None, "event_coref_r": None},
)
def make_event_coref(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Pipe:
    return EventCoref(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "event_order",
    requires=PAIR_INPUTS,
    assigns=["doc._.temporal_links"],
    default_config={
        "model": {"@architectures": "spacy_deci.EventOrder.v1"},
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy_deci.order_scorer.v1"},
    },
    default_score_weights={"temporal_f": 1.0, "temporal_p": None, "temporal_r": None},
)
def make_event_order(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> Pipe:
    return EventOrder(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


@Language.factory(
    "event_causality",
    requires=[*PAIR_INPUTS, "doc._.event_chains"],
    assigns=["doc._.causal_links"],
    default_config={
        "model": {"@architectures": "spacy_deci.RichGCN.v1"},
        "threshold": 0.5,
        "schemes": None,
        "auxiliary": [],
        "scorer": {"@scorers": "spacy_deci.link_scorer.v1"},
    },
    default_score_weights={"causal_f": 1.0, "causal_p": None, "causal_r": None},
)
def make_event_causality(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    schemes: list[str] | None,
    auxiliary: list[str],
    scorer: Callable | None,
) -> Pipe:
    return EventCausality(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        scorer=scorer,
        schemes=schemes,
        auxiliary=auxiliary,
    )
