"""`Result`: the serialized output of the pipeline for one document."""

from typing import NamedTuple

from .problems import Problem


class Result(NamedTuple):
    """record: The Record as JSON.
    doc: A DocBin with the one Doc, in Base64, if the output format needs it.
    problem: An error or warning, in which case the other fields are None.
    """

    record: str | None = None
    doc: str | None = None
    problem: Problem | None = None
