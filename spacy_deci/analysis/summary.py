"""`summarize`: the most frequent causes, effects and pairs in a collection, by document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from ..formats.fields import find_key
from ..formats.records import Record
from ..util.errors import DeciError
from .categories import assign_categories
from .category_files import OTHER, CategorySource, load_categories
from .concepts import Phrase
from .embedding import EmbeddingCache
from .event_graph import EventGraph
from .field_values import ValueLabels
from .grouping import name_phrases
from .inputs import DocOrRecord, iter_records
from .query import Query
from .rows import Label, build_tables
from .selection import Finding, Selection, collect_findings
from .summary_data import Coverage, Summary, Tables

CHUNK_SIZE = 256
"""The number of documents whose new words are embedded together."""


class _Document(NamedTuple):
    """What is kept of a record. `findings` is None if it does not mention what was asked."""

    group: str
    findings: list[Finding] | None


def summarize(
    docs_or_records: DocOrRecord | Iterable[DocOrRecord],
    effect: str | Iterable[str] | None = None,
    cause: str | Iterable[str] | None = None,
    by: str | None = None,
    categories: CategorySource | None = None,
    roots: bool = False,
) -> Summary:
    """Count the documents that have each kind of cause, effect and pair. The input is read once.

    effect, cause: Count only the links with such an end, matched by meaning.
    by: Also count separately for each value of this field, ignoring letter case.
    categories: A CSV file with the columns category and example, or a mapping of names to phrases.
    roots: Count the starts of the chains that lead to an effect, not its direct causes.
    """
    embeddings = EmbeddingCache()
    selection = Selection(Query(effect, embeddings), Query(cause, embeddings), roots)
    examples = {} if categories is None else load_categories(categories)
    documents = list(_read_documents(iter_records(docs_or_records), selection, by))
    labels = _label_phrases(documents, examples, embeddings)
    groups: dict[str, list[_Document]] = defaultdict(list)
    for document in documents if by is not None else ():
        groups[document.group].append(document)
    ranked_groups = sorted(groups.items(), key=lambda item: -len(item[1]))
    return Summary(
        **vars(_count_documents(documents, labels)),
        groups={value: _count_documents(members, labels) for value, members in ranked_groups},
        effect=selection.effect.texts,
        cause=selection.cause.texts,
        by=by,
        roots=roots,
    )


def _read_documents(
    records: Iterable[Record], selection: Selection, by: str | None
) -> Iterator[_Document]:
    """Yield what `selection` finds in each record. Raise if no record has the field `by`."""
    field_names: dict[str, None] = {}
    value_labels, document_count = ValueLabels(), 0
    for graphs in batched(map(EventGraph, records), CHUNK_SIZE, strict=False):
        selection.prefetch_embeddings(graphs)
        for graph in graphs:
            meta, chains = graph.record.meta, selection.select_chains(graph)
            field_names.update(dict.fromkeys(meta))
            key = None if by is None else find_key(meta, by)
            yield _Document(
                value_labels.get_label(None if key is None else meta[key]),
                None if chains is None else list(collect_findings(graph, chains, document_count)),
            )
            document_count += 1
    if by is not None and document_count and find_key(field_names, by) is None:
        known = ", ".join(map(repr, field_names)) or "none"
        raise DeciError(f"No document has the field {by!r}. Their fields are {known}.")


def _label_phrases(
    documents: Iterable[_Document], examples: dict[str, list[str]], embeddings: EmbeddingCache
) -> dict[Phrase, Label]:
    """Give each phrase its category, or else the name of its group."""
    counts: Counter[Phrase] = Counter()
    for document in documents:
        counts.update({end for finding in document.findings or () for end in finding[:2]})
    categories = assign_categories(list(counts), examples, embeddings) if examples else {}
    labels = {phrase: Label(name, name) for phrase, name in categories.items()}
    others = {phrase: count for phrase, count in counts.items() if phrase not in categories}
    for phrase, name in name_phrases(others, embeddings).items():
        labels[phrase] = Label(f"{OTHER}: {name}", OTHER) if examples else Label(name, None)
    return labels


def _count_documents(documents: Sequence[_Document], labels: dict[Phrase, Label]) -> Tables:
    mentioning = [document.findings for document in documents if document.findings is not None]
    coverage = Coverage(len(documents), len(mentioning), sum(map(bool, mentioning)))
    return build_tables([finding for part in mentioning for finding in part], labels, coverage)
