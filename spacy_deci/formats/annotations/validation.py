"""Validating a JSON object against a tool's export schema."""

from pydantic import BaseModel, ValidationError

from ...util.errors import DeciError


def parse_model[M: BaseModel](model: type[M], data: object, format_name: str) -> M:
    """Return `data` as a `model`, or raise a DeciError that names the first invalid field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise DeciError(f"invalid {format_name} data at {field}: {first['msg']}") from None
