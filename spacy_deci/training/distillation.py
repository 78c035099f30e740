"""Labelling text with a teacher pipeline, as a student's training data."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..components.cleanup import remove_working_data
from ..components.link_decoder import MIN_FACTUAL_PROBABILITY, build_link
from ..doc.links import CausalLink, NonfactualLink
from ..features.encoding import Encoding
from ..formats.docbins import write_docs
from ..models.link_table import Column
from ..util.digests import compute_digest
from .augmentation import generate_sentences, join_unrelated
from .datasets import JOINED_SHARE
from .reader import read_examples

SHARD_SIZE = 1000
GENERATED_PER_EXAMPLE = 6


def write_student_corpus(
    teacher: Language, gold_path: Path, texts: Iterable[str], output_directory: Path
) -> None:
    """Write the gold Docs, and the teacher's labels for `texts` and for generated sentences.

    A shard is named by its texts and its teacher, so an interrupted run skips the finished ones.
    """
    random, cache = Random(0), teacher.config["paths"].get("cache")
    examples = list(read_examples(gold_path, cache and Path(cache), teacher))
    generated = generate_sentences(examples, GENERATED_PER_EXAMPLE * len(examples), random)
    distinct = list(dict.fromkeys([*texts, *generated]))
    random.shuffle(distinct)
    teacher_id = compute_digest(teacher.get_pipe("event_causality").to_bytes(exclude=["vocab"]))  # type: ignore[attr-defined]
    shards = {
        output_directory / f"labelled-{compute_digest([teacher_id, shard])}.spacy": shard
        for shard in batched(distinct, SHARD_SIZE, strict=False)
    }
    for stale in set(output_directory.glob("labelled-*.spacy")) - shards.keys():
        stale.unlink()
    for path, shard in tqdm(shards.items(), "Labelling", unit="shard"):
        if not path.exists():
            docs = [doc for doc in label_texts(teacher, shard) if len(doc)]
            write_docs(join_unrelated(docs, Random(path.name), share=JOINED_SHARE), path)
    shutil.copyfile(gold_path, output_directory / "gold.spacy")


def label_texts(teacher: Language, texts: Sequence[str]) -> Iterator[Doc]:
    """Yield gold Docs with every pair that the teacher finds likely, scored by its probability."""
    stage: Any = teacher.get_pipe("event_causality")
    stream = teacher.pipe(texts, disable=["cleanup"])
    while docs := list(islice(stream, teacher.batch_size)):
        for doc, table in zip(docs, stage.predict(docs), strict=True):
            _set_soft_links(doc, stage.require_encoding(doc), table)
            yield remove_working_data(doc)


def _set_soft_links(doc: Doc, encoding: Encoding, table: np.ndarray) -> None:
    links: dict[object, CausalLink | NonfactualLink] = {}
    for row in sorted(table.tolist(), key=lambda row: -row[Column.LINK]):
        is_factual = row[Column.ASSERTED] + row[Column.HEDGED] >= MIN_FACTUAL_PROBABILITY
        cause, effect = (encoding.make_span(doc, int(word), int(word)) for word in row[:2])
        link_type: Any = CausalLink if is_factual else NonfactualLink
        link = build_link(link_type, encoding, cause, effect, row, row[Column.LINK])
        links.setdefault(link.pair, link)
    doc._.causal_links = [link for link in links.values() if isinstance(link, CausalLink)]
    doc._.nonfactual_links = [link for link in links.values() if isinstance(link, NonfactualLink)]
