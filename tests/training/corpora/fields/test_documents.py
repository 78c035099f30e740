import json

import openpyxl
import pytest

from spacy_deci.training.corpora.fields import documents
from spacy_deci.training.corpora.fields.documents import read_documents
from spacy_deci.util.errors import DeciError

from .helpers import write_file

CONLLU = (
    "# newdoc id = x\n# newpar\n# text = A title\n1\tA\n\n"
    "# newpar\n# text = It rained.\n1\tIt\n\n# text = We left.\n1\tWe\n"
)
GUM_FILES = {f"dep/GUM_{genre}_x.conllu": CONLLU for genre in ("bio", "news", "vlog", "fiction")}
INCIDENT_LOG = (
    "---\ntitle: Disk full\n---\n# Summary of events\nTimeline\n- **Impact**: the `api` failed\n"
    "| a table | row |\nAsk @someone about it\nSee http://example.invalid too\n"
)
INCIDENT_TEXT = "# Summary of events\n- Impact: the api failed"

CASES = [
    (
        "aviation",
        "nd-crane/trusted_ke",
        {
            "OMIn_dataset/data/FAA_data/Maintenance_Text_data_nona.csv": (
                'c5,c119\r\n1A,"TIRE BLEW,  GEAR BENT. "\r\n2A,TRUNCATED REM\r\n3A,(-23) FORM.\r\n'
            )
        },
        {"1A": "TIRE BLEW, GEAR BENT."},
    ),
    (
        "outage",
        "icco/postmortems",
        {"data/a.md": "---\nid: 1\n---\nA [*bad*](x) `push`\nfailed.\n\n```\ncode\n```\n\nFixed."},
        {"data/a.md": "A bad push failed.\n\nFixed."},
    ),
    (
        "logbook",
        "ministryofjustice/cloud-platform",
        {"source/incidents/a.html.md.erb": INCIDENT_LOG},
        {"source/incidents/a.html.md.erb": INCIDENT_TEXT},
    ),
    (
        "logbook",
        "2i2c-org/incident-reports",
        {"reports/a.md": INCIDENT_LOG},
        {"reports/a.md": INCIDENT_TEXT},
    ),
    (
        "clinical",
        "hltfbk/E3C-Corpus",
        {
            f"data_collection/English/layer3/{name}.json": json.dumps(
                {"id": name, "licence": licence, "text": "He fell.\r\nHe healed."}
            )
            for name, licence in (("EN1", "CC BY 4.0"), ("EN2", "CC BY-NC"))
        },
        {"EN1": "He fell.\n\nHe healed."},
    ),
    (
        "research",
        "pubmedqa/pubmedqa",
        {"data/ori_pqal.json": '{"7": {"CONTEXTS": ["Aim.", "Method."], "LONG_ANSWER": "Yes."}}'},
        {"7": "Aim.\n\nYes."},
    ),
    (
        "finance",
        "NExTplusplus/TAT-QA",
        {
            f"dataset_raw/tatqa_dataset_{split}.json": json.dumps(
                [{"table": {"uid": split}, "paragraphs": [{"text": "Sales"}, {"text": "Up."}]}]
            )
            for split in ("dev", "test")
        },
        {"dev": "Sales\n\nUp.", "test": "Sales\n\nUp."},
    ),
    (
        "economics",
        "openstax/osbooks-principles-economics-bundle",
        {
            "modules/m1/index.cnxml": (
                '<document xmlns="http://cnx.rice.edu/cnxml"><para>Low <term>supply</term> hurts.'
                "</para><para>See <link/>.</para><para>Prices rise.</para></document>"
            )
        },
        {"modules/m1/index.cnxml": "Low supply hurts.\n\nPrices rise."},
    ),
    (
        "encyclopedia",
        "google-deepmind/xquad",
        {"xquad.en.json": '{"data": [{"title": "Tea", "paragraphs": [{"context": "A drink."}]}]}'},
        {"Tea": "A drink."},
    ),
    (
        "encyclopedia",
        "amir-zeldes/gum",
        GUM_FILES,
        {"dep/GUM_bio_x.conllu": "A title\n\nIt rained. We left."},
    ),
    ("news", "amir-zeldes/gum", GUM_FILES, {"dep/GUM_news_x.conllu": "It rained. We left."}),
    (
        "talk",
        "amir-zeldes/gum",
        GUM_FILES,
        {"dep/GUM_vlog_x.conllu": "A title It rained. We left."},
    ),
    (
        "history",
        "pytorch/examples",
        {
            "word_language_model/data/wikitext-2/valid.txt": (
                ' \n = Fort = \n = = Siege = = \n A two @-@ day " war " ( of 1 @,@ 000 ) began . '
                "Then <unk> fled . The fort 's wall fell . \n"
            ),
            "word_language_model/data/wikitext-2/test.txt": "",
        },
        {
            "valid:0": "",
            "valid:1": 'A two-day "war" (of 1,000) began.\n\nThe fort\'s wall fell.',
            "test:0": "",
        },
    ),
    (
        "story",
        "uci-soe/FairytaleQAData",
        {"data-by-origin/section-stories/book/fox.csv": 'section,text\n1,"A fox\nran."\n2,End.\n'},
        {"fox.csv": "A fox ran.\n\nEnd."},
    ),
]


