import pytest

from spacy_deci.formats.discovery import find_files
from spacy_deci.formats.reader import Reader
from spacy_deci.util.errors import DeciError


@pytest.fixture
def directory(tmp_path):
    names = "b.txt a/c.MD a/d.log e.txt.gz .git/f.txt ~$g.txt h.png i.PNG LICENSE"
    for name in names.split():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Rain")
    return tmp_path


def test_directory_gives_each_file_once_and_counts_skipped_ones(directory):
    (directory / "loop").symlink_to(directory)
    files, [warning] = find_files([directory, directory / "b.txt"], [".txt", ".md"])
    assert [path.name for path in files] == ["c.MD", "b.txt", "e.txt.gz"]
    assert warning.message == (
        "skipped 7 files (2 hidden, 2 .png, 1 without a suffix, 1 .log, 1 linked directory)"
    )


def test_include_selects_files_and_reads_unknown_suffix_as_text(directory):
    warning, *documents = Reader(include=["A/*.log", "b.*"]).read_paths([directory])
    assert [document.id for document in documents] == [f"{directory}/a/d.log", f"{directory}/b.txt"]
    assert warning.message.startswith("skipped 7 files")


def test_directory_without_matching_file_is_an_error(directory):
    with pytest.raises(DeciError, match=r"no file that ends in \.csv: skipped 9 files"):
        find_files([directory], [".csv"])
    with pytest.raises(DeciError, match=r"no file that matches \*\.rst"):
        find_files([directory], [".txt"], ["*.rst"])


@pytest.mark.parametrize(
    ("name", "document_count"),
    [("postmortems", 190), ("incident-reports", 4), ("cloud-platform", 34)],
)
def test_postmortem_directories_are_read_completely(corpora, name, document_count):
    warning, *documents = Reader().read_paths([corpora / name])
    assert warning.message == "skipped 1 file (1 without a suffix)"
    assert [document.markup for document in documents] == ["markdown"] * document_count
