import pytest

from spacy_deci.formats.html import convert_html_to_text

from .samples import read_sample


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>A <b>b</b>\n  <i> c</i>d &amp; e<!-- f --></p>", "A b cd & e"),
        ("<h1>A</h1>b<br> c<ul><li>D<li>E</ul>", "A|b\nc|D|E"),
        ("<table><tr><td>A<td>B<tr><td><p>C</table>", "A|B|C"),
        ("<style>p{}</style><nav>Home</nav><script>'<p>x'</script>A<noscript>y</noscript>", "A"),
        ('A<p hidden>x<p style="DISPLAY: none">y</p>B<del>z</del>', "AB"),
        ("<header>Site</header><main>A</main><footer>Legal</footer>", "A"),
        ("<main></main><p>A", "A"),
        ("<pre>A\n\nb</pre><pre><code>x = 1</code></pre>", "A|b"),
        ('It leaked<sup><a href="#n">1</a></sup> 5 m<sup>3</sup>', "It leaked 5 m3"),
        ("<font>" * 5000 + "A", "A"),
    ],
    ids=range(10),
)
def test_only_visible_text_is_extracted(source, expected):
    assert convert_html_to_text(source) == expected.replace("|", "\n\n")


@pytest.mark.parametrize(
    ("declaration", "file_encoding", "option"),
    [
        ("", "utf-8", "utf-8"),
        ("", "utf-16", "utf-8"),
        ("", "cp1252", "cp1252"),
        ('<meta charset="windows-1252">', "cp1252", "utf-8"),
        ('<meta charset="utf-8">', "utf-8", "cp1252"),
    ],
)
def test_declared_charset_precedes_encoding_option(tmp_path, declaration, file_encoding, option):
    content = f"{declaration}<title>A\n title</title><p>Café".encode(file_encoding)
    [document], _ = read_sample(tmp_path, "a.htm", content, encoding=option)
    assert (document.text, document.meta) == ("Café", {"title": "A title"})


@pytest.mark.parametrize("declaration", [b"", b'<meta charset="utf-8">'])
def test_invalid_bytes_are_an_error(tmp_path, declaration):
    _, [problem] = read_sample(tmp_path, "a.html", declaration + b"<p>Caf\xe9")
    assert "not UTF-8" in problem


def test_depth_limit_applies_to_nesting_and_not_to_page_length(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.html", "<div>" * 10_001)
    assert "more than 10,000 levels" in problem
    [document], _ = read_sample(tmp_path, "a.html", "<div><p>A<br><path/></div>" * 10_001)
    assert document.text.count("A") == 10_001
