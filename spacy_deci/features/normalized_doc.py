"""A temporary Doc of normalised words, and the transfer of its annotations to the user's Doc."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from .words import Words

SYNTAX_ATTRIBUTES: list[Any] = ["HEAD", "DEP", "TAG", "POS", "MORPH", "LEMMA"]

SpanMap = Callable[[Span], Span | None]


def is_normalized(doc: Doc, words: Words) -> bool:
    """Return whether the Doc's tokens are its words already."""
    return len(doc) == len(words.texts) and words.texts == [token.text for token in doc]


def build_normalized_doc(doc: Doc, words: Words) -> Doc:
    """Return a Doc of `words`, with the sentence starts, syntax and Spans that `doc` has."""
    normalized = Doc(doc.vocab, words=words.texts, spaces=words.spaces)
    if not words.texts:
        return normalized
    for word, index in zip(normalized, words.token_indices.tolist(), strict=True):
        token = doc[index]
        if token.norm != token.lex.norm:
            word.norm_ = token.norm_  # set by the tokenizer, as for "n't"
    if doc.has_annotation("DEP"):
        copy_syntax(doc, normalized, words.token_indices, np.arange(len(normalized)))
    elif doc.has_annotation("SENT_START"):
        normalized.from_array(["SENT_START"], doc.to_array("SENT_START")[words.token_indices])

    def move_span(span: Span) -> Span | None:
        indices = words.find_range(span.start, span.end)
        return _copy_span(span, normalized, indices.start, indices.stop) if indices else None

    _copy_mentions(doc, normalized, move_span)
    return normalized


def restore_annotations(normalized: Doc, doc: Doc, token_indices: np.ndarray) -> None:
    """Copy what the pipeline added to `normalized` onto `doc`. Word i is `doc[token_indices[i]]`.

    A token that normalisation removed is tagged as white space and attached to a neighbour.
    """
    tokens = token_indices.tolist()

    def move_span(span: Span) -> Span:
        return _copy_span(span, doc, tokens[span.start], tokens[span.end - 1] + 1)

    if len(doc):
        copy_syntax(normalized, doc, np.arange(len(normalized)), token_indices)
    _copy_mentions(normalized, doc, move_span)
    if (senses := normalized._.word_senses) is not None:
        by_token = dict(zip(tokens, senses, strict=True))
        doc._.word_senses = [by_token.get(index) for index in range(len(doc))]
    if (links := normalized._.causal_links) is not None:
        doc._.causal_links = [link.map_spans(move_span) for link in links]
    _copy_user_data(normalized, doc, tokens)


def copy_syntax(
    source: Doc, target: Doc, source_indices: np.ndarray, target_indices: np.ndarray
) -> None:
    """Copy the tags, lemmas and parse of some tokens. Both index arrays are sorted."""
    filler = Doc(
        target.vocab, [" "], tags=["_SP"], pos=["SPACE"], deps=["dep"], lemmas=[" "], heads=[0]
    )
    rows = np.repeat(filler.to_array(SYNTAX_ATTRIBUTES).view(np.int64), len(target), axis=0)
    rows[:, SYNTAX_ATTRIBUTES.index("LEMMA")] = target.to_array("ORTH").view(np.int64)
    if len(target_indices):
        indices = np.arange(len(target))
        rows[:, 0] = target_indices[(target_indices.searchsorted(indices) - 1).clip(0)] - indices
        copied = source.to_array(SYNTAX_ATTRIBUTES).view(np.int64)[source_indices]
        heads = source_indices.searchsorted(source_indices + copied[:, 0])
        copied[:, 0] = target_indices[heads.clip(max=len(heads) - 1)] - target_indices
        rows[target_indices] = copied
    names = SYNTAX_ATTRIBUTES
    is_set = [not len(source) or source.has_annotation("DEP" if n == "HEAD" else n) for n in names]
    if any(is_set):
        names = [name for name, keep in zip(names, is_set, strict=True) if keep]
        target.from_array(names, np.ascontiguousarray(rows[:, is_set]).view(np.uint64))  # type: ignore[arg-type]


def _copy_span(span: Span, doc: Doc, start: int, end: int) -> Span:
    return Span(doc, start, end, span.label, kb_id=span.kb_id, span_id=span.id)


def _copy_mentions(source: Doc, target: Doc, move_span: SpanMap) -> None:
    """Copy entities, span groups, chains and temporal links. The target keeps those that it has."""

    def move_spans(spans: Any) -> list[Span]:
        return [moved for moved in map(move_span, spans) if moved is not None]

    if source.has_annotation("ENT_IOB") and len(source) and len(target):
        is_complete = source.has_annotation("ENT_IOB", require_complete=True)
        target.set_ents(move_spans(source.ents), default="outside" if is_complete else "missing")
    for name, spans in source.spans.items():
        if name not in target.spans or len(spans) > len(target.spans[name]):
            target.spans[name] = move_spans(spans)
    for name in ("event_chains", "entity_chains"):
        if (chains := source._.get(name)) is not None and target._.get(name) is None:
            target._.set(name, list(map(move_spans, chains)))
    if (links := source._.temporal_links) is not None and target._.temporal_links is None:
        moved_links = ((link, move_spans(link.ends)) for link in links)
        target._.temporal_links = [
            replace(link, before=ends[0], after=ends[1])
            for link, ends in moved_links
            if len(ends) == 2
        ]


def _copy_user_data(normalized: Doc, doc: Doc, tokens: list[int]) -> None:
    """Copy other components' extension values, whose keys hold character offsets."""
    doc.cats.update(normalized.cats)
    user_data: dict[Any, Any] = normalized.user_data
    for key, value in user_data.items():
        if not isinstance(key, tuple) or key[2:] == (None, None):
            doc.user_data[key] = value
        elif not key[1].startswith("deci_"):
            _, name, start, end, *span_ids = key
            span: Any = normalized.char_span(start, end or start + 1, alignment_mode="expand")
            moved = doc[tokens[span.start] : tokens[span.end - 1] + 1]
            doc.user_data["._.", name, moved.start_char, end and moved.end_char, *span_ids] = value  # type: ignore[index]
