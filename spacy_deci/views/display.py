"""`render`: the report page of one or more Docs, as a string that Jupyter can display."""

import html
from collections.abc import Iterable

from spacy.tokens import Doc

from ..formats.describe import to_record
from .pages import generate_report_page

FRAME_ATTRIBUTES = (
    'title="Causal links" sandbox="allow-scripts allow-forms allow-downloads" '
    'style="width: 100%; height: 720px; border: 0"'
)


class HtmlDocument(str):
    """A complete HTML document, which Jupyter displays in a sandboxed frame."""

    def _repr_html_(self) -> str:
        return f'<iframe {FRAME_ATTRIBUTES} srcdoc="{html.escape(self)}"></iframe>'


def render(docs: Doc | Iterable[Doc]) -> HtmlDocument:
    """Return the report page of `docs`, as a complete HTML document that works offline."""
    docs = [docs] if isinstance(docs, Doc) else docs
    return HtmlDocument("".join(generate_report_page(map(to_record, docs))))
