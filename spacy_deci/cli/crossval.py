import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..util.errors import DeciError
from ..util.files import write_atomically
from ..util.output_guard import check_outputs
from .options import Gpu, Origin
lazy from ..packaging.resources import ensure_parser
lazy from ..research.crossval.folds import make_folds
lazy from ..research.crossval.pipelines import REQUIRED_STAGES, PipelineSystem
lazy from ..research.crossval.report import format_run, score_run
lazy from ..research.crossval.results import pool_results
lazy from ..research.crossval.runner import cross_validate
lazy from ..training.corpora.convert import ensure_corpora
lazy from ..training.evaluation.examples import Given
lazy from ..util.gpu import activate_gpu
lazy from ..util.overrides import parse_overrides


class Corpus(StrEnum):
    esl = "esl"
    ctb = "ctb"


class Folds(StrEnum):
    topic = "topic"
    shuffled = "shuffled"
    development = "development"


def crossval(
    context: typer.Context,
    config: Annotated[Path, Argument(exists=True, dir_okay=False, help="A training config.")],
    corpus: Annotated[Corpus, Option(help="EventStoryLine or Causal-TimeBank.")] = Corpus.esl,
    folds: Annotated[Folds | None, Option(help="By default, topic for esl.")] = None,
    events: Annotated[Origin, Option(help="The events that --predictions uses.")] = Origin.gold,
    event_coref: Annotated[Origin | None, Option(help="The chains that it uses.")] = None,
    predictions: Annotated[Path | None, Option(dir_okay=False, help="Write links here.")] = None,
    output: Annotated[Path | None, Option(dir_okay=False, help="Write scores here.")] = None,
    run: Annotated[Path | None, Option(file_okay=False, help="Save folds here, to resume.")] = None,
    seed: Annotated[int, Option(help="The training seed. It does not affect the folds.")] = 0,
    data: Annotated[Path, Option(help="The corpora's DocBins, made if missing.")] = Path("corpus"),
    gpu_id: Gpu = -1,
) -> None:
    """Cross-validate a config. Options such as --training.batcher.size 4 override its settings.

    Each fold is trained once, and scored with gold events and chains, gold events, and raw text,
    if the config has the components that the setting requires.
    """
    if event_coref == Origin.gold and events == Origin.predicted:
        raise DeciError("Gold event coreference needs gold events.")
    if event_coref == Origin.gold and corpus == Corpus.ctb:
        raise DeciError("Causal-TimeBank has no gold event coreference.")

    check_outputs([config], predictions, output)
    overrides = {**parse_overrides(context.args), "system.seed": seed}
    activate_gpu(gpu_id)
    fold_kind = folds or (Folds.topic if corpus == Corpus.esl else Folds.shuffled)
    system = PipelineSystem(config, overrides, gpu_id)
    given: Given = "text" if events == Origin.predicted else "events"
    lacks_coref_stage = (
        given == "events" and "events" not in system.settings and corpus == Corpus.esl
    )
    if event_coref == Origin.gold or (event_coref is None and lacks_coref_stage):
        given = "chains"
    elif given not in system.settings and (given == "text" or corpus == Corpus.esl):
        raise DeciError(
            f"{config} has no {REQUIRED_STAGES[given]} component, so that input must be gold."
        )
    splits = list(make_folds(ensure_corpora(data), corpus, fold_kind))
    ensure_parser()
    results = cross_validate(system, splits, corpus, run)

    scores = score_run(results)
    print(format_run(scores, given))
    if predictions:
        rows = (row for doc in pool_results(results, given) for row in doc.format_rows())
        with write_atomically(predictions) as temporary_path:
            temporary_path.write_text("".join(rows), encoding="utf-8")
    if output:
        with write_atomically(output) as temporary_path:
            temporary_path.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
