"""`add_causality`: adding the trained stages of en_deci to another pipeline."""

from spacy.language import Language

from ..batch.worker import read_pipeline
from ..util.errors import DeciError

FIRST_OWN_STAGE = "transformer"
NAME_PREFIX = "deci_"


def add_causality(nlp: Language, model: str = "en_deci") -> Language:
    """Append the stages of the pipeline `model` that find causal links to `nlp`, and return it.

    If `nlp` has no parser, the stages that tag and parse are added too. A stage whose name is in
    use gets the prefix "deci_".
    """
    if nlp.lang != "en":
        raise DeciError(f"Expected an English pipeline, but nlp.lang is {nlp.lang!r}.")
    if "event_causality" in nlp.component_names:
        raise DeciError("nlp already has an event_causality component.")
    source = read_pipeline(model)
    names = source.pipe_names
    if any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        names = names[names.index(FIRST_OWN_STAGE) :]
    for name in names:
        if name != "ner" or name not in nlp.pipe_names:
            prefix = NAME_PREFIX if name in nlp.component_names else ""
            nlp.add_pipe(name, prefix + name, source=source)
    return nlp
