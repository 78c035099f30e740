"""One reader for each source of the Fields corpus.

A reader takes the directory that holds the source's files and yields `(document ID, paragraphs)`.
The label files store offsets into these paragraphs, and the IDs determine the split, so a change
to either invalidates the labels.
"""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

lazy import openpyxl  # type: ignore[import-untyped, unused-ignore]  # in the `train` extra

from .markup import detokenize_wikitext, split_at_unknown_tokens, strip_markdown

type Paragraphs = Iterator[tuple[str, list[str]]]

_CNXML_PARAGRAPH = "{http://cnx.rice.edu/cnxml}para"


def read_osha(directory: Path) -> Paragraphs:
    """Yield the narrative of each OSHA accident, keyed by its summary number."""
    path = directory / "OSHA construction 4470 cases original.xlsx"
    with closing(openpyxl.load_workbook(path, read_only=True)) as workbook:
        for row in workbook.active.iter_rows(min_row=2, max_col=4, values_only=True):
            _, summary_number, _, narrative = row
            if narrative:
                yield str(summary_number), [narrative]


def read_faa(directory: Path) -> Paragraphs:
    """Yield each FAA remark (column `c119`) that is complete, keyed by its report (`c5`)."""
    path = directory / "OMIn_dataset/data/FAA_data/Maintenance_Text_data_nona.csv"
    for row in _read_csv(path):
        remark = row["c119"].strip()
        if remark.endswith(".") and not remark.startswith("("):
            yield row["c5"], [remark]


def read_postmortems(directory: Path) -> Paragraphs:
    """Yield each post-mortem summary without its front matter, keyed by its path."""
    for name, markdown in _read_files(directory, "data/*.md"):
        body = markdown.split("\n---\n", 1)[-1]
        yield name, strip_markdown(body).split("\n\n")


def read_cloud_platform(directory: Path) -> Paragraphs:
    """Yield the lines of each Ministry of Justice incident log, keyed by its path."""
    for name, markdown in _read_files(directory, "source/incidents/*.md.erb"):
        yield name, _extract_log_lines(markdown)


def read_incident_reports(directory: Path) -> Paragraphs:
    """Yield the lines of each 2i2c incident report, keyed by its path."""
    for name, markdown in _read_files(directory, "reports/*.md"):
        yield name, _extract_log_lines(markdown)


def read_e3c(directory: Path) -> Paragraphs:
    """Yield each E3C case report that is licensed CC BY, keyed by its E3C ID."""
    for _, content in _read_files(directory, "data_collection/English/layer3/*.json"):
        report = json.loads(content)
        if report["licence"] in ("CC BY", "CC BY 4.0"):
            yield report["id"], re.split(r"[\r\n]+", report["text"])


def read_pubmedqa(directory: Path) -> Paragraphs:
    """Yield the first section and the conclusion of each abstract, keyed by its PubMed ID."""
    abstracts = json.loads(_read_text(directory / "data/ori_pqal.json"))
    for pubmed_id, abstract in abstracts.items():
        yield pubmed_id, [abstract["CONTEXTS"][0], abstract["LONG_ANSWER"]]


def read_tatqa(directory: Path) -> Paragraphs:
    """Yield the paragraphs that accompany each TAT-QA table, keyed by the table's UID."""
    for split in ("dev", "test"):
        path = directory / f"dataset_raw/tatqa_dataset_{split}.json"
        for context in json.loads(_read_text(path)):
            paragraphs = [paragraph["text"] for paragraph in context["paragraphs"]]
            yield context["table"]["uid"], paragraphs


def read_openstax(directory: Path) -> Paragraphs:
    """Yield each module's paragraphs that have no markup but terms and emphasis, keyed by path."""
    for name, cnxml in _read_files(directory, "modules/*/*.cnxml"):
        paragraphs = [
            "".join(paragraph.itertext())
            for paragraph in ElementTree.fromstring(cnxml).iter(_CNXML_PARAGRAPH)
            if all(child.tag.endswith(("term", "emphasis")) for child in paragraph)
        ]
        yield name, paragraphs


