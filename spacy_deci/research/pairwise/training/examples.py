"""Builds the training Examples of a gold Doc."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_deci.doc.gold import project_span
from spacy_deci.doc.links import TemporalLink
from spacy_deci.training.evaluation.examples import Given, make_example


def make_examples(
    nlp: Language, preprocessed: Doc, reference: Doc, settings: Sequence[Given]
) -> dict[Given, Example]:
    """Return an Example for each of `settings` that `reference` has gold data for.

    The fallback setting is "events". If `nlp` has no `event_coref`, missing chains are set to
    empty. If it reads temporal links and has no `event_order`, it gets the gold ones.
    """
    has_chains = reference._.event_chains is not None
    has_data = {"text": reference._.annotated.stretches != [], "events": True, "chains": has_chains}
    supported: list[Given] = [given for given in settings if has_data[given]] or ["events"]
    examples = {given: make_example(preprocessed, reference, given) for given in supported}
    factories = nlp.pipe_factories.values()
    reads_order = any(getattr(stage, "reads_order", False) for _, stage in nlp.components)
    for doc in (example.predicted for example in examples.values()):
        if "event_coref" not in factories:
            doc._.event_chains = doc._.event_chains or []
        if reads_order and "event_order" not in factories:
            _copy_temporal_links(doc, reference)
    return examples


def _copy_temporal_links(doc: Doc, reference: Doc) -> None:
    if reference._.temporal_links is not None:
        links = (
            TemporalLink(project_span(link.before, doc), project_span(link.after, doc))
            for link in reference._.temporal_links
        )
        # Two gold mentions can project to the same predicted token.
        doc._.temporal_links = {
            link.pair: link for link in links if link.pair[0] != link.pair[1]
        }.values()
