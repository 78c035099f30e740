"""Label Studio's JSON export: one task for each document, with regions and relations."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field

from ...util.errors import DeciError
from .builder import GoldBuilder
from .context import ReaderContext
from .labels import UNLABELLED, classify_attribute, combine_certainties
from .offsets import (
    QuotedRange,
    convert_ranges,
    count_aligned,
    index_code_points,
    index_utf16_units,
    index_with_unix_line_ends,
)
from .standoff import Mention, Relation, StandoffDocument, convert_standoff
from .validation import parse_model

FORMAT_NAME = "Label Studio"
OFFSET_UNITS = (index_code_points, index_utf16_units, index_with_unix_line_ends)


class RegionValue(BaseModel):
    start: int
    end: int
    text: str | None = None
    labels: list[str] = []

    def get_range(self) -> QuotedRange:
        """The editor writes a line break in the quoted text as a backslash and "n"."""
        quote = self.text
        if quote is not None and len(quote) != self.end - self.start:
            quote = quote.replace("\\n", "\n")
        return QuotedRange(self.start, self.end, quote)


class Region(BaseModel):
    id: str | int | None = None
    to_name: str = "text"
    value: RegionValue


class RegionRelation(BaseModel):
    """direction: "right" points from `from_id` to `to_id`, and "left" the other way."""

    from_id: str | int
    to_id: str | int
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[str] | None = None


class Annotation(BaseModel):
    result: list[dict[str, Any]] = []
    was_cancelled: bool | None = False
    skipped: bool | None = False
    ground_truth: bool | None = False
    updated_at: str | float | None = None


class Task(BaseModel):
    data: dict[str, Any]
    annotations: list[Annotation] = Field(
        default=[], validation_alias=AliasChoices("annotations", "completions")
    )
    predictions: list[Any] | None = None


def read_label_studio(
    data: dict[str, Any], context: ReaderContext, location: str, name: str
) -> GoldBuilder:
    """Read a task's ground-truth annotation, or else its latest. One without any is unreviewed."""
    task = parse_model(Task, data, FORMAT_NAME)
    submitted = [x for x in task.annotations if not (x.was_cancelled or x.skipped)]
    submitted.sort(key=lambda x: (bool(x.ground_truth), str(x.updated_at or "")))
    results = submitted[-1].result if submitted else []
    types = [str(result.get("type")) for result in results]
    if "hypertextlabels" in types or "paragraphlabels" in types:
        raise DeciError("only regions of a <Text> tag can be read, not <HyperText> or <Paragraphs>")
    regions = [parse_model(Region, x, FORMAT_NAME) for x in results if x.get("type") == "labels"]
    text = _select_text(task.data, regions)
    ranges = convert_ranges(text, [region.value.get_range() for region in regions], OFFSET_UNITS)
    mentions = [
        Mention(range_ if region.id is None else region.id, range_, "+".join(region.value.labels))
        for region, range_ in zip(regions, ranges, strict=True)
    ]
    relations = [
        relation
        for result in results
        if result.get("type") == "relation"
        for relation in _convert_relation(parse_model(RegionRelation, result, FORMAT_NAME))
    ]
    distinct = list({mention.key: mention for mention in mentions}.values())
    document = StandoffDocument(text, distinct, relations)
    builder = convert_standoff(document, context, location, name)
    builder.is_confirmed = bool(submitted)
    if not submitted:
        builder.mark_unreviewed()
    for type_ in types:
        if type_ not in ("labels", "relation"):
            builder.count_ignored(f"{type_!r} result")
    reason = "a task's ground truth, or else its latest annotation, is used"
    builder.count_ignored("further annotation", reason, total=len(submitted[1:]))
    builder.count_ignored("cancelled annotation", total=len(task.annotations) - len(submitted))
    builder.count_ignored("prediction", total=len(task.predictions or ()))
    return builder


def _select_text(data: dict[str, Any], regions: Sequence[Region]) -> str:
    """Return the field that was annotated. The export does not name it, so prefer the one that the
    quoted regions match, then one named like the <Text> tag, and then the longest."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if not texts:
        raise DeciError(f"this task's data has no text, only the fields {list(data)}")
    ranges = [region.value.get_range() for region in regions if region.value.text is not None]
    tag_name = regions[0].to_name if regions else "text"

    def rank_field(key: str) -> tuple[int, bool, bool, int]:
        matches = count_aligned(texts[key], convert_ranges(texts[key], ranges, OFFSET_UNITS))
        return matches, key == tag_name, key.lower() == "text", len(texts[key])

    return texts[max(texts, key=rank_field)]


def _convert_relation(relation: RegionRelation) -> Iterator[Relation]:
    """Yield one relation for each label. A label such as Negation qualifies the others."""
    ends = (relation.from_id, relation.to_id)
    certainties = {label: classify_attribute(label) for label in relation.labels or ()}
    labels = [label for label, certainty in certainties.items() if certainty is None]
    for label in labels or [UNLABELLED]:
        yield Relation(
            ends[::-1] if relation.direction == "left" else ends,
            label,
            certainty=combine_certainties(certainties.values()),
            is_directed=relation.direction != "bi",
        )
