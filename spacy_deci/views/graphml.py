"""Writing the linked events of all documents as one GraphML graph."""

from collections.abc import Iterable
from typing import Any, BinaryIO

lazy import networkx

from ..analysis.graph import build_fact_graph
from ..formats.records import Record
from ..util.text import sanitize_text
from .link_table import escape_field_name

NUMERIC_ATTRIBUTES = ("start", "end", "score")
RESERVED_ATTRIBUTES = ("id", "label", "text", "document", *NUMERIC_ATTRIBUTES)


def write_graphml(records: Iterable[Record], file: BinaryIO) -> None:
    """Write a node for each linked event, with its document's fields, and an edge per fact."""
    collection = networkx.DiGraph()
    for index, record in enumerate(records):
        graph = build_fact_graph(record)
        fields = {
            escape_field_name(sanitize_text(name), RESERVED_ATTRIBUTES): value
            for name, value in record.meta.items()
        }
        for node, data in graph.nodes(data=True):
            del data["mentions"]
            if graph.degree(node):
                attributes = _format_attributes({**data, "document": record.id, **fields})
                collection.add_nodes_from([(f"{index}:{node}", attributes)])
        for cause, effect, data in graph.edges(data=True):
            collection.add_edge(f"{index}:{cause}", f"{index}:{effect}", **_format_attributes(data))
    networkx.write_graphml_xml(collection, file)


def _format_attributes(data: dict[str, Any]) -> dict[str, Any]:
    return {k: v if k in NUMERIC_ATTRIBUTES else sanitize_text(v) for k, v in data.items()}
