"""Measure the collection page in a headless browser, at several sizes of collection.

python -m benchmarks.page_load links.jsonl --count 10000 --count 100000

The documents are repeated to reach each count. A row that counts one document becomes a new row in
each repetition, so the number of rows grows linearly, which is the worst case.
"""

import tempfile
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer
from selenium.webdriver import Keys

from spacy_deci.analysis.summary import summarize
from spacy_deci.analysis.summary_data import Coverage, Row, Summary
from spacy_deci.formats.records import Record
from spacy_deci.views.pages import generate_collection_page
from tests.views.pages.browser import Browser


def repeat_rows(rows: list[Row], period: int, document_count: int) -> list[Row]:
    """Return the rows of `document_count` documents that repeat after every `period`."""
    repeated = []
    for row in rows:
        evidence = [
            item._replace(document_index=offset + item.document_index)
            for offset in range(0, document_count, period)
            for item in row.evidence
            if offset + item.document_index < document_count
        ]
        if row.documents > 1:
            repeated.append(replace(row, evidence=evidence))
            continue
        for item in evidence:
            names = {key: getattr(row, key) for key in ("name", "cause", "effect")}
            names = {key: name and f"{name} {item.document_index}" for key, name in names.items()}
            repeated.append(replace(row, evidence=[item], **names))
    return repeated


def write_page(path: Path, summary: Summary, records: list[Record], count: int) -> None:
    sections = {
        name: repeat_rows(getattr(summary, name), len(records), count)
        for name in ("causes", "effects", "pairs")
    }
    summary = replace(summary, coverage=Coverage(count, count, count), **sections)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(generate_collection_page(summary, islice(cycle(records), count), 10))


def main(
    path: Path,
    count: Annotated[list[int] | None, typer.Option()] = None,
    browser_name: Annotated[str, typer.Option("--browser")] = "chromium",
    query: str = "ladder",
) -> None:
    with path.open(encoding="utf-8") as file:
        records = list(map(Record.model_validate_json, file))
    summary = summarize(records)
    for document_count in count or [10_000, 100_000]:
        with tempfile.TemporaryDirectory() as name:
            page_path, browser = Path(name, "page.html"), Browser(browser_name, Path(name))
            steps = {
                "write": partial(write_page, page_path, summary, records, document_count),
                "open": partial(browser.open_file, page_path),
                "open a row": partial(browser.click_element, "#causes .bars a"),
                "open a document": partial(browser.click_element, "#documents a"),
                "reject a link": partial(browser.click_element, "#links [aria-current] .reject"),
                "first search": partial(browser.fill_input, "#search input", query, Keys.ENTER),
                "download": browser.download_corrections,
            }
            print(f"{document_count:,} documents")
            try:
                for label, run_step in steps.items():
                    start = perf_counter()
                    run_step()
                    print(f"  {label:16}{perf_counter() - start:7.2f} s", flush=True)
            finally:
                browser.driver.quit()
            print(f"  {'file size':16}{page_path.stat().st_size / 1e6:7.1f} MB")


if __name__ == "__main__":
    typer.run(main)
