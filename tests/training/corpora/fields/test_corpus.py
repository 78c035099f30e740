"""Tests of the committed label files, and of their sources if DECI_CORPORA is set."""

import json

import pytest

from spacy_deci.packaging.credits import FIELDS_CREDITS
from spacy_deci.training.corpora.fetch import fetch_source
from spacy_deci.training.corpora.fields import (
    FIELDS_SOURCES,
    get_split,
    read_fields,
    read_unlabelled,
)
from spacy_deci.training.corpora.fields.documents import ABC_SOURCE, READERS

from .helpers import LABELS_DIRECTORY

# The number of texts, words, links and chains.
EXPECTED_COUNTS = {
    "passages-train": (7929, 488522, 13865, 0),
    "passages-dev": (420, 28316, 791, 0),
    "passages-test": (463, 31319, 842, 0),
    "documents-train": (950, 225810, 7024, 837),
    "documents-dev": (56, 13648, 514, 83),
    "documents-test": (59, 13802, 485, 66),
}


@pytest.fixture(scope="module")
def assets_directory(corpora, nltk_data, tmp_path_factory):
    directory = tmp_path_factory.mktemp("assets")
    for source in FIELDS_SOURCES:
        fetch_source(source, directory)
    return directory


@pytest.mark.parametrize("name", EXPECTED_COUNTS)
def test_label_file_holds_only_documents_of_its_split(name):
    rows = map(json.loads, (LABELS_DIRECTORY / f"{name}.jsonl").read_bytes().splitlines())
    assert {get_split(row[1], row[3]) for row in rows} == {name.split("-")[1]}


def test_synthetic_rows_are_valid_and_have_unique_ids(tmp_path):
    ids = [row.id for row in read_fields(LABELS_DIRECTORY, tmp_path, "synthetic")]
    assert len(set(ids)) == len(ids) >= 1699


def test_every_source_is_pinned_and_credited():
    repositories = {source for _, source in READERS} - {ABC_SOURCE}
    assert {"/".join(source.url.split("/")[3:5]) for source in FIELDS_SOURCES} == repositories
    urls = {credit.url.removeprefix("https://github.com/") for credit in FIELDS_CREDITS}
    assert urls == repositories | {"https://www.nltk.org/nltk_data/"}
    readme = (LABELS_DIRECTORY / "README.md").read_text("utf-8")
    for credit in FIELDS_CREDITS:
        assert f"[{credit.name}]({credit.url}) | {credit.author} | {credit.license}" in readme


@pytest.mark.parametrize("name", EXPECTED_COUNTS)
def test_every_text_is_rebuilt_from_the_sources(assets_directory, name):
    rows = list(read_fields(LABELS_DIRECTORY, assets_directory, name))
    word_count = sum(len(row.text.split()) for row in rows)
    link_count = sum(len(row.links) for row in rows)
    chain_count = sum(len(row.chains or ()) for row in rows)
    assert (len(rows), word_count, link_count, chain_count) == EXPECTED_COUNTS[name]


def test_unlabelled_text_is_from_the_train_split_of_every_field(assets_directory):
    documents = list(read_unlabelled(assets_directory))
    assert len(documents) == 8529
    assert {get_split(field, document) for field, document, _ in documents} == {"train"}
    assert {document.field for document in documents} == {field for field, _ in READERS}
