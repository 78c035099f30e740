"""The options that several commands share, and how they all report problems."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from typer import Argument, Exit, Option
from typer.core import TyperCommand, TyperOption

from ..formats.problems import Problem
from ..util.terminal import print_message


class Origin(StrEnum):
    gold = "gold"
    predicted = "predicted"


OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}
"""The context settings of a command that takes config overrides."""

Model = Annotated[str, Option(help="An installed pipeline, or a directory that contains one.")]
Threshold = Annotated[float | None, Option(min=0, max=1, help="The lowest score of a link.")]
Encoding = Annotated[str, Option(help="The encoding of the input, such as cp1252 or utf-16.")]
Gpu = Annotated[int, Option("--gpu-id", "--gpu", help="The GPU to use, or -1.")]
Labelled = Annotated[
    list[Path],
    Argument(
        help="Files or directories: our JSONL, DocBin, brat, Label Studio, doccano, Prodigy, "
        "WebAnno TSV, Causal News Corpus CSV, CAT XML, TimeML, MECI, MAVEN-ERE."
    ),
]
CauseLabels = Annotated[
    list[str] | None,
    Option("--cause-label", help="Another label of relations from cause to effect."),
]


class StrictCommand(TyperCommand):
    """A command that rejects a repeated single-valued option, of which Typer keeps the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, parameters = self.make_parser(ctx).parse_args(list(args))
        for option, count in Counter(parameters).items():
            if (
                count > 1
                and isinstance(option, TyperOption)
                and not option.is_flag
                and not option.multiple
            ):
                ctx.fail(f"{option.opts[0]} takes one value, but was given {count} times.")
        return super().parse_args(ctx, args)


class ProblemReporter:
    """Prints problems as they arrive, and counts the errors among them."""

    def __init__(self) -> None:
        self.error_count = 0

    def filter[T](self, items: Iterable[T | Problem]) -> Iterator[T]:
        """Print the problems among `items`, and yield the rest."""
        for item in items:
            if isinstance(item, Problem):
                self.error_count += item.is_error
                print_message(item.severity, item)
            else:
                yield item

    def report(self, problems: Iterable[Problem]) -> Self:
        list(self.filter(problems))
        return self

    def exit_on_error(self) -> None:
        if self.error_count:
            raise Exit(1)