def read_texts(assets_directory, field, source):
    return {item.document: item.text for item in read_documents(assets_directory, field, source)}


@pytest.mark.parametrize(
    ("field", "source", "files", "expected"), CASES, ids=[f"{case[0]}-{case[1]}" for case in CASES]
)
def test_reader_extracts_document_text(tmp_path, field, source, files, expected):
    for name, content in files.items():
        write_file(tmp_path / source.split("/")[1] / name, content)
    assert read_texts(tmp_path, field, source) == expected


def test_osha_reader_skips_header_and_empty_narratives(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["n", "id", "title", "text"], [1, 201, "Fall", " He  fell. "], [2, 202, "Burn"]):
        workbook.active.append(row)
    (tmp_path / "OSHA_Acc").mkdir()
    workbook.save(tmp_path / "OSHA_Acc/OSHA construction 4470 cases original.xlsx")
    assert read_texts(tmp_path, "accident", "safetyhub/OSHA_Acc") == {"201": "He fell."}


def test_abc_reader_drops_headlines_and_decodes_each_file(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "ensure_nltk_data", lambda: tmp_path)
    write_file(tmp_path / "corpora/abc/rural.txt", "Title\r\nCafé.\r\nShut.\r\n \r\nTitle\r\nRain.")
    write_file(tmp_path / "corpora/abc/science.txt", "Title\nIt was 5°.".encode("latin-1"))
    assert read_texts(tmp_path / "assets", "news", "nltk:abc") == {
        "rural.txt:0": "Café. Shut.",
        "rural.txt:1": "Rain.",
        "science.txt:0": "It was 5°.",
    }


@pytest.mark.parametrize(("field", "source"), [case[:2] for case in CASES])
def test_missing_source_error_names_fetch_command(tmp_path, field, source):
    with pytest.raises(DeciError, match=f"Can't read {source} .*deci workflow fetch"):
        read_texts(tmp_path, field, source)


@pytest.mark.parametrize(
    ("field", "source", "path"),
    [
        ("accident", "safetyhub/OSHA_Acc", "OSHA_Acc/OSHA construction 4470 cases original.xlsx"),
        ("research", "pubmedqa/pubmedqa", "pubmedqa/data/ori_pqal.json"),
    ],
)
def test_corrupt_source_raises_deci_error(tmp_path, field, source, path):
    write_file(tmp_path / path, "<html>")
    with pytest.raises(DeciError, match=f"Can't read {source}"):
        read_texts(tmp_path, field, source)


def test_unknown_source_raises_deci_error(tmp_path):
    with pytest.raises(DeciError, match="no source 'pubmedqa/pubmedqa' in field 'story'"):
        read_texts(tmp_path, "story", "pubmedqa/pubmedqa")
