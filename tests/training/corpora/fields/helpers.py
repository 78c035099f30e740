from itertools import count

from spacy_deci.training.corpora.fields import get_split

from ....helpers import ROOT

LABELS_DIRECTORY = ROOT / "corpus" / "fields"


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def generate_ids(field, split):
    """Yield the numeric document IDs of `field` that are in `split`."""
    return (document for document in map(str, count()) if get_split(field, document) == split)
