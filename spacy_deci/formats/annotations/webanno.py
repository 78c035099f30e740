"""WebAnno TSV 3, which INCEpTION exports: a row for each token, and columns for each layer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...util.errors import DeciError
from ..limits import MAX_TEXT_LENGTH
from ..problems import format_location
from ..streams import read_text
from .builder import GoldBuilder
from .context import ReaderContext, UnrecognizedFormatError, get_document_name
from .ignored import Ignored
from .labels import classify_attribute, classify_relation, combine_certainties
from .offsets import QuotedRange, convert_ranges, index_utf16_units, matches_quote
from .standoff import Mention, Relation, StandoffDocument, convert_standoff

FORMAT_LINE = "#FORMAT=WebAnno TSV 3"
LAYER_LINE = re.compile(r"#T_(SP|CH|RL)=(.*)")
TOKEN_LINE = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,9})-(\d{1,9})\t(.*)")
STACKED_VALUE = re.compile(r"(?:\\.|[^|\\])+")
SPAN_VALUE = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
SOURCE_VALUE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")
ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnrf])")
CONTROL_CHARACTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
BUILT_IN_PREFIXES = ("de.tudarmstadt.ukp.", "org.dkpro.")
"""Layers such as part of speech, lemma, named entity and dependency."""


class Layer(NamedTuple):
    """kind: "SP" for spans, "CH" for chains or "RL" for relations. column: Its first column."""

    kind: str
    name: str
    features: list[str]
    column: int

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


class TokenRow(NamedTuple):
    """A token or a part of one. range: In UTF-16 units. cells: The columns of the layers."""

    line: int
    id: str
    range: QuotedRange
    cells: list[str]

    def get_values(self, column: int) -> list[str]:
        """Return the values of the annotations that are stacked on this token."""
        return [] if self.cells[column] == "_" else STACKED_VALUE.findall(self.cells[column])


def read_webanno(path: Path, context: ReaderContext) -> Iterator[GoldBuilder]:
    """Read one document. A relation is on its target's row, and names its source token."""
    lines = re.split(r"\r\n?|\n", read_text(path, context.encoding))
    if not next(filter(None, map(str.strip, lines)), "").startswith(FORMAT_LINE):
        raise UnrecognizedFormatError(f"expected the first line to start with {FORMAT_LINE!r}")
    layers = _parse_layers(lines)
    text, rows = _parse_sentences(lines, sum(len(layer.features) for layer in layers))
    _check_tokens(text, rows)
    mentions: list[Mention] = []
    relations: list[Relation] = []
    ignored: list[Ignored] = []
    for layer in layers:
        if layer.kind == "SP":
            mentions += _parse_spans(layer, rows)
        elif layer.kind == "RL" and not layer.name.startswith(BUILT_IN_PREFIXES):
            relations += _parse_relations(layer, rows, context)
        ignored += _count_unused_columns(layer, rows, path)
    ranges = convert_ranges(text, [mention.range for mention in mentions], [index_utf16_units])
    mentions = [x._replace(range=range_) for x, range_ in zip(mentions, ranges, strict=True)]
    document = StandoffDocument(text, mentions, relations)
    builder = convert_standoff(document, context, format_location(path), get_document_name(path))
    builder.ignored += ignored
    yield builder


def _parse_layers(lines: Sequence[str]) -> list[Layer]:
    """Read the header. A layer without features has one column."""
    layers: list[Layer] = []
    for match in filter(None, map(LAYER_LINE.match, lines)):
        name, *features = match[2].strip().strip("|").split("|")
        column = layers[-1].column + len(layers[-1].features) if layers else 0
        layers.append(Layer(match[1], name, features or [""], column))
        if match[1] == "RL" and not (features and features[-1].startswith("BT_")):
            raise DeciError(f"the relation layer {name} lacks its last column, BT_<span layer>")
    return layers


def _parse_sentences(lines: Sequence[str], column_count: int) -> tuple[str, list[TokenRow]]:
    """Rebuild the text, with each sentence at its first token's offset. The file omits the white
    space between sentences, so one unit of it becomes a space, and more become line breaks."""
    parts: list[str] = []
    sentence_lines: list[str] = []
    rows, length = [], 0
    for number, line in enumerate(lines, start=1):
        if line.startswith("#Text="):
            sentence_lines.append(_unescape(line.removeprefix("#Text=").rstrip("\t")))
        elif match := TOKEN_LINE.match(line):
            quote, *cells = match[4].rstrip().split("\t")
            if len(cells) != column_count:
                raise DeciError(
                    f"line {number} has {len(cells)} annotation columns, but the header declares "
                    f"{column_count}"
                )
            range_ = QuotedRange(int(match[2]), int(match[3]), _unescape(quote))
            rows.append(TokenRow(number, match[1], range_, cells))
            if sentence_lines:
                if range_.start > 2 * MAX_TEXT_LENGTH:
                    raise DeciError(f"line {number} has an offset over {MAX_TEXT_LENGTH:,}")
                gap = max(range_.start - length, 0)
                parts.append((" " if gap == 1 else "\n" * gap) + "\n".join(sentence_lines))
                length += len(parts[-1].encode("utf-16-le")) // 2
                sentence_lines = []
        elif line.strip() and not line.startswith("#"):
            raise DeciError(f"line {number} is not a token row: {line[:40]!r}")
    return "".join(parts), rows


