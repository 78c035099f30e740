import pytest

from spacy_deci.training.corpora.fields import SourceDocument, get_split, read_unlabelled
from spacy_deci.training.corpora.fields.unlabelled import select_training_documents
from spacy_deci.util.errors import DeciError

from .helpers import generate_ids


def make_words(start, end):
    return " ".join(f"w{index}" for index in range(start, end))


def make_document(split, text, field="news"):
    return SourceDocument(field, next(generate_ids(field, split)), text)


@pytest.mark.parametrize("split", ["reserved", "test", "dev"])
def test_held_out_document_and_its_duplicate_in_another_field_are_excluded(split):
    expected = make_document("train", "The pump failed.")
    duplicate = make_document("train", make_words(0, 30), field="story")
    documents = [duplicate, make_document(split, duplicate.text), expected]
    assert list(select_training_documents(documents)) == [expected]


@pytest.mark.parametrize(
    ("held_out_text", "training_text", "is_kept"),
    [
        (make_words(0, 30), make_words(17, 50), False),
        (make_words(0, 30), make_words(18, 50), True),
        (make_words(0, 30), make_words(17, 50).upper().replace(" ", ",\n"), False),
        (make_words(0, 30), make_words(5, 9), False),
        (make_words(5, 9), make_words(0, 30), False),
        (make_words(0, 6), make_words(3, 9), True),
        ("w1", "w10 w11", True),
        ("", "w1", True),
    ],
)
def test_overlap_is_13_words_or_a_whole_shorter_text(held_out_text, training_text, is_kept):
    documents = [make_document("test", held_out_text), make_document("train", training_text)]
    assert list(select_training_documents(documents)) == (documents[1:] if is_kept else [])


def test_empty_and_repeated_texts_are_omitted():
    ids = generate_ids("news", "train")
    documents = [SourceDocument("news", next(ids), text) for text in ("", "It fell.", "It fell.")]
    assert list(select_training_documents(documents)) == [documents[1]]


def test_accident_type_document_is_reserved():
    assert get_split("accident", "14221105") == "reserved"  # Its hash gives `train`.


def test_read_unlabelled_requires_every_pinned_file(tmp_path):
    with pytest.raises(DeciError, match=r"\.xlsx is missing\. Run `deci workflow fetch"):
        list(read_unlabelled(tmp_path))
