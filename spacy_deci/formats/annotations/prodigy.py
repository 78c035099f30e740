"""Prodigy's `db-out` JSONL, from its `relations` interface."""

from typing import Any

from pydantic import BaseModel

from ...util.errors import DeciError
from .builder import GoldBuilder
from .context import ReaderContext
from .ignored import Ignored
from .labels import UNLABELLED
from .offsets import QuotedRange, matches_quote
from .standoff import Mention, Relation, StandoffDocument, convert_standoff
from .validation import parse_model


class TaskSpan(BaseModel):
    """A span or a token."""

    start: int
    end: int
    text: str | None = None
    label: str | None = None


class TaskRelation(BaseModel):
    """An arrow from the head to the child. `head` and `child` are token indices."""

    head: int | None = None
    child: int | None = None
    head_span: TaskSpan | None = None
    child_span: TaskSpan | None = None
    label: str | None = None


class Task(BaseModel):
    text: str
    tokens: list[TaskSpan] = []
    spans: list[TaskSpan] = []
    relations: list[TaskRelation] | None = None
    answer: str = "accept"


def read_prodigy(
    data: dict[str, Any], context: ReaderContext, location: str, name: str
) -> GoldBuilder | Ignored:
    """Read one accepted task. A relation can end at a token that is not among the spans."""
    task = parse_model(Task, data, "Prodigy")
    if task.answer.lower() != "accept":
        return Ignored(location, "task", f"the answer is {task.answer!r}")
    for token in task.tokens:
        if token.text and not matches_quote(task.text[token.start : token.end], token.text):
            raise DeciError(f"the token {token.text!r} is not at {token.start} to {token.end}")
    spans = {(span.start, span.end): span for span in task.spans}
    relations = []
    for relation in task.relations or ():
        head = relation.head_span or _find_span(task, relation.head)
        child = relation.child_span or _find_span(task, relation.child)
        ends = {(span.start, span.end): span for span in (head, child)}
        spans.update({key: span for key, span in ends.items() if key not in spans})
        keys = [(span.start, span.end) for span in (head, child)]
        relations.append(Relation(keys, relation.label or UNLABELLED))
    mentions = [
        Mention(key, QuotedRange(*key, span.text), span.label or "") for key, span in spans.items()
    ]
    document = StandoffDocument(task.text, mentions, relations)
    builder = convert_standoff(document, context, location, name)
    builder.is_confirmed = True
    if task.relations is None:  # from another interface, which does not show relations
        builder.has_causes = builder.has_order = builder.has_chains = False
    return builder


def _find_span(task: Task, token_index: int | None) -> TaskSpan:
    """Return the span that contains a token, or else the token."""
    if token_index is None or not 0 <= token_index < len(task.tokens):
        raise DeciError(f"a relation ends at token {token_index}, which is not in `tokens`")
    token = task.tokens[token_index]
    return next((span for span in task.spans if span.start <= token.start < span.end), token)
