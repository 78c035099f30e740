import pytest

from .samples import build_mail, read_sample


@pytest.mark.parametrize(
    "options", [{"cte": "base64"}, {"cte": "quoted-printable", "charset": "iso-8859-1"}]
)
def test_body_is_decoded_and_headers_become_meta(tmp_path, options):
    [document], problems = read_sample(tmp_path, "a.eml", bytes(build_mail("Café", **options)))
    assert (document.text, problems) == ("Café", [])
    assert document.meta == {
        "from": "Zoë <zoe@example.org>",
        "date": "2024-01-05T09:30:00+01:00",
        "subject": "Pump café",
    }


@pytest.mark.parametrize(("plain_text", "expected"), [("Plain", "Plain"), (" ", "Rich text")])
def test_one_alternative_is_read(tmp_path, plain_text, expected):
    message = build_mail(plain_text)
    message.add_alternative("<style>p{}</style><p>Rich <b>text</b>", "html")
    [document], _ = read_sample(tmp_path, "a.eml", bytes(message))
    assert document.text == expected


def test_inline_parts_and_forwarded_message_are_read_and_attachments_reported(tmp_path):
    message = build_mail("First")
    message.add_attachment(b"%PDF", "application", "pdf", filename="report.pdf")
    message.add_attachment("Second", disposition="inline")
    message.add_attachment("Log", filename="log.txt")
    message.add_attachment(build_mail("Forwarded"))
    [document], problems = read_sample(tmp_path, "a.eml", bytes(message))
    assert document.text == "First\n\nSecond\n\nForwarded"
    assert problems == ["warning: a.eml: skipped 2 attachments (report.pdf, log.txt)"]


def test_undeclared_charset_uses_encoding_option(tmp_path):
    content = b"Date: soon\nSubject: x\n\nCaf\xe9"
    _, [problem] = read_sample(tmp_path, "a.eml", content)
    assert "--encoding" in problem
    [document], _ = read_sample(tmp_path, "a.eml", content, encoding="cp1252")
    assert (document.text, document.meta["date"]) == ("Café", "soon")


def test_message_without_text_is_an_error(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.eml", b"Content-Type: application/pkcs7-mime\n\nxx")
    assert problem.startswith("error: a.eml: the message has no text")
