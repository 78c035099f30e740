"""Builders of input files in every format, and a function that reads them."""

import csv
import gzip
import html
import io
import json
import textwrap
import zipfile
from email.message import EmailMessage
from itertools import batched

import openpyxl
import pyarrow
import pyarrow.parquet

from spacy_deci.formats.documents import Document
from spacy_deci.formats.reader import Reader

WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="r1" Target="{target}" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{type}"/>'
    "</Relationships>"
)
CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="xml" ContentType="application/xml"/></Types>'
)


def read_sample(directory, name, content, **options):
    """Write a file and read it. Return its documents, and its problems as "severity: message"."""
    path = directory / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    items = list(Reader(**options).read([path]))
    problems = [f"{item.severity}: {item}" for item in items if not isinstance(item, Document)]
    documents = [item for item in items if isinstance(item, Document)]
    return documents, [problem.replace(f"{directory}/", "") for problem in problems]


def build_delimited(rows, delimiter=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, **options).writerows(rows)
    return stream.getvalue().encode()


def build_workbook(edit=None, **sheets):
    """edit: A function that is called with the openpyxl workbook before it is saved."""
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(workbook)
    workbook.save(file)
    return file.getvalue()


def build_parquet(columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file)
    return file.getvalue()


def build_run(text, properties=""):
    text_element = f'<w:t xml:space="preserve">{html.escape(text)}</w:t>'
    return f"<w:r><w:rPr>{properties}</w:rPr>{text_element}</w:r>"


def build_paragraph(text):
    return f"<w:p>{build_run(text)}</w:p>"


def build_word(body, footnotes=""):
    """Return a .docx with the WordprocessingML `body` and `footnotes`."""
    parts = {
        "[Content_Types].xml": CONTENT_TYPES,
        "_rels/.rels": RELATIONSHIPS.format(target="word/document.xml", type="officeDocument"),
        "word/_rels/document.xml.rels": RELATIONSHIPS.format(target="notes.xml", type="footnotes"),
        "word/document.xml": f"<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/notes.xml": f"<w:footnotes {WORD_NAMESPACES}>{footnotes}</w:footnotes>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


SCANNED_PAGE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def build_text_page(*lines):
    """Return the content stream of an A4 page. Each line is (x, y, font size, text)."""
    return b"".join(
        b"BT /F1 %d Tf %d %d Td <%s> Tj ET\n" % (size, x, y, text.encode("cp1252").hex().encode())
        for x, y, size, text in lines
    )


def build_pdf(*pages):
    """Return a PDF with one page for each content stream."""
    references = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (references, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for stream in pages:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Length %d>>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    content, offsets = b"%PDF-1.4\n", b""
    for number, body in enumerate(objects, start=1):
        offsets += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, offsets)
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (size, len(content))
    return content + table + trailer


def build_wrapped_pdf(paragraphs, lines_per_page=40):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 80), ""]]
    return build_pdf(
        *(
            build_text_page(*((72, 700 - 14 * row, 11, line) for row, line in enumerate(page)))
            for page in batched(lines, lines_per_page, strict=False)
        )
    )


def build_mail(text, subtype="plain", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "Pump café"
    message["Date"] = "Fri, 05 Jan 2024 09:30:00 +0100"
    message.set_content(text, subtype, **options)
    return message


def _make_rows(texts):
    return [["id", "site", "text"], *([f"r{i}", "York", text] for i, text in enumerate(texts))]


def _make_objects(texts):
    header, *rows = _make_rows(texts)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _build_jsonl(texts):
    return "".join(json.dumps(fields) + "\n" for fields in _make_objects(texts)).encode()


def _build_html(paragraphs):
    body = "".join(f"<p>{html.escape(paragraph)}</p>\n" for paragraph in paragraphs)
    return f"<script>run('<p>x')</script><nav>Home</nav>{body}".encode()


RECORD_BUILDERS = {
    ".csv": lambda texts: build_delimited(_make_rows(texts)),
    ".tsv": lambda texts: build_delimited(_make_rows(texts), "\t"),
    ".xlsx": lambda texts: build_workbook(Data=_make_rows(texts)),
    ".jsonl": _build_jsonl,
    ".jsonl.gz": lambda texts: gzip.compress(_build_jsonl(texts)),
    ".json": lambda texts: json.dumps(_make_objects(texts), indent=2).encode(),
    ".parquet": lambda texts: build_parquet(pyarrow.Table.from_pylist(_make_objects(texts))),
}
"""Each returns a file with one record for each text."""

DOCUMENT_BUILDERS = {
    ".txt": lambda paragraphs: "\r\n\r\n".join(paragraphs).encode("utf-8-sig"),
    ".md": lambda paragraphs: ("---\nsite: York\n---\n- " + "\n- ".join(paragraphs)).encode(),
    ".html": _build_html,
    ".eml": lambda paragraphs: bytes(build_mail("\n\n".join(paragraphs), cte="quoted-printable")),
    ".docx": lambda paragraphs: build_word("".join(map(build_paragraph, paragraphs))),
    ".pdf": build_wrapped_pdf,
}
"""Each returns a file that is one document with the given paragraphs."""
