"""Print the causal links in a text file, under the sentence of each one's effect."""

import sys
from itertools import groupby
from pathlib import Path

import spacy

nlp = spacy.load("en_deci")
doc = nlp(Path(sys.argv[1]).read_text(encoding="utf-8-sig"))
links = sorted(doc._.causal_links, key=lambda link: link.effect.start)
for sentence, group in groupby(links, key=lambda link: link.effect.sent):
    print(f"\n{sentence.text.strip()}")
    for link in group:
        where = "" if link.cause.sent == sentence else "  (the cause is in another sentence)"
        phrases = " ".join(f"{link.cause_phrase} -> {link.effect_phrase}".split())
        print(f"  {link.score:.2f}  {phrases}{where}")
