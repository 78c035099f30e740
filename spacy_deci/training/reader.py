"""The `spacy_deci.ParsedCorpus.v1` reader: Examples whose predicted Docs are already parsed."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..components.cleanup import remove_working_data
from ..components.head import Head
from ..components.word_encoder import WordEncoder
from ..formats.docbins import read_docs, write_docs
from ..util.digests import compute_digest, compute_source_digest
from ..util.errors import DeciError

SOURCES = ("util", "doc", "models", "features", "components")
"""The layers from `components` down, which determine the output of the frozen stages."""


def create_reader(
    path: Path | None, cache: Path | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Read a DocBin of gold Docs, or a directory of them.

    cache: A directory in which to keep the parses between runs.
    """
    if path is None:
        raise DeciError("The config names no corpus. Pass --paths.train and --paths.dev.")
    return partial(read_examples, Path(path), cache and Path(cache))


def list_docbins(path: Path) -> list[Path]:
    return sorted(path.glob("*.spacy")) if path.is_dir() else [path]


def read_examples(path: Path, cache: Path | None, nlp: Language) -> Iterator[Example]:
    """Yield an Example for each gold Doc at `path`, with the parses cached in `cache`."""
    fingerprint = cache and _fingerprint_stages(nlp)
    for file in list_docbins(path):
        references = read_docs(file, nlp.vocab)
        texts = [reference.text for reference in references]
        cached = cache and cache / f"{compute_digest([texts, fingerprint])}.spacy"
        if cached and cached.exists():
            docs = read_docs(cached, nlp.vocab)
        else:
            parsed = parse_texts(nlp, texts)
            docs = list(tqdm(parsed, f"Parsing {file.name}", len(texts), delay=10, mininterval=5))
            if cached:
                write_docs(docs, cached)
        yield from map(Example, docs, references, strict=True)


def parse_texts(nlp: Language, texts: Iterable[str]) -> Iterator[Doc]:
    """Run every stage but the encoder and its heads."""
    docs: Iterable[Doc] = map(nlp.make_doc, texts)
    for stage in _get_frozen_stages(nlp).values():
        docs = stage.pipe(docs, batch_size=64) if hasattr(stage, "pipe") else map(stage, docs)
    return map(remove_working_data, docs)


def _get_frozen_stages(nlp: Language) -> dict[str, Callable[[Doc], Doc]]:
    """Return the stages other than the encoder and its heads, by name.

    Disabled stages are included, since spaCy disables the frozen ones during initialization.
    """
    return {
        name: stage for name, stage in nlp.components if not isinstance(stage, Head | WordEncoder)
    }


def _fingerprint_stages(nlp: Language) -> str:
    settings: list[object] = [compute_source_digest(SOURCES), nlp.config["nlp"]["tokenizer"]]
    for name, stage in _get_frozen_stages(nlp).items():
        settings.append(nlp.get_pipe_config(name))
        if isinstance(stage, TrainablePipe):
            settings.append(compute_digest(stage.model.to_bytes()))
    return compute_digest(settings)
