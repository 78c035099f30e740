"""The text of the source documents, into which the label files store offsets."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from ....packaging.resources import ensure_nltk_data
from ....util.errors import DeciError
from . import readers

ABC_SOURCE = "nltk:abc"

READERS: dict[tuple[str, str], Callable[[Path], readers.Paragraphs]] = {
    ("accident", "safetyhub/OSHA_Acc"): readers.read_osha,
    ("aviation", "nd-crane/trusted_ke"): readers.read_faa,
    ("clinical", "hltfbk/E3C-Corpus"): readers.read_e3c,
    ("economics", "openstax/osbooks-principles-economics-bundle"): readers.read_openstax,
    ("encyclopedia", "google-deepmind/xquad"): readers.read_xquad,
    ("encyclopedia", "amir-zeldes/gum"): readers.read_gum_expository,
    ("finance", "NExTplusplus/TAT-QA"): readers.read_tatqa,
    ("history", "pytorch/examples"): readers.read_wikitext,
    ("logbook", "ministryofjustice/cloud-platform"): readers.read_cloud_platform,
    ("logbook", "2i2c-org/incident-reports"): readers.read_incident_reports,
    ("news", "amir-zeldes/gum"): readers.read_gum_news,
    ("news", ABC_SOURCE): readers.read_abc,
    ("outage", "icco/postmortems"): readers.read_postmortems,
    ("research", "pubmedqa/pubmedqa"): readers.read_pubmedqa,
    ("story", "uci-soe/FairytaleQAData"): readers.read_fairytaleqa,
    ("talk", "amir-zeldes/gum"): readers.read_gum_spoken,
}
"""The reader for each `(field, source)`."""


class SourceDocument(NamedTuple):
    """The whole text of a source document. `document` is its ID within `field`."""

    field: str
    document: str
    text: str


class DocumentStore:
    """Lookup of source documents by ID. Each source is read once, on first use."""

    def __init__(self, assets_directory: Path) -> None:
        self.assets_directory = assets_directory
        self._texts: dict[tuple[str, str], dict[str, str]] = {}

    def get_text(self, field: str, source: str, document: str) -> str:
        """Return the whole text of `document`, or raise `DeciError` if `source` lacks it."""
        if (field, source) not in self._texts:
            documents = read_documents(self.assets_directory, field, source)
            self._texts[field, source] = {item.document: item.text for item in documents}
        if document not in self._texts[field, source]:
            hint = get_fetch_hint(self.assets_directory, source)
            raise DeciError(f"{source} has no document {document!r} in field {field!r}. {hint}")
        return self._texts[field, source][document]


def read_documents(assets_directory: Path, field: str, source: str) -> Iterator[SourceDocument]:
    """Yield the documents that `source` contributes to `field`.

    Each run of whitespace in a paragraph becomes one space. Paragraphs are joined by a blank
    line, or by one newline in the `logbook` field, whose paragraphs are lines.
    """
    if (field, source) not in READERS:
        raise DeciError(f"The Fields corpus has no source {source!r} in field {field!r}.")
    directory = _get_source_directory(assets_directory, source)
    separator = "\n" if field == "logbook" else "\n\n"
    try:
        for document, paragraphs in READERS[field, source](directory):
            normalized = (" ".join(paragraph.split()) for paragraph in paragraphs)
            yield SourceDocument(field, document, separator.join(filter(None, normalized)))
    except (OSError, ValueError, LookupError, csv.Error, ParseError, BadZipFile) as error:
        raise DeciError(
            f"Can't read {source} in {directory} ({type(error).__name__}: {error}). "
            f"{get_fetch_hint(assets_directory, source)}"
        ) from error


def get_fetch_hint(assets_directory: Path, source: str) -> str:
    """Return the sentence of an error message that says how to restore the files of `source`."""
    if source == ABC_SOURCE:
        directory = _get_source_directory(assets_directory, source)
        return f"Delete {directory} and run `deci workflow nltk-data`."
    return f"Run `deci workflow fetch {assets_directory}`."


def _get_source_directory(assets_directory: Path, source: str) -> Path:
    if source == ABC_SOURCE:
        return ensure_nltk_data() / "corpora" / "abc"
    return assets_directory / source.partition("/")[2]
