"""The annotations that each stage requires from earlier stages."""

from collections.abc import Callable, Mapping

from spacy.tokens import Doc

from ..doc.chains import ENTITY_BLOCK, EVENT_BLOCK
from ..doc.links import TemporalLink
from ..doc.storage import read_blocks
from ..doc.word_senses import BLOCK as SENSES
from ..util.errors import DeciError

type Requirement = tuple[str, Callable[[Doc], bool]]
"""The description of an annotation, and a predicate that says whether a Doc has it."""

PROVIDED_BY: dict[str, Requirement] = {
    "parser": ("a dependency parse", lambda doc: doc.has_annotation("DEP")),
    "tagger": ("fine-grained tags", lambda doc: doc.has_annotation("TAG")),
    "attribute_ruler": ("parts of speech", lambda doc: doc.has_annotation("POS")),
    "lemmatizer": ("lemmas", lambda doc: doc.has_annotation("LEMMA", require_complete=True)),
    "entity_coref": ("doc._.entity_chains", lambda doc: bool(read_blocks(doc, ENTITY_BLOCK))),
    "word_senses": ("doc._.word_senses", lambda doc: bool(read_blocks(doc, SENSES))),
    "event_detector": ('doc.spans["events"]', lambda doc: "events" in doc.spans),
    "event_coref": ("doc._.event_chains", lambda doc: bool(read_blocks(doc, EVENT_BLOCK))),
    "event_order": ("doc._.temporal_links", lambda doc: bool(read_blocks(doc, TemporalLink.block))),
}


REQUIRED_ATTRIBUTES = {
    "entity_coref": ["token.tag", "token.dep", "token.pos", "token.lemma"],
    "word_senses": ["token.pos", "token.lemma"],
    "event_causality": ["token.dep", "doc._.entity_chains", "doc._.word_senses"],
    "pair_head": ["doc.spans"],
}
"""The input of each stage, which its factory declares and `check_requirements` verifies."""

COMPONENT_BY_ATTRIBUTE = {
    "token.tag": "tagger",
    "token.dep": "parser",
    "token.pos": "attribute_ruler",
    "token.lemma": "lemmatizer",
    "doc._.entity_chains": "entity_coref",
    "doc._.word_senses": "word_senses",
    "doc.spans": "event_detector",
}


def check_requirements(doc: Doc, name: str, stage: str) -> None:
    """Raise a DeciError if `doc` lacks one of the required attributes of `stage`."""
    attributes = REQUIRED_ATTRIBUTES[stage]
    require_components(doc, name, *(COMPONENT_BY_ATTRIBUTE[attribute] for attribute in attributes))


def require_components(
    doc: Doc, name: str, *components: str, provided_by: Mapping[str, Requirement] = PROVIDED_BY
) -> None:
    """Raise a DeciError that names the first of `components` whose annotation `doc` lacks."""
    for component in components:
        annotation, is_present = provided_by[component]
        if len(doc) and not is_present(doc):
            raise DeciError(
                f"'{name}' needs {annotation}, which this Doc lacks. "
                f"Add the '{component}' component before it."
            )
