"""Causal-TimeBank (Mirza et al. 2014): events, the causal links that the text states, and
temporal links."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...doc.annotated import Annotated
from ...doc.links import CausalLink
from ...formats.annotations.cat import build_doc, parse_cat
from ...formats.annotations.timeml import Relation, deduplicate_relations, set_temporal_links
from ...util.errors import DeciError
from .counting import count_pairs, deduplicate_links

ARCHIVE = "Causal-TimeBank/Causal-TimeBank-CAT.zip"


def read_ctb(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    try:
        with zipfile.ZipFile(corpora / ARCHIVE) as archive:
            names = sorted(name for name in archive.namelist() if name.endswith(".xml"))
            files = {Path(name).stem: parse_cat(zipfile.Path(archive, name)) for name in names}
    except (OSError, zipfile.BadZipFile, zlib.error) as error:
        raise DeciError(f"Can't read {corpora / ARCHIVE}: {error}") from error
    for name, cat in files.items():
        doc, event_by_key = build_doc(vocab, cat, counts)
        events = {
            id_: event_by_key[key] for id_, (key, _) in cat.events.items() if key in event_by_key
        }
        links, relations = [], []
        for tag, sources, targets, label, _ in cat.relations:
            ends = [events[id_] for id_ in (*sources, *targets) if id_ in events]
            joins_events = len(sources) == len(targets) == 1 and len(ends) == 2
            counts["CLINKs"] += tag == "CLINK"
            if tag == "CLINK" and joins_events:
                links.append(CausalLink(ends[0], ends[1]))
            elif tag == "CLINK":
                counts["unused: links to unknown events"] += 1
            elif tag == "TLINK" and joins_events:
                relations.append(Relation(ends[0], ends[1], label))
        doc._.causal_links = deduplicate_links(links, counts)
        ordered = set_temporal_links(doc, deduplicate_relations(relations, counts))
        doc._.annotated = Annotated(
            pairs="sentence", scheme="ctb", name=name, ordered=ordered, has_details=False
        )
        counts["pairs with a temporal relation"] += len(ordered)
        counts["pairs within a sentence"] += count_pairs(doc.spans["events"])[0]
        yield doc
