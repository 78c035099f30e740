"""Small files in the formats of the Causal News Corpus, SemEval and BECAUSE."""

import csv

from spacy_deci.training.corpora import cnc, semeval

STRIKE = "Drivers walked out and blocked roads because the firm cut wages ."
TAGGED = (
    "<ARG1>Drivers walked out and blocked roads</ARG1> <SIG0>because</SIG0> "
    "<ARG0>the firm cut wages</ARG0> ."
)
NOUNS = (
    '1\t"The <e1>smoke</e1> came from a small <e2>fire</e2>."\r\nCause-Effect(e2,e1)\r\n'
    'Comment:\r\n\r\n2\t"The <e1>lid</e1> of the <e2>jar</e2> broke."\r\nOther\r\nComment:\r\n\r\n'
)
HEARING = "The bank failed because its clients fled. Then it rained."
FRAME = (
    "T1\tConsequence 16 23\tbecause\nT2\tArgument 24 40\tits clients fled\n"
    "T3\tArgument 0 15\tThe bank failed\nE1\tConsequence:T1 Cause:T2 Effect:T3\n"
)


def write_statements(root):
    for name in [*cnc.FILES, *semeval.FILES, "BECAUSE/MASC/hearing"]:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    for name, row in zip(
        cnc.FILES, [(STRIKE, [TAGGED]), ("They sang and left .", [])], strict=True
    ):
        with open(root / name, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([("text", "causal_text_w_pairs"), row])
    for name, text in zip(
        semeval.FILES, [NOUNS.replace("Cause-Effect", "Other"), NOUNS], strict=True
    ):
        (root / name).write_bytes(text.encode())
    (root / "BECAUSE/MASC/hearing.txt").write_text(HEARING)
    (root / "BECAUSE/MASC/hearing.ann").write_text(FRAME)
    return root
