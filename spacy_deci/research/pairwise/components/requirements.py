"""Checks a Doc for the attributes that a component's factory declares in `requires`."""

from collections.abc import Collection
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc

from spacy_deci.components import requirements

from ..encoder.encoding import get_encoding

COMPONENT_BY_ATTRIBUTE = requirements.COMPONENT_BY_ATTRIBUTE | {
    "doc.user_data": "frozen_transformer",
    "doc._.event_chains": "event_coref",
}

REQUIREMENTS = requirements.PROVIDED_BY | {
    "frozen_transformer": ("the encoder's output", lambda doc: get_encoding(doc) is not None)
}


def check_factory_requirements(
    doc: Doc, name: str, factory: str, ignore: Collection[str] = ()
) -> None:
    """Raise DeciError if `doc` lacks an attribute that `factory` requires, except `ignore`."""
    attributes = _get_required_attributes(factory)
    components = [COMPONENT_BY_ATTRIBUTE[key] for key in attributes if key not in ignore]
    requirements.require_components(doc, name, *components, provided_by=REQUIREMENTS)


@cache
def _get_required_attributes(factory: str) -> list[str]:
    """Create a Language to register the factories, which unpickling a pipeline does not do."""
    return list(Language().get_factory_meta(factory).requires)
