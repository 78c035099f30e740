"""The `conjoined_events` component, which sets `doc._.conjoined_events`."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from spacy.tokens import Doc

from spacy_deci.doc.conjunctions import ConjoinedEvents
from spacy_deci.research.pairwise.components.requirements import check_factory_requirements
from spacy_deci.research.pairwise.components.serialization import SingleFilePipe
from spacy_deci.util.errors import DeciError

from .classifier import SHIPPED, Classifier
from .pairs import find_conjoined_verbs


class ConjoinedEventLabeller(SingleFilePipe):
    """Labels the verb pairs that "and" conjoins. It requires only a parse, tags and lemmas.

    The shipped model sets only the temporal label. A `model` file can set the causal one too.
    """

    def __init__(self, name: str, *, model: str | None) -> None:
        self.name = name
        self.path = Path(model or SHIPPED)

    @cached_property
    def classifier(self) -> Classifier:
        """The model, loaded lazily so that a saved pipeline does not need the file at `path`."""
        try:
            return Classifier.from_bytes(self.path.read_bytes())
        except (OSError, EOFError) as error:
            raise DeciError(
                f"Can't read the model of '{self.name}', {self.path}: {error}"
            ) from error

    def __call__(self, doc: Doc) -> Doc:
        check_factory_requirements(doc, self.name, "conjoined_events")
        doc._.conjoined_events = [
            ConjoinedEvents(
                doc[first.i : first.i + 1],
                doc[second.i : second.i + 1],
                **self.classifier.predict_labels(first, second),
            )
            for first, second in find_conjoined_verbs(doc)
        ]
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.classifier.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.classifier = Classifier.from_bytes(data)
        return self
