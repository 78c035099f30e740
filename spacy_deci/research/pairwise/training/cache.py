"""A disk cache of the frozen components' annotations of each training text."""

from collections.abc import Callable
from functools import cache
from itertools import takewhile
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from spacy_deci.doc.gold import project_span
from spacy_deci.doc.storage import get_offsets, share_blocks
from spacy_deci.util.digests import compute_digest, compute_source_digest
from spacy_deci.util.files import write_atomically

EVENT_FACTORIES = ("event_detector", "event_coref", "event_order", "event_causality")


class FrozenStages:
    """Runs the components before the first event component, caching in `cache_directory`."""

    def __init__(self, nlp: Language, cache_directory: Path | None) -> None:
        self.nlp = nlp
        # Includes disabled components, because spaCy disables frozen ones during initialization.
        self.stages: dict[str, Callable[[Doc], Doc]] = {
            name: nlp.get_pipe(name)
            for name in takewhile(lambda name: not _is_event_stage(nlp, name), nlp.component_names)
        }
        self.cache_directory = cache_directory and cache_directory / self._compute_fingerprint()

    def annotate(self, reference: Doc) -> Doc:
        """Return a Doc with the text of `reference` and only the frozen components' annotations."""
        if self.cache_directory is None:
            return self._run_stages(reference)
        events = sorted(map(get_offsets, reference.spans.get("events", [])))
        path = self.cache_directory / compute_digest([reference.text, events])
        if not path.exists():
            with write_atomically(path) as temporary_path:
                self._run_stages(reference).to_disk(temporary_path)
        doc = Doc(self.nlp.vocab).from_disk(path)
        share_blocks(doc)
        return doc

    def _run_stages(self, reference: Doc) -> Doc:
        doc = self.nlp.make_doc(reference.text)
        # The encoder stores attention for the gold events, regardless of part of speech.
        doc.spans["events"] = [
            project_span(event, doc) for event in reference.spans.get("events", [])
        ]
        for stage in self.stages.values():
            doc = stage(doc)
        del doc.spans["events"]
        doc.tensor = np.zeros((0,), dtype=np.float32)
        return doc

    def _compute_fingerprint(self) -> str:
        """Return a digest of the package's files and the components' settings and weights."""
        parts: list[object] = [
            _compute_package_digest(),
            self.nlp.config["nlp"]["tokenizer"],
        ]
        for name, stage in self.stages.items():
            if hasattr(stage, "compute_fingerprint"):
                parts.append(stage.compute_fingerprint())
                continue
            parts.append(self.nlp.get_pipe_config(name))
            if isinstance(stage, TrainablePipe):
                parts.append(_compute_weight_digests(stage.model))
        return compute_digest(parts)


@cache
def _compute_package_digest() -> str:
    return compute_source_digest(["*"])


def _compute_weight_digests(model: Model) -> list[str]:
    """Return a digest of each parameter and shim. This is much faster than `Model.to_bytes`."""
    digests = []
    for node in model.walk():
        names = filter(node.has_param, node.param_names)
        digests += [compute_digest(to_numpy(node.get_param(name)).tobytes()) for name in names]
        digests += [compute_digest(shim.to_bytes()) for shim in node.shims]
    return digests


def _is_event_stage(nlp: Language, name: str) -> bool:
    return nlp.get_pipe_meta(name).factory in EVENT_FACTORIES