def _check_tokens(text: str, rows: Sequence[TokenRow]) -> None:
    ranges = convert_ranges(text, [row.range for row in rows], [index_utf16_units])
    for row, (start, end, quote) in zip(rows, ranges, strict=True):
        if not matches_quote(text[start:end], quote or ""):
            raise DeciError(
                f"line {row.line} has the token {quote!r}, but the #Text at its offsets is "
                f"{text[start:end]!r}"
            )


def _parse_spans(layer: Layer, rows: Sequence[TokenRow]) -> list[Mention]:
    """A span's key is its layer with its number, which its tokens share, or else its token's ID."""
    mentions: dict[str, Mention] = {}
    is_custom = not layer.name.startswith(BUILT_IN_PREFIXES)
    columns = range(layer.column, layer.column + _count_plain_features(layer))
    for row in rows:
        for index, value in enumerate(row.get_values(layer.column)):
            key = _format_span_key(layer.name, row.id, _parse_span_value(value)[1])
            if key not in mentions:
                cells = (row.get_values(column)[index : index + 1] for column in columns)
                values = (_parse_span_value(value)[0] for cell in cells for value in cell)
                label = next(filter(None, values), "") if is_custom else ""
                label = label or layer.short_name
                mentions[key] = Mention(key, row.range, label, row.line, is_custom)
            else:
                range_ = QuotedRange(mentions[key].range.start, row.range.end)
                mentions[key] = mentions[key]._replace(range=range_)
    return list(mentions.values())


def _parse_relations(
    layer: Layer, rows: Sequence[TokenRow], context: ReaderContext
) -> Iterator[Relation]:
    """The label is the first feature value that has a meaning, or else the first value, or else
    the layer's name."""
    *features, base = layer.features
    for row in rows:
        for index, value in enumerate(row.get_values(layer.column + len(features))):
            if not (source := SOURCE_VALUE.fullmatch(value)):
                raise DeciError(f"line {row.line} has the invalid relation source {value!r}")
            ends = [
                _format_span_key(base.removeprefix("BT_"), token_id, number)
                for token_id, number in ((source[1], source[2]), (row.id, source[3]))
            ]
            values = {
                feature: _parse_span_value(cell)[0]
                for column, feature in enumerate(features, start=layer.column)
                for cell in row.get_values(column)[index : index + 1]
            }
            certainties = {x: classify_attribute(x, value) for x, value in values.items() if value}
            labels = [values[x] for x, certainty in certainties.items() if certainty is None]
            labels = [x for x in labels if x not in ("true", "false")] or [layer.short_name]
            label = max(labels, key=lambda x: bool(classify_relation(x, context.cause_labels)))
            yield Relation(
                ends, label, row.line, certainty=combine_certainties(certainties.values())
            )


def _count_unused_columns(layer: Layer, rows: Sequence[TokenRow], path: Path) -> Iterator[Ignored]:
    """Count the values of chain layers, built-in relation layers and slot features."""
    is_built_in_relation = layer.kind == "RL" and layer.name.startswith(BUILT_IN_PREFIXES)
    for column, feature in enumerate(layer.features, start=layer.column):
        is_slot = feature.startswith("ROLE_")
        if is_slot or (column == layer.column and (layer.kind == "CH" or is_built_in_relation)):
            noun = f"{layer.short_name!r} {'slot value' if is_slot else 'annotation'}"
            for row in rows:
                if values := row.get_values(column):
                    yield Ignored(format_location(path, row.line), noun, total=len(values))


def _count_plain_features(layer: Layer) -> int:
    """Return the number of features before the first slot feature."""
    slots = (i for i, feature in enumerate(layer.features) if feature.startswith("ROLE_"))
    return next(slots, len(layer.features))


def _format_span_key(layer_name: str, token_id: str, number: str | None) -> str:
    return f"{layer_name} at {token_id}" if number in (None, "0") else f"{layer_name}[{number}]"


def _parse_span_value(value: str) -> tuple[str, str | None]:
    """Split "Event[3]" into its label and number. The label "*" stands for none."""
    match = SPAN_VALUE.fullmatch(value)
    label, number = match.groups() if match else (value, None)
    return "" if label == "*" else _unescape(label), number


def _unescape(text: str) -> str:
    return ESCAPE.sub(lambda match: CONTROL_CHARACTERS.get(match[1], match[1]), text)
