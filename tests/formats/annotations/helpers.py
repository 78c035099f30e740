"""Writing annotated files and reading them back."""

import json
from pathlib import Path

from spacy_deci.formats.annotations.collection import read_collection
from spacy_deci.formats.annotations.context import ReaderContext

SAMPLES = Path(__file__).with_name("samples")
CONTEXT = ReaderContext()

TEXT = "Rain fell.\nThe flood caused a blackout. The deluge ended."
SPANS = """T1\tEvent 5 9\tfell
T2\tEvent 15 20\tflood
T3\tEvent 30 38\tblackout
T4\tEvent 44 50\tdeluge
"""
BRAT = f"""{SPANS}T5\tConsequence 21 27\tcaused
R1\tCaused_by Arg1:T2 Arg2:T1
E1\tConsequence:T5 Effect:T3 Cause:T2
*\tEquiv T2 T4
"""


def read_files(directory, context=CONTEXT, **files):
    """Write each file, where a_txt stands for a.txt, and read `directory`. A value that is not a
    string is written as JSON. Return the Docs, and the problems without the directory's name."""
    for name, content in files.items():
        text = content if isinstance(content, str) else json.dumps(content)
        (directory / name.replace("_", ".")).write_bytes(text.encode())
    docs, problems = read_collection([directory], context)
    return docs, [str(problem).removeprefix(f"{directory}/") for problem in problems]


def list_nonfactual_links(doc):
    return [(x.cause.text, x.effect.text, x.certainty) for x in doc._.nonfactual_links or ()]
