"""Reading JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..util.errors import DeciError
from .fields import Row, find_key
from .limits import check_nesting, make_nesting_error
from .problems import Problem, format_location
from .streams import UTF16_AS_BYTES, check_decoded, open_text, read_lines, read_text

ARRAY_START = re.compile(r"\[\s*(?:\{|$)")


def parse_json(text: str) -> Any:
    """Parse JSON. Raise a DeciError if it is invalid or could not be written to an output."""
    return check_json_value(_decode_json(text))


def check_json_value[T](value: T) -> T:
    """Return `value`, or raise a DeciError if it cannot be serialized as JSON in UTF-8."""
    check_nesting(value)
    try:
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:
        raise DeciError("this holds half of a surrogate pair, which is not valid Unicode") from None
    except TypeError as error:
        raise DeciError(str(error)) from None
    return value


def read_json_lines(path: Path, encoding: str) -> Iterator[tuple[int, dict[str, Any] | Problem]]:
    """Yield the number and the object of each line that is not blank."""
    with open_text(path, encoding) as file:
        yield from _parse_lines(read_lines(file), path, encoding)


def read_jsonl_rows(path: Path, encoding: str) -> Iterator[Row | Problem]:
    return _make_rows(read_json_lines(path, encoding), path)


def read_json_rows(
    path: Path, encoding: str, text_fields: Sequence[str]
) -> Iterator[Row | Problem]:
    """Yield the records of a .json file: an array, one object, an object that wraps one array of
    objects, or JSON Lines."""
    text = read_text(path, encoding)
    if _is_json_lines(text):
        yield from _make_rows(_parse_lines(text.split("\n"), path, encoding), path)
        return
    if not text.strip():
        return
    records = _decode_json(text)
    if isinstance(records, dict):
        records, unused_keys = _unwrap_records(records, text_fields)
        if unused_keys:
            message = f"skipped the keys beside the array of records: {', '.join(unused_keys)}"
            yield Problem(format_location(path), message, "warning")
    if not isinstance(records, list):
        raise DeciError(f"expected an array of objects, but got {records!r:.20}")
    for number, record in enumerate(records, start=1):
        location = f"{format_location(path)}, record {number}"
        fields = {text_fields[0]: record} if isinstance(record, str) else record
        try:
            yield Row(location, _check_object(fields))
        except DeciError as error:
            yield Problem(location, str(error))


def _is_json_lines(text: str) -> bool:
    """Return whether the first line is a complete object and more text follows."""
    first_line, _, rest = text.lstrip().partition("\n")
    if not first_line.startswith("{") or not rest.strip():
        return False
    try:
        _decode_json(first_line)
    except DeciError:
        return False
    return True


def _unwrap_records(
    wrapper: dict[str, Any], text_fields: Sequence[str]
) -> tuple[list[Any], list[str]]:
    """Return the records in a top-level object, and the keys that are not part of them."""
    array_keys = [
        key
        for key, value in wrapper.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(array_keys) != 1 or any(find_key(wrapper, name) for name in text_fields):
        return [wrapper], []
    return wrapper[array_keys[0]], [repr(key) for key in wrapper if key not in array_keys]


def _make_rows(
    objects: Iterable[tuple[int, dict[str, Any] | Problem]], path: Path
) -> Iterator[Row | Problem]:
    for line, fields in objects:
        yield fields if isinstance(fields, Problem) else Row(format_location(path, line), fields)


def _parse_lines(
    lines: Iterable[str], path: Path, encoding: str
) -> Iterator[tuple[int, dict[str, Any] | Problem]]:
    for number, line in enumerate(lines, start=1):
        if line := line.lstrip("\ufeff").strip():  # concatenated files keep their byte-order marks
            if number == 1 and ARRAY_START.match(line):
                raise DeciError("this is a JSON array, not JSON Lines. Rename the file to .json")
            try:
                yield number, _parse_line(check_decoded(line, encoding))
            except DeciError as error:
                yield number, Problem(format_location(path, number), str(error))
                if number == 1 and UTF16_AS_BYTES.search(line):  # every line would fail
                    return


def _parse_line(line: str) -> dict[str, Any]:
    return _check_object(_decode_json(line, expected="one JSON object on each line"))


def _check_object(value: object) -> dict[str, Any]:
    check_json_value(value)
    if not isinstance(value, dict):
        raise DeciError(f"expected a JSON object, but got {value!r:.20}")
    return value


def _decode_json(text: str, expected: str = "valid JSON") -> Any:
    try:
        return json.loads(text, object_pairs_hook=_build_object)
    except RecursionError:
        raise make_nesting_error() from None
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise DeciError(f"expected {expected} ({error.msg}: {line}column {error.colno})") from None
    except ValueError as error:
        raise DeciError(f"expected {expected} ({error})") from None


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Reject a repeated key, whose earlier values `json` would drop."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"an object repeats the key {key!r}")
    return fields
