"""The implementation of `deci conjoined`: loads the inputs, trains, scores and writes files."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy_deci.batch.worker import load_pipeline
from spacy_deci.packaging.resources import ensure_nltk_data, ensure_parser
from spacy_deci.training.corpora.convert import ensure_corpora
from spacy_deci.training.corpora.fetch import CONJOINED, fetch_source
from spacy_deci.util.files import write_atomically
from spacy_deci.util.parser import load_parser

from .classifier import Classifier
from .comparison import predict_with_pipeline
from .corpus import LABELS_PATH, StandoffPair, read_standoff_pairs
from .curve import compute_learning_curves, plot_curves
from .experiment import Experiment, make_propbank_experiment, make_treebank_experiment
from .keywords import KeywordScores, count_nltk_corpora, count_text_files, read_web1t
from .propbank import read_propbank
from .report import format_label_counts, tabulate_scores
from .systems import FEATURE_SETS, train_systems

OUTPUT_FILES = ("table.md", "table.json", "model.json.gz", "temporal.json.gz", "curve.svg")
"""temporal.json.gz is model.json.gz without the causal classifier. It is the shipped model."""


def load_experiment(
    treebank: Path | None, labels_path: Path | None, corpus_directory: Path
) -> Experiment:
    """Return the experiment on `treebank`, or on PropBank and the public corpora if it is None."""
    pairs = read_standoff_pairs(labels_path) if labels_path else _fetch_labels()
    ensure_parser()
    if treebank:
        return make_treebank_experiment(pairs, treebank, load_parser())
    propbank = read_propbank(ensure_nltk_data(), {pair.file for pair in pairs})
    return make_propbank_experiment(
        pairs, propbank, ensure_corpora(corpus_directory), load_parser()
    )


def _fetch_labels() -> list[StandoffPair]:
    with tempfile.TemporaryDirectory() as assets:
        fetch_source(CONJOINED, Path(assets))
        return read_standoff_pairs(Path(assets, LABELS_PATH))


def load_keywords(web1t: Path | None, text_paths: Sequence[Path]) -> KeywordScores:
    """Return the keyword scores of `web1t`, or of `text_paths`, or else of NLTK's corpora."""
    if web1t:
        return read_web1t(web1t)
    if not text_paths:
        return count_nltk_corpora(ensure_nltk_data())
    groups = (sorted(path.rglob("*")) if path.is_dir() else [path] for path in text_paths)
    return count_text_files(path for paths in groups for path in paths if path.is_file())


def run_experiment(
    experiment: Experiment,
    keywords: KeywordScores,
    pipeline_name: str | None,
    output_directory: Path,
) -> str:
    """Write OUTPUT_FILES to `output_directory`, and return the tables as Markdown.

    pipeline_name: A pipeline to score as well, on the test sets that have text.
    """
    nlp = load_pipeline(pipeline_name) if pipeline_name else None
    systems = train_systems(experiment.train, keywords, experiment.system_names)
    sections: list[str] = []
    results: dict[str, Any] = {}
    for title, test in experiment.tests.items():
        predictions = experiment.predict_labels(systems, test)
        if nlp and any(pair.first.doc.has_annotation("DEP") for pair in test):
            predictions |= predict_with_pipeline(nlp, str(pipeline_name), test)
        table = tabulate_scores(predictions, test)
        label_counts = format_label_counts(experiment.train, test)
        sections.append(f"### {title}\n\n{label_counts}\n\n{table.to_markdown()}")
        results[title] = table.data

    main_name = experiment.system_names[-1]
    labellers: Any = systems[main_name]
    paper_test = next(iter(experiment.tests.values()))
    results["curves"] = compute_learning_curves(labellers, experiment.train, paper_test)
    models = {task: labeller.model for task, labeller in labellers.items()}
    classifier = Classifier(keywords, models, FEATURE_SETS[main_name])
    temporal_classifier = classifier._replace(models={"temporal": models["temporal"]})
    report = "\n".join(sections)
    *paths, curve_path = (output_directory / name for name in OUTPUT_FILES)
    contents = (
        report.encode(),
        json.dumps(results, indent=2).encode(),
        classifier.to_bytes(),
        temporal_classifier.to_bytes(),
    )
    for path, content in zip(paths, contents, strict=True):
        with write_atomically(path) as temporary_path:
            temporary_path.write_bytes(content)
    plot_curves(results["curves"], curve_path)
    return report
