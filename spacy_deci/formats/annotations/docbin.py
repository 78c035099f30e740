"""DocBins of gold Docs, which include the .spacy output of `deci extract`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc

from ...doc.storage import get_offsets
from ...util.errors import DeciError
from ..docbins import read_docs
from ..limits import check_text_length
from ..problems import Problem, convert_parser_errors, format_location
from .context import ReaderContext, get_document_name


def read_docbin(path: Path, context: ReaderContext) -> Iterator[Doc | Problem]:
    for number, doc in enumerate(read_docs(path, context.blank.vocab), start=1):
        try:
            check_text_length(doc.text)
            with convert_parser_errors("Doc"):
                _complete_doc(doc, f"{get_document_name(path)}#{number}")
        except DeciError as error:
            yield Problem(f"{format_location(path)}, document {number}", str(error))
        else:
            yield doc


def _complete_doc(doc: Doc, default_name: str) -> None:
    """Give `doc` a name and events if it has none. Each stored annotation is decoded and stored
    again, so that a malformed one raises an exception here."""
    for name in ("causal_links", "nonfactual_links", "temporal_links", "event_chains"):
        doc._.set(name, doc._.get(name))
    annotated, id_ = doc._.annotated, doc.user_data.get("id")
    if "events" not in doc.spans:
        ends = {get_offsets(end): end for link in doc._.causal_links or () for end in link.ends}
        doc.spans["events"] = sorted(ends.values())
        annotated = replace(annotated, all_events=False)
    name = annotated.name or (default_name if id_ is None else id_)
    topic = None if annotated.topic is None else str(annotated.topic)
    doc._.annotated = replace(annotated, name=str(name), topic=topic)
