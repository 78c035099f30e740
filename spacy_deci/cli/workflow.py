"""`deci workflow`: the steps that project.yml runs."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
lazy import spacy
lazy import srsly

from .options import OVERRIDES, Gpu, StrictCommand
lazy from ..analysis.thesaurus import THESAURUS_PATH
lazy from ..analysis.thesaurus_compiler import compile_thesaurus
lazy from ..batch.worker import load_pipeline, read_pipeline
lazy from ..components.scorers import score_chains
lazy from ..features.wordnet.compile import compile_wordnet
lazy from ..features.wordnet.lexicon import TABLES
lazy from ..formats.docbins import read_docs, write_docs
lazy from ..packaging.resources import ensure_nltk_data, ensure_parser
lazy from ..packaging.weights import export_weights, package_pipeline
lazy from ..packaging.wheels import install_wheel
lazy from ..research.bethard2008.classifier import SHIPPED
lazy from ..research.richgcn.sense_training import run_senses
lazy from ..training.calibration import calibrate_pipeline
lazy from ..training.corpora.convert import convert_corpora
lazy from ..training.corpora.fetch import SOURCES, fetch_source
lazy from ..training.corpora.fields import FIELDS_SOURCES, read_unlabelled
lazy from ..training.corpora.splits import filter_by_topic, make_order_split, make_topic_split
lazy from ..training.datasets import build_datasets
lazy from ..training.distillation import write_student_corpus
lazy from ..training.evaluation.order import tabulate_order
lazy from ..training.evaluation.phrases import tabulate_fields
lazy from ..training.evaluation.report import format_scores
lazy from ..training.evaluation.review import predict_examples
lazy from ..training.loop import merge_configs, train_resumably
lazy from ..util.files import write_atomically
lazy from ..util.gpu import activate_gpu
lazy from ..util.overrides import parse_overrides

app = typer.Typer(help="The steps that project.yml runs.", no_args_is_help=True)
command = partial(app.command, cls=StrictCommand)


@command("parser")
def install_parser() -> None:
    """Install spaCy's English pipeline, unless it is installed."""
    ensure_parser()


@command("fetch")
def fetch_corpora(assets: Path) -> None:
    """Download the corpora, or copy them from DECI_CORPORA, and verify every file."""
    for source in (*SOURCES, *FIELDS_SOURCES):
        fetch_source(source, assets)
        print(f"{source.name}: {len(source.checksums):,} verified in {assets / source.name}")


@command("datasets")
def write_datasets(labels: Path, assets: Path, output: Path) -> None:
    """Write the DocBins that en_deci is trained and scored on."""
    for name, docs in build_datasets(labels, assets).items():
        write_docs(docs, output / f"{name}.spacy")
        print(f"{name}: {len(docs):,} documents")


@command("fit", context_settings=OVERRIDES)
def fit_pipeline(
    context: typer.Context,
    output: Annotated[Path, typer.Option(help="The directory for model-last.")],
    configs: Annotated[list[Path], typer.Option("--config", help="A later one overrides.")],
    gpu_id: Gpu = -1,
) -> None:
    """Run spaCy's training loop, or resume it. Takes overrides such as --system.seed 1."""
    activate_gpu(gpu_id)
    train_resumably(merge_configs(configs, parse_overrides(context.args)), output, gpu_id)


@command("label")
def label_corpus(teacher: str, gold: Path, assets: Path, output: Path, gpu_id: Gpu = -1) -> None:
    """Write a student's corpus: the gold Docs, and text that a teacher pipeline has labelled."""
    texts = (document.text for document in read_unlabelled(assets))
    write_student_corpus(load_pipeline(teacher, gpu=gpu_id), gold, texts, output)


@command("calibrate")
def calibrate_scores(trained: str, docs: Path, output: Path) -> None:
    """Save a pipeline with its links' scores and threshold fitted to development Docs."""
    nlp = read_pipeline(trained)
    f1 = calibrate_pipeline(nlp, read_docs(docs, nlp.vocab))
    with write_atomically(output) as temporary_path:
        nlp.to_disk(temporary_path)
    print(f"F1 {100 * f1:.1f} at threshold {nlp.get_pipe_config('event_causality')['threshold']}")


@command()
def score_fields(trained: str, docs: Path, output: Path) -> None:
    """Score a pipeline's links by their phrases, from raw text, for each field."""
    nlp = load_pipeline(trained)
    examples = list(predict_examples(nlp, read_docs(docs, nlp.vocab), "text"))
    table = tabulate_fields(examples)
    table.to_disk(output)
    print(table.to_markdown(), end="")
    if (chains := score_chains(examples))["event_coref_f"] is not None:
        print(format_scores("Among the gold links' ends", chains))


@command("convert")
def write_paper_datasets(assets: Path, output: Path) -> None:
    """Write a DocBin for each of the papers' corpora, and the pairwise model's datasets."""
    corpora = convert_corpora(assets, output)
    split = make_topic_split(corpora)
    sets = {f"order_{name}": docs for name, docs in make_order_split(corpora)._asdict().items()}
    sets["order_aquaint"] = filter_by_topic(sets["order_train"], ["aquaint"])
    for name, docs in {"train": split.train, "dev": split.dev, **sets}.items():
        write_docs(docs, output / f"{name}.spacy")
        print(f"{name}: {len(docs):,} documents")


@command("report")
def print_report(metrics: Path) -> None:
    """Print the event and link scores that `spacy evaluate --per-component` saved."""
    parts = [part for part in srsly.read_json(metrics).values() if isinstance(part, dict)]
    print(format_scores("Raw text", {key: value for part in parts for key, value in part.items()}))


@command()
def score_order(trained: str, docs: Path, output: Path) -> None:
    """Score a pipeline's temporal links on gold events, beside "the first mentioned is first"."""
    table = tabulate_order(trained, docs)
    table.to_disk(output)
    print(table.to_markdown(), end="")


@command("package")
def build_package(trained: Path, output: Path) -> None:
    """Build the wheel of en_deci from a trained pipeline."""
    print(f"Built {package_pipeline(spacy.load(trained), output)}")


@command("install")
def install_package(wheel: Path) -> None:
    """Install a pipeline's wheel into this environment, without its requirements."""
    install_wheel(wheel)


@command("ship")
def ship_weights(trained: Path, conjoined: Path | None = None) -> None:
    """Replace the shipped weights with a trained pipeline's, and conjoined_events's model."""
    export_weights(trained)
    if conjoined:
        SHIPPED.write_bytes(conjoined.read_bytes())


@command("nltk-data")
def fetch_nltk_data() -> None:
    """Download NLTK's corpora and print their directory. en_deci needs none of them."""
    print(ensure_nltk_data())


@command("senses")
def train_senses(
    config: Path, weights: Path, metrics: Path, train: int = 48, test: int = 12, seed: int = 0
) -> None:
    """Train a config's gloss_senses on some of SemCor's documents, and score it on others."""
    scores = run_senses(config, weights, metrics, train, test, seed)
    print(f"Accuracy on {scores['words']:,} words in {test} held-out documents")
    print(f"  first sense   {scores['first_sense']:.1%}\n  gloss match   {scores['glosses']:.1%}")


@command("wordnet")
def write_wordnet_tables() -> None:
    """Compile the shipped WordNet tables."""
    compile_wordnet(ensure_nltk_data(), TABLES)
    compile_thesaurus(ensure_nltk_data(), THESAURUS_PATH)