def read_xquad(directory: Path) -> Paragraphs:
    """Yield the paragraphs of each English XQuAD article, keyed by its title."""
    for article in json.loads(_read_text(directory / "xquad.en.json"))["data"]:
        yield article["title"], [paragraph["context"] for paragraph in article["paragraphs"]]


def read_gum_expository(directory: Path) -> Paragraphs:
    """Yield GUM's papers, biographies, textbooks and travel guides, keyed by path."""
    return _read_gum(directory, ("academic", "bio", "textbook", "voyage"))


def read_gum_news(directory: Path) -> Paragraphs:
    """Yield each GUM news article as one paragraph without headings, keyed by its path."""
    for name, paragraphs in _read_gum(directory, ("news",)):
        yield name, [" ".join(text for text in paragraphs if text.endswith((".", '"')))]


def read_gum_spoken(directory: Path) -> Paragraphs:
    """Yield each GUM court transcript, interview, speech and vlog as one paragraph."""
    for name, paragraphs in _read_gum(directory, ("court", "interview", "speech", "vlog")):
        yield name, [" ".join(paragraphs)]


def read_wikitext(directory: Path) -> Paragraphs:
    """Yield each WikiText-2 article without headings or `<unk>`, keyed by `split:index`."""
    for split in ("valid", "test"):
        content = _read_text(directory / f"word_language_model/data/wikitext-2/{split}.txt")
        for index, article in enumerate(re.split(r"\n = [^=\n]+ = \n", content)):
            lines = (line for line in article.split("\n") if "= =" not in line)
            parts = (part for line in lines for part in split_at_unknown_tokens(line))
            yield f"{split}:{index}", [detokenize_wikitext(part) for part in parts]


def read_abc(directory: Path) -> Paragraphs:
    """Yield each ABC article as one paragraph without its headline, keyed by `file:index`."""
    for name, encoding in (("rural.txt", "utf-8"), ("science.txt", "latin-1")):
        content = _read_text(directory / name, encoding).replace("\r", "")
        for index, article in enumerate(re.split(r"\n\s*\n", content)):
            yield f"{name}:{index}", [" ".join(article.split("\n")[1:])]


def read_fairytaleqa(directory: Path) -> Paragraphs:
    """Yield the sections of each fairy tale, keyed by its file name."""
    for path in _find_files(directory, "data-by-origin/section-stories/*/*.csv"):
        yield path.name, [row["text"] for row in _read_csv(path)]


def _read_gum(directory: Path, genres: tuple[str, ...]) -> Paragraphs:
    """Yield the paragraphs of each CoNLL-U file of `genres`, from its `# text` comments."""
    for path in _find_files(directory, "dep/GUM_*.conllu"):
        if path.name.split("_")[1] in genres:
            blocks = _read_text(path).split("# newpar\n")
            paragraphs = [
                " ".join(re.findall(r"^# text = (.*)", block, re.MULTILINE)) for block in blocks
            ]
            yield path.relative_to(directory).as_posix(), paragraphs


def _extract_log_lines(markdown: str) -> list[str]:
    """Return the lines with two or more words and no table cell, URL or `@` mention."""
    body = re.sub(r"\A---.*?---", "", markdown, flags=re.DOTALL)
    return [
        line
        for line in strip_markdown(body).splitlines()
        if len(line.split()) > 1 and not any(marker in line for marker in ("|", "http", "@"))
    ]


def _find_files(directory: Path, pattern: str) -> list[Path]:
    if paths := sorted(directory.glob(pattern)):
        return paths
    raise FileNotFoundError(f"no file matches {pattern}")


def _read_files(directory: Path, pattern: str) -> Iterator[tuple[str, str]]:
    """Yield the relative POSIX path and the content of each file that matches `pattern`."""
    for path in _find_files(directory, pattern):
        yield path.relative_to(directory).as_posix(), _read_text(path)


def _read_text(path: Path, encoding: str = "utf-8") -> str:
    """Decode a file without newline translation, which would change its paragraph breaks."""
    return path.read_text(encoding, newline="")


def _read_csv(path: Path) -> csv.DictReader[str]:
    return csv.DictReader(io.StringIO(_read_text(path)))
