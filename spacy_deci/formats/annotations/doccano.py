"""doccano's JSONL export of a sequence-labelling project with relations."""

from typing import Any

from pydantic import BaseModel, Field

from .builder import GoldBuilder
from .context import ReaderContext
from .offsets import (
    QuotedRange,
    convert_ranges,
    index_code_points,
    index_graphemes,
    index_utf16_units,
)
from .standoff import Mention, Relation, StandoffDocument, convert_standoff
from .validation import parse_model

OFFSET_UNITS = (index_utf16_units, index_graphemes, index_code_points)
"""The editor counts UTF-16 units, or graphemes if the project says so. Imported spans keep the
offsets that they came with. The export does not say which."""


class Entity(BaseModel):
    id: int | str
    label: str
    start_offset: int
    end_offset: int


class EntityRelation(BaseModel):
    from_id: int | str
    to_id: int | str
    type: str


class Example(BaseModel):
    text: str
    entities: list[Entity]
    relations: list[EntityRelation] = []
    comments: list[Any] = Field(default=[], alias="Comments")


def read_doccano(
    data: dict[str, Any], context: ReaderContext, location: str, name: str
) -> GoldBuilder:
    """Read one example. The export omits whether it was confirmed, so one without any span is
    unreviewed."""
    example = parse_model(Example, data, "doccano")
    ranges = [QuotedRange(entity.start_offset, entity.end_offset) for entity in example.entities]
    converted = convert_ranges(example.text, ranges, OFFSET_UNITS)
    mentions = [
        Mention(entity.id, range_, entity.label)
        for entity, range_ in zip(example.entities, converted, strict=True)
    ]
    relations = [Relation((x.from_id, x.to_id), x.type) for x in example.relations]
    document = StandoffDocument(example.text, mentions, relations)
    builder = convert_standoff(document, context, location, name)
    if not mentions:
        builder.mark_unreviewed()
    builder.count_ignored("comment", total=len(example.comments))
    return builder
