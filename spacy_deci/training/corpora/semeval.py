"""SemEval-2010 task 8 (Hendrickx et al. 2010): one pair of nouns in each sentence, and their
relation. Things count as causes."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...util.errors import DeciError
from .statements import Passage, RelationMention, pack_passages

FILES = [
    "CREST/data/semeval_2010_8/SemEval2010_task8_training/TRAIN_FILE.TXT",
    "CREST/data/semeval_2010_8/SemEval2010_task8_testing_keys/TEST_FILE_FULL.TXT",
]
ENTRY = re.compile(r'^\d+\t"(.*)<e1>(.*)</e1>(.*)<e2>(.*)</e2>(.*)"\n(\S+)', re.MULTILINE)

NEGATIVE_SAMPLING_INTERVAL = 4
"""The interval at which non-causal relations, seven eighths of the corpus, are sampled."""


def read_semeval(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    try:
        entries = [e for name in FILES for e in ENTRY.findall((corpora / name).read_text("utf-8"))]
    except (OSError, ValueError) as error:
        raise DeciError(f"Can't read SemEval in {corpora / 'CREST'}: {error}") from error
    passages = []
    for index, (*parts, relation) in enumerate(entries):
        is_causal = relation.startswith("Cause-Effect")
        if is_causal or index % NEGATIVE_SAMPLING_INTERVAL == 0:
            a, b, c, d = (len("".join(parts[:end])) for end in range(1, 5))
            cause, effect = ((c, d), (a, b)) if relation.endswith("(e2,e1)") else ((a, b), (c, d))
            passages.append(
                Passage("".join(parts), [RelationMention(cause, effect, is_causal=is_causal)])
            )
    counts["unused: other relations"] += len(entries) - len(passages)
    return pack_passages(passages, "semeval", vocab, counts, is_exhaustive=False)
