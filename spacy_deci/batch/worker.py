"""Running the pipeline on one shard of documents, in any process."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock

lazy import spacy
lazy from spacy.language import Language
lazy from spacy.tokens import Doc, DocBin, Span
lazy from spacy.vocab import Vocab

from ..formats.documents import Document, OffsetList
from ..formats.problems import Problem
from ..formats.result import Result
from ..util.errors import DeciError
from ..util.gpu import activate_gpu
from .fingerprint import compute_model_fingerprint
lazy from ..features.tokenizer import make_doc
lazy from ..formats.describe import to_record
lazy from ..formats.markdown import find_markup
lazy from ..formats.records import Record

PIPELINE_LOCK = Lock()
"""A Dask worker can have several threads, which share its one pipeline."""

_verified_fingerprints: dict[str, str] = {}


@dataclass(frozen=True)
class Job:
    """A picklable function from a shard to its results.

    threshold: The lowest score of a link. None keeps the pipeline's own.
    kind: The only kind of link to keep, if any.
    keeps_docs: Whether each Result includes the serialized Doc.
    fingerprint: The fingerprint that `model` must have, if any.
    """

    model: str = "en_deci"
    threshold: float | None = None
    kind: str | None = None
    gpu: int = -1
    keeps_docs: bool = False
    fingerprint: str | None = None

    def __call__(self, shard: Sequence[Document | Problem]) -> list[Result]:
        with PIPELINE_LOCK:
            documents = [item for item in shard if isinstance(item, Document)]
            results = iter(self._process_documents(documents) if documents else ())
            return [Result(problem=x) if isinstance(x, Problem) else next(results) for x in shard]

    def _process_documents(self, documents: Sequence[Document]) -> list[Result]:
        """If the pipeline rejects a document, process each separately to identify it."""
        if self.fingerprint:
            _verify_fingerprint(self.model, self.fingerprint)
        nlp = load_pipeline(self.model, self.threshold, self.gpu)
        threshold = getattr(nlp.get_pipe("event_causality"), "threshold", None)
        try:
            docs = analyze_documents(nlp, documents)
            return [
                self._make_result(*pair, threshold) for pair in zip(docs, documents, strict=True)
            ]
        except (ValueError, OverflowError) as error:
            if len(documents) == 1:
                return [Result(problem=Problem(documents[0].location, str(error)))]
        return [result for document in documents for result in self._process_documents([document])]

    def _make_result(self, doc: Doc, document: Document, threshold: float | None) -> Result:
        if self.kind:
            doc._.causal_links = [link for link in doc._.causal_links if link.kind == self.kind]
        doc.user_data.update(id=document.id, meta=document.meta, threshold=threshold)
        if document.markup:
            doc.user_data["markup"] = document.markup
        return Result(to_record(doc).model_dump_json(), _encode_doc(doc) if self.keeps_docs else "")


def relabel_result(result: Result, document: Document) -> Result:
    """Return a result for the same text with the location, ID and fields of `document`."""
    if result.problem:
        return Result(problem=result.problem._replace(location=document.location))
    record = Record.model_validate_json(result.record or "")
    labels = {"id": document.id, "meta": document.meta}
    relabeled = record.model_copy(update=labels).model_dump_json()
    if relabeled == result.record or not result.doc:
        return result._replace(record=relabeled)
    [doc] = DocBin().from_bytes(b64decode(result.doc)).get_docs(Vocab())
    doc.user_data.update(labels)
    return Result(relabeled, _encode_doc(doc))


def _encode_doc(doc: Doc) -> str:
    return b64encode(DocBin(docs=[doc], store_user_data=True).to_bytes()).decode()


def _verify_fingerprint(model: str, expected: str) -> None:
    """Check the model's files once, and evict a cached pipeline that was loaded from other files.

    A Dask worker outlives a run, and may have another version of `model` than its peers.
    """
    if _verified_fingerprints.get(model) == expected:
        return
    if compute_model_fingerprint(model) != expected:
        raise DeciError(f"The pipeline {model} differs between workers, or changed during the run.")
    if model in _verified_fingerprints:
        load_pipeline.cache_clear()
    _verified_fingerprints[model] = expected


@lru_cache(maxsize=1)
def load_pipeline(model: str, threshold: float | None = None, gpu: int = -1) -> Language:
    """Load a pipeline for prediction, once in each process.

    One that does not normalize its input, such as a pairwise pipeline, gets the stages that do.
    """
    activate_gpu(gpu)
    nlp = read_pipeline(model)
    if threshold is not None:
        nlp.get_pipe("event_causality").threshold = threshold  # type: ignore[attr-defined]
    if "deci_normalizer" not in nlp.pipe_factories.values():
        nlp.add_pipe("deci_normalizer", first=True)
        nlp.add_pipe("deci_restorer")
        nlp.add_pipe("deci_cleanup")
    return nlp


def read_pipeline(model: str) -> Language:
    """Load a package or a directory unchanged. It must have an event_causality component."""
    try:
        nlp = spacy.load(model)
    except OSError as error:
        is_missing = model == "en_deci" and not (
            spacy.util.is_package(model) or Path(model).exists()
        )
        cause = "Run `deci install` first." if is_missing else str(error)
        raise DeciError(f"Can't load the pipeline {model}. {cause}") from error
    if "event_causality" not in nlp.pipe_names:
        raise DeciError(f"{model} has no event_causality component, so it finds no links.")
    return nlp


def analyze_documents(nlp: Language, documents: Sequence[Document]) -> Iterator[Doc]:
    """Run `nlp` with a batch size of 1, so that scores do not depend on shard boundaries."""
    return nlp.pipe(map(partial(_make_doc, nlp), documents), batch_size=1)


def _make_doc(nlp: Language, document: Document) -> Doc:
    doc = make_doc(nlp, document.text, find_markup(document.text) if document.markup else ())

    def make_spans(offsets: OffsetList) -> Iterable[Span]:
        spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in offsets)
        return {(span.start, span.end): span for span in spans if span}.values()

    if document.events is not None:
        doc.spans["events"] = list(make_spans(document.events))
    if document.chains is not None:
        doc._.event_chains = [make_spans(chain) for chain in document.chains]
    return doc
