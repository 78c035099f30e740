import json
from pathlib import Path
from typing import Annotated

from typer import Option
lazy from spacy.tokens import Doc
lazy from tqdm import tqdm

from ..util.files import write_atomically
from ..util.output_guard import check_outputs
from ..util.terminal import print_message
from ..util.text import format_count
from .gold_data import read_gold_docs
from .options import CauseLabels, Encoding, Gpu, Labelled, Model, Origin, Threshold
lazy from ..batch.worker import load_pipeline
lazy from ..formats.annotations.collection import list_inputs
lazy from ..training.evaluation.examples import Given
lazy from ..training.evaluation.report import TITLES, format_scores
lazy from ..training.evaluation.review import classify_links, predict_examples, score_examples
lazy from ..views.pages import generate_errors_page


def evaluate(
    paths: Labelled,
    model: Model = "en_deci",
    events: Annotated[
        Origin, Option(help="Predict the events, or use the gold ones.")
    ] = Origin.predicted,
    threshold: Threshold = None,
    errors: Annotated[Path | None, Option(dir_okay=False, help="Write an HTML report.")] = None,
    output: Annotated[Path | None, Option(dir_okay=False, help="Write the scores as JSON.")] = None,
    cause_labels: CauseLabels = None,
    encoding: Encoding = "utf-8",
    gpu_id: Gpu = -1,
) -> None:
    """Score a pipeline on annotated files, and compare it with a trivial baseline."""
    check_outputs(list_inputs(paths), errors, output)
    docs = read_gold_docs(paths, encoding, cause_labels)
    given: Given = "events" if events == Origin.gold else "text"
    nlp = load_pipeline(model, threshold, gpu_id)
    _warn_of_other_threshold(docs, getattr(nlp.get_pipe("event_causality"), "threshold", None))
    progress = tqdm(docs, unit=" docs", leave=False, disable=None)
    examples = list(
        predict_examples(nlp, progress, given, batch_size=1)
    )  # the batch size of `deci extract`
    scores = score_examples(examples, given)
    print(f"{model} on {format_count(len(docs), 'document')}. {TITLES[given]}.\n")
    print(format_scores("Pipeline", scores["pipeline"]), end="\n\n")
    print(format_scores("Baseline: every pair within a sentence", scores["baseline"]))
    if output:
        with write_atomically(output) as temporary:
            temporary.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
    if errors:
        with write_atomically(errors) as temporary, temporary.open("w", encoding="utf-8") as file:
            file.writelines(generate_errors_page(map(classify_links, examples)))


def _warn_of_other_threshold(docs: list[Doc], threshold: float | None) -> None:
    """Links that were extracted at another threshold differ from the predictions for that alone."""
    recorded = {str(doc.user_data["threshold"]) for doc in docs if doc.user_data.get("threshold")}
    if others := sorted(recorded - {str(threshold)}):
        print_message(
            "note",
            f"the links were extracted at threshold {', '.join(others)}, and the pipeline is "
            f"scored at {threshold}. Pass --threshold to change that.",
        )
