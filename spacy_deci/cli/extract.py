import os
import sys
from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ..formats.problems import STDIN
from ..formats.reader import FORMAT_SUFFIXES, Reader
from ..util.errors import DeciError
from ..util.output_guard import check_outputs
from ..util.terminal import neutralize_controls
from ..util.text import format_count
from .options import Encoding, Gpu, Model, ProblemReporter, Threshold
lazy from ..batch.extract import RunCounts, extract_to_file, extract_to_stdout
lazy from ..batch.journal import Settings
lazy from ..batch.pools import fetch_model_fingerprint, run_job
lazy from ..batch.worker import Job
lazy from ..views.writers import BINARY_SUFFIXES, WRITERS

InputFormat = StrEnum("InputFormat", list(FORMAT_SUFFIXES))  # type: ignore[misc]
OutputFormat = StrEnum("OutputFormat", "table jsonl csv xlsx parquet spacy html graphml")
Kind = StrEnum("Kind", "stated implied")


def extract(
    paths: Annotated[
        list[Path] | None,
        Argument(
            help="Files or directories of text, Markdown, HTML, email, Word, PDF, CSV, Excel, "
            "JSON, Parquet or DocBins. - is standard input."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            dir_okay=False,
            help="A .jsonl, .csv, .xlsx, .parquet, .spacy, .html or .graphml.",
        ),
    ] = None,
    format: Annotated[OutputFormat | None, Option(help="Overrides the output's suffix.")] = None,
    input_format: Annotated[
        InputFormat | None, Option(help="Overrides the inputs' suffixes.")
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(metavar="GLOB", help="Read only a directory's matching files. Repeatable."),
    ] = None,
    sheets: Annotated[
        list[str] | None,
        Option("--sheet", metavar="NAME", help="Read only this sheet of a workbook. Repeatable."),
    ] = None,
    text_fields: Annotated[
        list[str] | None,
        Option(
            "--text-field",
            metavar="NAME",
            show_default="text",
            help="The field or column with the text. Repeat it to join several.",
        ),
    ] = None,
    id_field: Annotated[
        str | None,
        Option(metavar="NAME", show_default="id", help="The field or column with the ID."),
    ] = None,
    encoding: Encoding = "utf-8",
    model: Model = "en_deci",
    threshold: Threshold = None,
    kind: Annotated[Kind | None, Option(help="Keep only links of this kind.")] = None,
    processes: Annotated[
        int | None,
        Option(
            min=1,
            show_default="by input size, cores and memory",
            help="The number of worker processes. Each loads the pipeline.",
        ),
    ] = None,
    gpu_id: Gpu = -1,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    resume: Annotated[bool, Option("--resume", help="Continue an interrupted run.")] = False,
) -> None:
    """Find the causal links in some text. With no output file, print a table."""
    suffix = _get_output_suffix(output, format)
    if not paths and sys.stdin.isatty():
        raise DeciError("Pass a file or a directory, or pipe text to standard input.")
    if resume and not output:
        raise DeciError("--resume needs the --output of the run that was interrupted.")
    if scheduler and processes not in (None, 1):
        raise DeciError("Pass --scheduler or --processes, but not both.")
    paths = paths or [STDIN]
    reader = Reader(
        text_fields or ["text"], id_field, encoding, input_format, sheets or [], include or []
    )
    files, warnings = reader.find_files(paths)
    check_outputs(files, output)
    ProblemReporter().report(warnings)

    fingerprint = fetch_model_fingerprint(model, scheduler)
    job = Job(model, threshold, kind and kind.value, gpu_id, suffix == ".spacy", fingerprint)
    process_count = processes or (1 if gpu_id >= 0 else None)
    runner = partial(run_job, job, process_count=process_count, scheduler=scheduler)
    if output:
        settings = _collect_settings(paths, output, reader, job)
        counts = extract_to_file(
            reader.read(files), runner, suffix, output, settings=settings, resume=resume
        )
    else:
        counts = extract_to_stdout(reader.read(files), runner, suffix)
    _report_counts(counts, output)


def _get_output_suffix(output: Path | None, format: str | None) -> str:
    """Return the key in WRITERS that the options select."""
    suffix = f".{format}" if format else output.suffix.lower() if output else ".table"
    if suffix not in WRITERS:
        known = ", ".join(suffix for suffix in WRITERS if suffix != ".table")
        raise DeciError(f"Can't tell the format of {output}. End it in {known}, or pass --format.")
    if suffix in BINARY_SUFFIXES and not output and sys.stdout.isatty():
        raise DeciError(f"--format {format} is binary. Pass --output, or redirect standard output.")
    return suffix


def _collect_settings(paths: Iterable[Path], output: Path, reader: Reader, job: Job) -> Settings:
    """Return what --resume compares. Inputs are relative to the output, so both can be moved."""
    directory = output.resolve().parent
    return {
        "the inputs": [
            str(path) if path == STDIN else _make_relative(path, directory) for path in paths
        ],
        "--text-field": reader.text_fields,
        "--id-field": reader.id_field,
        "--encoding": reader.encoding,
        "--input-format": reader.input_format,
        "--sheet": reader.sheets,
        "--include": reader.include,
        "--threshold": job.threshold,
        "--kind": job.kind,
        "DocBin output": job.keeps_docs,
        "a --model with the fingerprint": job.fingerprint,
    }


def _make_relative(path: Path, directory: Path) -> str:
    path = path.resolve()
    return os.path.relpath(path, directory) if path.drive == directory.drive else str(path)


def _report_counts(counts: RunCounts, output: Path | None) -> None:
    """Print the totals, and exit with status 1 after any error or if no document was read."""
    lines = []
    if counts.error_count:
        lines.append(f"{format_count(counts.error_count, 'input')} could not be read")
    elif not counts.document_count:
        lines.append("The input has no records")
    if output and counts.document_count:
        lines.insert(0, f"Wrote {format_count(counts.document_count, 'document')} to {output}")
    elif output:
        lines.append(f"{output} was not written")
    for line in lines:
        print(neutralize_controls(line), file=sys.stderr)
    if counts.error_count or not counts.document_count:
        raise Exit(1)
