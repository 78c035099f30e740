"""The `deci` command. Subcommands import lazily, so that `deci --help` does not load spaCy."""

import io
import sys
from collections.abc import Callable

import typer

from ..util.errors import DeciError
from ..util.terminal import format_message
from . import workflow
from .compare import compare
from .conjoined import conjoined
from .convert import convert
from .crossval import crossval
from .evaluate import evaluate
from .extract import extract
from .install import install
from .options import OVERRIDES, StrictCommand
from .summary import summary
from .table import table
from .train import train
from .why import why

app = typer.Typer(
    help="Find which event caused which in English text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
PANELS: dict[str, list[Callable[..., None]]] = {
    "Use": [install, extract, why, summary],
    "Your own annotations": [convert, evaluate, train],
    "Research": [crossval, compare, table, conjoined],
}
for panel, commands in PANELS.items():
    for command in commands:
        settings = OVERRIDES if command is crossval else {}
        app.command(cls=StrictCommand, rich_help_panel=panel, context_settings=settings)(command)
app.add_typer(workflow.app, name="workflow", rich_help_panel="Research")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="deci")
    except (DeciError, OSError) as error:
        sys.exit(format_message("error", error))
