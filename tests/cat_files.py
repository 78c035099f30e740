"""Small corpora written for the tests, in the real ones' formats and layout."""

import zipfile
from xml.sax.saxutils import escape

from spacy_deci.training.corpora import ctb, ecb, esl

from .statement_files import write_statements
from .timeml_files import write_matres

SENTENCES = [
    "http : / / example . org / fire",
    "Fire guts mill",
    "A blaze set the mill alight , killing 1 , 200 hens , police said .",
    "Nobody annotated this sentence .",
]
EVENTS = {1: ("OCCURRENCE", [10]), 2: ("OCCURRENCE", [14]), 3: ("OCCURRENCE", [15, 18])}
EVENTS |= {4: ("OCCURRENCE", [20]), 5: ("REPORTING", [27])}
LINKS = "14\t15_18\tPRECONDITION\n20\t14\tFALLING_ACTION\n20\t10\tnull\n14\t99\tPRECONDITION\n"


def format_cat_xml(markables, relations, token_id):
    words = [(n, word) for n, sentence in enumerate(SENTENCES) for word in sentence.split()]
    tokens = "".join(
        f'<token {token_id}="{i}" sentence="{n}">{escape(word)}</token>\n'
        for i, (n, word) in enumerate(words, start=1)
    )
    layers = f"<Markables>{markables}</Markables><Relations>{relations}</Relations>"
    return f"<Document>\n{tokens}{layers}</Document>"


def format_anchors(ids, attribute):
    return "".join(f'<token_anchor {attribute}="{i}"/>' for i in ids)


def write_corpora(root, topics=("1",), timebank=("wsj_1",)):
    actions = "".join(
        f'<ACTION_{label} m_id="{m}">{format_anchors(ids, "t_id")}</ACTION_{label}>'
        for m, (label, ids) in EVENTS.items()
    )
    actions += '<ACTION_OCCURRENCE m_id="9" TAG_DESCRIPTOR="fire"/>'
    coref = (
        '<CROSS_DOC_COREF><source m_id="1"/><source m_id="2"/><target m_id="9"/></CROSS_DOC_COREF>'
    )
    for topic in topics:
        for path, text in {
            f"{esl.DIRECTORY}/{topic}/{topic}_1ecbplus.xml.xml": format_cat_xml(
                actions, "", "t_id"
            ),
            f"{esl.LINKS}/{topic}/{topic}_1ecbplus.tab": LINKS,
            f"{ecb.DIRECTORY}/{topic}/{topic}_1ecbplus.xml": format_cat_xml(actions, coref, "t_id"),
            f"{ecb.DIRECTORY}/{topic}/{topic}_1ecb.xml": format_cat_xml(actions, coref, "t_id"),
        }.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
    events = "".join(
        f'<EVENT class="{label}" id="{m}">{format_anchors(ids, "id")}</EVENT>'
        for m, (label, ids) in EVENTS.items()
    )
    links = "".join(f'<CLINK><source id="2"/><target id="{target}"/></CLINK>' for target in (4, 77))
    links += '<TLINK relType="AFTER"><source id="4"/><target id="2"/></TLINK>'
    (root / ctb.ARCHIVE).parent.mkdir(parents=True)
    with zipfile.ZipFile(root / ctb.ARCHIVE, "w") as archive:
        for name in timebank:
            archive.writestr(f"{name}.xml", format_cat_xml(events, links, "id"))
    return write_matres(write_statements(root))
