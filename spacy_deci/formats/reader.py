"""`Reader`: choosing the reader for each input file, and checking the Documents that it yields."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..util.errors import DeciError
from ..util.text import format_count
from . import limits
from .discovery import find_files, get_suffix, matches_any
from .documents import Document, FileContent, warn_of_repeated_ids
from .fields import Row, find_key
from .problems import STDIN, Problem, format_location
from .rows import RowConverter
from .streams import check_decoded, open_text, read_bytes
lazy from .delimited import read_delimited
lazy from .docbins import read_documents
lazy from .front_matter import parse_front_matter
lazy from .html import read_html
lazy from .json_files import read_json_rows, read_jsonl_rows
lazy from .mail import read_mail
lazy from .parquet import read_parquet
lazy from .pdf import read_pdf
lazy from .word import read_word
lazy from .workbooks import read_workbook

FORMAT_SUFFIXES = {
    "txt": (".txt",),
    "md": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "eml": (".eml",),
    "docx": (".docx", ".docm"),
    "pdf": (".pdf",),
    "csv": (".csv", ".tsv"),
    "xlsx": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "jsonl": (".jsonl", ".ndjson"),
    "json": (".json",),
    "parquet": (".parquet",),
    "spacy": (".spacy",),
}
SUFFIX_FORMATS = {suffix: name for name, suffixes in FORMAT_SUFFIXES.items() for suffix in suffixes}
ROW_FORMATS = ("csv", "xlsx", "jsonl", "json", "parquet")


@dataclass(frozen=True)
class Reader:
    """The options that determine how files become Documents.

    text_fields, id_field: See RowConverter.
    input_format: A key of FORMAT_SUFFIXES, which overrides each file's suffix.
    sheets: The names of the sheets to read from each workbook.
    include: Glob patterns that select the files in a directory.
    """

    text_fields: Sequence[str] = ("text",)
    id_field: str | None = None
    encoding: str = "utf-8"
    input_format: str | None = None
    sheets: Sequence[str] = ()
    include: Sequence[str] = ()

    def find_files(self, paths: Iterable[Path]) -> tuple[list[Path], list[Problem]]:
        """Return the files in `paths` and warnings of skipped ones. Each has a known format."""
        suffixes = FORMAT_SUFFIXES[self.input_format] if self.input_format else SUFFIX_FORMATS
        files, warnings = find_files(paths, suffixes, self.include)
        formats = set(map(self.get_format, files))
        if self.sheets and "xlsx" not in formats:
            raise DeciError("--sheet was given, but no input is a workbook.")
        return files, warnings

    def get_format(self, path: Path) -> str:
        """Return a file's format. STDIN and included files with an unknown suffix are text."""
        if name := self.input_format or SUFFIX_FORMATS.get(get_suffix(path)):
            return name
        if path == STDIN or matches_any(path, self.include):
            return "txt"
        raise DeciError(
            f"Can't tell the format of {path}. Convert it to one of "
            f"{', '.join(SUFFIX_FORMATS)}, or pass --input-format."
        )

    def read_paths(self, paths: Iterable[Path]) -> Iterator[Document | Problem]:
        """Yield the documents and problems in files and directories."""
        files, warnings = self.find_files(paths)
        yield from warnings
        yield from self.read(files)

    def read(self, files: Iterable[Path]) -> Iterator[Document | Problem]:
        """Yield the documents in `files`. A bad record or file gives a Problem and no exception."""
        return warn_of_repeated_ids(item for path in files for item in self._read_checked(path))

    def _read_checked(self, path: Path) -> Iterator[Document | Problem]:
        record_count = empty_count = 0
        first_empty = ""
        try:
            for item in map(_check_length, self._read_file(path)):
                record_count += isinstance(item, Document) or item.is_error
                if isinstance(item, Document) and not item.text.strip():
                    empty_count, first_empty = empty_count + 1, first_empty or item.location
                yield item
        except DeciError as error:
            rest = f". Reading stopped after {format_count(record_count, 'record')}"
            yield Problem(format_location(path), f"{error}{rest if record_count else ''}")
            return
        if not record_count:
            yield Problem(format_location(path), "the file has no records", "warning")
        if empty_count:
            others = f", as in {format_count(empty_count - 1, 'later record')}"
            yield Problem(first_empty, f"the text is empty{others * (empty_count > 1)}", "warning")

    def _read_file(self, path: Path) -> Iterator[Document | Problem]:
        name, file_format = format_location(path), self.get_format(path)
        if file_format == "spacy":
            yield from read_documents(path)
        elif file_format in ROW_FORMATS:
            converter = RowConverter(self.text_fields, self.id_field)
            yield from converter.convert(self._read_rows(path, file_format), name)
        else:
            text, meta, warnings = self._read_content(path, file_format)
            yield from (Problem(name, warning, "warning") for warning in warnings)
            id_key = find_key(meta, self.id_field) if self.id_field else None
            document_id = meta.pop(id_key) if id_key else name
            yield Document(
                name, document_id, text, meta, "markdown" if file_format == "md" else None
            )

    def _read_rows(self, path: Path, file_format: str) -> Iterator[Row | Problem]:
        match file_format:
            case "csv":
                return read_delimited(path, self.encoding, self.text_fields)
            case "xlsx":
                return read_workbook(path, self.text_fields, self.sheets)
            case "jsonl":
                return read_jsonl_rows(path, self.encoding)
            case "json":
                return read_json_rows(path, self.encoding, self.text_fields)
            case _:
                return read_parquet(path, self.text_fields)

    def _read_content(self, path: Path, file_format: str) -> FileContent:
        match file_format:
            case "html":
                return read_html(read_bytes(path, limits.check_record_size), self.encoding)
            case "eml":
                return read_mail(read_bytes(path, limits.check_record_size), self.encoding)
            case "docx":
                return read_word(read_bytes(path))
            case "pdf":
                return read_pdf(read_bytes(path))
        with open_text(path, self.encoding) as file:
            text = check_decoded(file.read(limits.MAX_TEXT_LENGTH + 1), self.encoding)
        limits.check_text_length(text)
        if file_format == "txt":
            return FileContent(text, {})
        fields, _, error = parse_front_matter(text)
        warnings = (
            [f"the front matter is invalid, so it was read as text: {error}"] if error else []
        )
        return FileContent(text, fields, warnings)


def _check_length(item: Document | Problem) -> Document | Problem:
    try:
        if isinstance(item, Document):
            limits.check_text_length(item.text)
    except DeciError as error:
        return Problem(item.location, str(error))
    return item
