"""A small MATRES written for the tests, in the real one's formats and layout."""

from spacy_deci.training.corpora import matres

TIMEML = """<?xml version="1.0" ?>
<TimeML><DOCID>{name}</DOCID><TITLE>Not part of the text</TITLE>
<TEXT>

Crews at R&amp;D <EVENT eid="e1" class="OCCURRENCE">left</EVENT> and
  <EVENT eid="e2" class="REPORTING">warned</EVENT> us on <TIMEX3 tid="t1">Monday</TIMEX3>.

The <EVENT eid="e3" class="OCCURRENCE">flood</EVENT>
<EVENT eid="e4" class="ASPECTUAL">ended</EVENT>.
</TEXT>
<MAKEINSTANCE eventID="e1" eiid="ei11"/><MAKEINSTANCE eventID="e2" eiid="ei12"/>
<MAKEINSTANCE eventID="e3" eiid="ei13"/><MAKEINSTANCE eventID="e4" eiid="ei14"/>
<TLINK relType="AFTER" eventInstanceID="ei11" relatedToEventInstance="ei12"/>
<TLINK relType="IS_INCLUDED" eventInstanceID="ei12" relatedToEventInstance="ei13"/>
<TLINK relType="SIMULTANEOUS" eventInstanceID="ei13" relatedToEventInstance="ei11"/>
<TLINK relType="BEFORE" eventInstanceID="ei11" relatedToTime="t1"/>
<TLINK relType="BEFORE" eventInstanceID="ei11" relatedToEventInstance="ei99"/>
</TimeML>"""
ROWS = "{name}\tleft\twarned\t11\t12\tBEFORE\n{name}\twarned\tended\t12\t14\tVAGUE\n"


def write_matres(root, count=3):
    for part, directory in matres.PARTS.items():
        names = [f"{part}_{i}" for i in range(count)]
        (root / matres.DIRECTORY / directory).mkdir(parents=True)
        for name in names:
            (root / matres.DIRECTORY / directory / f"{name}.tml").write_text(
                TIMEML.format(name=name)
            )
        rows = "".join(ROWS.format(name=name) for name in names)
        (root / matres.DIRECTORY / f"{part}.txt").write_text(rows)
    return root
