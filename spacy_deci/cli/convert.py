from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option
lazy from spacy.tokens import Doc

from ..util.errors import DeciError
from ..util.output_guard import check_outputs
from ..util.terminal import print_message
from ..util.text import format_count
from .options import CauseLabels, Encoding, Labelled, ProblemReporter
lazy from ..formats.annotations.collection import is_unreviewed, list_inputs, read_collection
lazy from ..formats.annotations.context import ReaderContext
lazy from ..formats.annotations.splits import is_superseded, restrict_scope, split_docs
lazy from ..formats.docbins import write_docs

Pairs = StrEnum("Pairs", "all sentence")
Stretches = StrEnum("Stretches", "all events")


def convert(
    paths: Labelled,
    output: Annotated[
        Path, Option("--output", "-o", help="A directory for the splits, or one .spacy file.")
    ],
    dev: Annotated[float, Option(min=0, max=0.9, help="The share for dev.spacy.")] = 0.2,
    test: Annotated[float, Option(min=0, max=0.9, help="The share for test.spacy.")] = 0.0,
    seed: Annotated[int, Option(help="The random seed of the split.")] = 0,
    pairs: Annotated[
        Pairs, Option(help="The pairs that were judged: all, or those in one sentence.")
    ] = Pairs.all,
    stretches: Annotated[
        Stretches, Option(help="The text that was annotated: all, or the sentences with events.")
    ] = Stretches.all,
    cause_labels: CauseLabels = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Validate annotated files, and write them as DocBins that are split by document."""
    if dev + test >= 1:
        raise DeciError("--dev and --test leave nothing to train on.")
    is_split = output.suffix.lower() != ".spacy"
    if output.exists() and output.is_dir() != is_split:
        raise DeciError(f"--output is a .spacy file or a directory, but {output} is neither.")
    split_paths = {name: output / f"{name}.spacy" for name in ("train", "dev", "test")}
    check_outputs(list_inputs(paths), *(split_paths.values() if is_split else [output]))
    docs, problems = read_collection(paths, ReaderContext(encoding, tuple(cause_labels or ())))
    reporter = ProblemReporter().report(problems)
    docs = _select_labelled(docs)
    for doc in docs:
        restrict_scope(
            doc,
            sentence_pairs=pairs == Pairs.sentence,
            event_sentences=stretches == Stretches.events,
        )
    outputs, superseded = {output: docs}, []
    if is_split:
        splits = split_docs(docs, {"dev": dev, "test": test}, seed)
        outputs = {split_paths[name]: split for name, split in splits.items()}
        earlier = [path for path in split_paths.values() if path not in outputs and path.exists()]
        superseded = [path for path in earlier if is_superseded(path, docs)]
    for path, split in outputs.items():
        write_docs(split, path)
        print(f"{path}: {_format_sizes(split)}")
    for path in superseded:
        path.unlink()
        print(f"{path}: removed, since all its documents are in the new splits")
    reporter.exit_on_error()


def _select_labelled(docs: list[Doc]) -> list[Doc]:
    """Return the Docs that have causal labels, and report the rest."""
    unlabelled = [doc for doc in docs if doc._.causal_links is None]
    groups = {
        "that nobody reviewed": [doc for doc in unlabelled if is_unreviewed(doc)],
        "without causal labels": [doc for doc in unlabelled if not is_unreviewed(doc)],
    }
    for description, group in groups.items():
        if group:
            count, name = format_count(len(group), "document"), group[0]._.annotated.name
            print_message("note", f"left out {count} {description}, such as {name!r}")
    if len(unlabelled) == len(docs):
        raise DeciError(f"None of the {len(docs):,} documents that were read has causal labels.")
    return [doc for doc in docs if doc._.causal_links is not None]


def _format_sizes(docs: list[Doc]) -> str:
    sizes = {
        "document": len(docs),
        "event": sum(len(doc.spans["events"]) for doc in docs),
        "causal link": sum(len(doc._.causal_links) for doc in docs),
    }
    if nonfactual_count := sum(len(doc._.nonfactual_links or ()) for doc in docs):
        sizes["denied or hypothetical link"] = nonfactual_count
    return ", ".join(format_count(size, noun) for noun, size in sizes.items())
