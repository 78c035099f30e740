"""Extracting the body and the headers of an email message with the standard library's parser."""

import email.policy
from collections.abc import Iterator
from email.message import EmailMessage
from email.parser import BytesParser

from ..util.errors import DeciError
from ..util.text import format_count
from .documents import FileContent, join_paragraphs
from .html import convert_html_to_text
from .problems import convert_parser_errors, format_examples
from .streams import decode_text

HEADERS = ("from", "to", "cc", "date", "subject", "message-id", "in-reply-to")
TEXT_TYPES = ("text/plain", "text/html")


def read_mail(content: bytes, encoding: str) -> FileContent:
    """Return a message's text, with that of any message it forwards, and its headers as fields.

    encoding: Used for a part that declares no charset.
    """
    with convert_parser_errors("email message"):
        parser = BytesParser(EmailMessage, policy=email.policy.default)
        message = parser.parsebytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        parts = list(_select_parts(message))
        texts = [_decode_part(part, encoding) for part in parts if _is_text(part)]
        unread = [p.get_filename() or p.get_content_type() for p in parts if not _is_text(p)]
        meta = _extract_headers(message)
    attachments = f"{format_count(len(unread), 'attachment')} ({format_examples(unread)})"
    if not texts:
        raise DeciError(f"the message has no text, only {attachments}")
    return FileContent(join_paragraphs(texts), meta, [f"skipped {attachments}"] if unread else [])


def _select_parts(message: EmailMessage) -> Iterator[EmailMessage]:
    """Yield the leaf parts, with only the first alternative that has text of each set."""
    if not message.is_multipart():
        yield message
    elif message.get_content_type() == "multipart/alternative":
        alternatives = [list(_select_parts(part)) for part in _get_subparts(message)]
        yield from max(alternatives, key=_has_text, default=[])
    else:
        for part in _get_subparts(message):
            yield from _select_parts(part)


def _get_subparts(message: EmailMessage) -> list[EmailMessage]:
    return [part for part in message.get_payload() if isinstance(part, EmailMessage)]


def _is_text(part: EmailMessage) -> bool:
    return part.get_content_type() in TEXT_TYPES and not part.is_attachment()


def _has_text(parts: list[EmailMessage]) -> bool:
    return any(_is_text(part) and _get_content(part).strip() for part in parts)


def _get_content(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _decode_part(part: EmailMessage, encoding: str) -> str:
    charset = part.get_content_charset("us-ascii")
    if charset == "us-ascii":
        text = decode_text(_get_content(part), encoding)
    else:
        # Mail programs label cp1252 text as ISO-8859-1, which it extends.
        text = _get_content(part).decode("cp1252" if charset == "iso-8859-1" else charset)
    return convert_html_to_text(text) if part.get_content_type() == "text/html" else text


def _extract_headers(message: EmailMessage) -> dict[str, str]:
    """Return the decoded HEADERS that `message` has, with the date in ISO 8601."""
    fields = {}
    for name in HEADERS:
        if headers := message.get_all(name):
            timestamp = getattr(headers[0], "datetime", None)
            value = timestamp.isoformat() if timestamp else ", ".join(headers)
            fields[name] = value.encode(errors="replace").decode()
    return fields
