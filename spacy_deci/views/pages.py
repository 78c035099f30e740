"""The HTML pages. Each is one file that needs no network, and all share the same scripts.

The functions yield a page in parts, so that only one chunk of documents is in memory at a time.
"""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import starmap

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..analysis.summary_data import Summary
from ..formats.records import Record
from .page_data import Block, PageDocument, Verdict, encode_block, generate_document_blocks
from .summary_block import FieldIndex, build_summary_block, format_title


def generate_report_page(records: Iterable[Record]) -> Iterator[str]:
    """Yield a page that lists `records`, and shows and reviews the links of each."""
    blocks = generate_document_blocks("report", map(PageDocument, records))
    return _generate_page("Causal links", blocks)


def generate_collection_page(
    summary: Summary, records: Iterable[Record], top: int
) -> Iterator[str]:
    """Yield the report page, with charts of `summary` that start with `top` rows each.

    `records` are the documents that were summarized, in the same order.
    """

    def generate_blocks() -> Iterator[Block]:
        field_index = FieldIndex()
        documents = map(PageDocument, field_index.collect_values(records))
        yield from generate_document_blocks("collection", documents)
        yield encode_block("summary", build_summary_block(summary, field_index, top))

    return _generate_page(format_title(summary), generate_blocks())


def generate_errors_page(documents: Iterable[tuple[Record, Sequence[Verdict]]]) -> Iterator[str]:
    """Yield a page that marks each causal link of each record with the verdict at its index."""
    blocks = generate_document_blocks("errors", starmap(PageDocument, documents))
    return _generate_page("Errors", blocks)


def _generate_page(title: str, blocks: Iterable[Block]) -> Iterator[str]:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    template = environment.get_template("page.html")
    return template.generate(title=title, blocks=blocks, import_map=_build_import_map())


@cache
def _build_import_map() -> dict[str, dict[str, str]]:
    """Map "deci/NAME.js" to a data URL of that module, so that modules work in a single file."""
    imports = {}
    for script in sorted(files(__package__).joinpath("templates/scripts").iterdir(), key=str):
        source = script.read_bytes() + f"//# sourceURL=deci/{script.name}".encode()
        imports[f"deci/{script.name}"] = f"data:text/javascript;base64,{b64encode(source).decode()}"
    return {"imports": imports}
