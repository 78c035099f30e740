"""The `spacy_deci.Corpus.v1` reader, whose Examples include the frozen components' annotations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from spacy_deci.formats.docbins import read_docs
from spacy_deci.training.corpora.excerpt import extract_annotated_excerpt
from spacy_deci.training.evaluation.examples import Given, make_example
from spacy_deci.util.digests import compute_digest
from spacy_deci.util.errors import DeciError

from .cache import FrozenStages
from .examples import make_examples

EXAMPLE_CACHE: WeakKeyDictionary[Language, dict[object, list[Example]]] = WeakKeyDictionary()


def create_reader(
    path: Path | None,
    cache: Path | None = None,
    given: Sequence[Given] = ("text", "events", "chains"),
    scheme: str | None = None,
    annotated_only: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """Return a reader for the DocBin of gold Docs at `path`.

    cache: The directory for the frozen components' annotations.
    given: A Doc with causal links yields one Example for each of these settings that it has gold
        data for, so that `event_causality` trains on both predicted and gold inputs.
    scheme: If set, Docs of other schemes are skipped.
    annotated_only: Whether to reduce each Doc to its annotated stretches.
    """
    if path is None:
        raise DeciError("The corpus path is not set. Pass --paths.train and --paths.dev.")
    return partial(_read_examples, Path(path), cache and Path(cache), given, scheme, annotated_only)


def filter_by_scheme(docs: Iterable[Doc], scheme: str | None) -> list[Doc]:
    return [doc for doc in docs if scheme is None or doc._.annotated.scheme == scheme]


def _read_examples(
    path: Path,
    cache: Path | None,
    given: Sequence[Given],
    scheme: str | None,
    annotated_only: bool,
    nlp: Language,
) -> Iterator[Example]:
    """Return the Examples, memoized because spaCy reads a corpus once for each component."""
    frozen_stages = FrozenStages(nlp, cache)
    examples = _generate_examples(path, given, scheme, annotated_only, frozen_stages)
    if frozen_stages.cache_directory is None or not path.is_file():
        return examples
    key = (
        compute_digest(path.read_bytes()),
        frozen_stages.cache_directory,
        tuple(given),
        scheme,
        annotated_only,
    )
    cached = EXAMPLE_CACHE.setdefault(nlp, {})
    if key not in cached:
        cached[key] = list(examples)
    return iter(cached[key])


def _generate_examples(
    path: Path,
    given: Sequence[Given],
    scheme: str | None,
    annotated_only: bool,
    frozen_stages: FrozenStages,
) -> Iterator[Example]:
    nlp = frozen_stages.nlp
    references = filter_by_scheme(read_docs(path, nlp.vocab), scheme)
    if scheme and not references:
        raise DeciError(f"{path} has no Doc of the scheme {scheme!r}. Set the reader's `scheme`.")
    for reference in tqdm(
        references, f"Annotating {path.name}", unit="doc", delay=10, mininterval=5
    ):
        if "events" not in reference.spans:
            raise DeciError(f'{path} has a Doc without spans["events"]: {reference.text[:40]!r}')
        reference = extract_annotated_excerpt(reference) if annotated_only else reference
        doc = frozen_stages.annotate(reference)
        if reference._.causal_links is None:
            yield make_example(doc, reference, "chains")
        else:
            yield from make_examples(nlp, doc, reference, given).values()
