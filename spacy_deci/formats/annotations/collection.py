"""Reading a collection of annotated files, in any mix of formats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc

from ...util.errors import DeciError
from ..discovery import find_files, get_suffix
from ..problems import Problem, format_location
from .brat import get_text_path, read_brat
from .builder import GoldBuilder
from .cnc import read_cnc
from .context import ReaderContext, UnrecognizedFormatError
from .docbin import read_docbin
from .ignored import Ignored, summarize_ignored
from .json_formats import read_json
from .meci import read_meci
from .webanno import read_webanno
from .xml_formats import read_xml

type Item = GoldBuilder | Doc | Ignored | Problem

READERS: dict[str, Callable[[Path, ReaderContext], Iterable[Item]]] = {
    ".jsonl": read_json,
    ".json": read_json,
    ".ann": read_brat,
    ".tsv": read_webanno,
    ".csv": read_cnc,
    ".xml": read_xml,
    ".tml": read_xml,
    ".tsvx": read_meci,
    ".spacy": read_docbin,
}


def list_inputs(paths: Sequence[Path]) -> list[Path]:
    """Return `paths` with the text of each .ann file among them, for the output guard."""
    return [*paths, *(get_text_path(path) for path in paths if get_suffix(path) == ".ann")]


def read_collection(
    paths: Sequence[Path], context: ReaderContext
) -> tuple[list[Doc], list[Problem]]:
    """Return the gold Docs in these files and directories, and the problems. Those include a count
    of everything that was not used."""
    files, warnings = find_files(paths, [*READERS, ".txt"])
    brat_texts = {get_text_path(file).resolve() for file in files if get_suffix(file) == ".ann"}
    named_files = set(paths)
    items = [
        item
        for file in files
        if file.resolve() not in brat_texts
        for item in _read_file(file, context, is_named=file in named_files)
    ]
    builders = [item for item in items if isinstance(item, GoldBuilder)]
    _infer_annotation_layers(builders)
    docs: list[Doc] = []
    problems, ignored = list(warnings), list[Ignored]()
    for item in items:
        if isinstance(item, GoldBuilder):
            docs.append(item.build_doc())
            problems += item.problems
            ignored += item.ignored
        elif isinstance(item, Doc):
            docs.append(item)
        elif isinstance(item, Problem):
            problems.append(item)
        else:
            ignored.append(item)
    return docs, [*problems, *summarize_ignored(ignored)]


def _read_file(path: Path, context: ReaderContext, *, is_named: bool) -> Iterator[Item]:
    """A file in an unknown format is an error if the user named it, and is otherwise counted."""
    suffix, location = get_suffix(path), format_location(path)
    try:
        if suffix == ".txt":
            raise UnrecognizedFormatError("expected a brat .ann file of the same name")
        if suffix not in READERS:
            raise UnrecognizedFormatError(f"expected a file that ends in {', '.join(READERS)}")
        yield from READERS[suffix](path, context)
    except UnrecognizedFormatError as error:
        if is_named:
            yield Problem(location, f"this holds no labels: {error}")
        else:
            yield Ignored(location, f"{suffix} file", str(error))
    except DeciError as error:
        yield Problem(location, str(error).removeprefix(f"Can't read {path}: "))


def _infer_annotation_layers(builders: Sequence[GoldBuilder]) -> None:
    """Decide between "no links" and "not annotated" where a format cannot express the difference.

    A document has no links of a kind if it was annotated and another document has such links.
    """
    for flag, links in (("has_causes", "causes"), ("has_order", "order"), ("has_chains", "chains")):
        is_used = any(getattr(builder, links) for builder in builders)
        for builder in builders:
            if getattr(builder, flag) is None:
                setattr(builder, flag, is_used and (builder.is_confirmed or bool(builder.events)))


def is_unreviewed(doc: Doc) -> bool:
    """Return whether the file says that nobody has annotated `doc` yet."""
    return doc.user_data.get("reviewed") is False


def require_labels(docs: Sequence[Doc]) -> None:
    """Raise a DeciError unless there are documents, and all have causal labels."""
    if not docs:
        raise DeciError("There are no annotated documents.")
    if unlabelled := [doc for doc in docs if doc._.causal_links is None]:
        raise DeciError(
            f"{len(unlabelled):,} of {len(docs):,} documents have no causal labels, such as "
            f"{unlabelled[0]._.annotated.name!r}. Leave them out, as `deci convert` does. "
            'In JSONL, "causal_links": [] says that a document has no links.'
        )
