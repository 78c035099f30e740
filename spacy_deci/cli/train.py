import re
from pathlib import Path
from typing import Annotated

from typer import Option
lazy from spacy.strings import StringStore

from ..util.errors import DeciError
from ..util.files import write_atomically
from ..util.output_guard import check_outputs
from .gold_data import read_gold_docs
from .options import CauseLabels, Encoding, Gpu, Labelled, Model
lazy from ..batch.worker import read_pipeline
lazy from ..components.head import Head
lazy from ..formats.annotations.collection import list_inputs
lazy from ..packaging import weights
lazy from ..research.pairwise.training.finetune import PairwiseFineTuner
lazy from ..training.finetuning.holdout import (
    FineTuner,
    format_comparison,
    format_verdict,
    run_finetuning,
)
lazy from ..training.finetuning.tuner import HeadFineTuner
lazy from ..util.gpu import activate_gpu


def train(
    paths: Labelled,
    output: Annotated[
        Path, Option("--output", "-o", file_okay=False, help="A new directory for the pipeline.")
    ],
    package: Annotated[
        str | None, Option(metavar="NAME", help="Also build the wheel of en_NAME, beside it.")
    ] = None,
    model: Model = "en_deci",
    steps: Annotated[
        int | None, Option(min=20, help="The number of updates. By default it grows with the data.")
    ] = None,
    holdout: Annotated[
        float, Option(min=0, max=0.5, help="The share of documents that a trial run is scored on.")
    ] = 0.2,
    seed: Annotated[int, Option(help="The random seed of the split and of training.")] = 0,
    cause_labels: CauseLabels = None,
    encoding: Encoding = "utf-8",
    gpu_id: Gpu = -1,
) -> None:
    """Fine-tune a pipeline on annotated or corrected files, and score it before and after."""
    if package is not None and (not re.fullmatch(r"[a-z][a-z0-9_]*", package) or package == "deci"):
        raise DeciError(
            "--package needs a name other than deci, of lowercase letters, digits and _."
        )
    check_outputs(list_inputs(paths), output)
    if output.exists() and any(output.iterdir()):
        raise DeciError(f"{output} is not empty. Choose a new directory.")
    docs = read_gold_docs(paths, encoding, cause_labels)
    activate_gpu(gpu_id)
    base = read_pipeline(model)
    base_strings = StringStore(base.vocab.strings)
    tuner: FineTuner
    if isinstance(base.get_pipe("event_causality"), Head):
        tuner = HeadFineTuner(base, docs, step_count=steps, seed=seed)
    else:
        tuner = PairwiseFineTuner(base, model, step_count=steps, seed=seed, gpu_id=gpu_id)
    trained_on, held_out = run_finetuning(tuner, docs, holdout_share=holdout, seed=seed)
    with write_atomically(output) as temporary:
        tuner.nlp.to_disk(temporary)
        base_strings.to_disk(temporary / "vocab/strings.json")  # without the user's words
    print(format_comparison("Trained on", trained_on), end="\n\n")
    if held_out:
        print(format_comparison("Held out of a trial run", held_out), end="\n\n")
        print(format_verdict(held_out))
    else:
        print("No documents were held out, so the effect on new text was not measured.")
    print(f"Saved the pipeline in {output}. Use it with --model {output}")
    if package:
        saved = read_pipeline(str(output))
        print(f"Built {weights.package_pipeline(saved, output.parent, package)}")
