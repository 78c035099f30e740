"""Running spaCy's training loop, on Docs in memory or resumably on a corpus."""

import io
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config
from thinc.api import Config

from ..formats.docbins import write_docs
from ..util.digests import compute_digest
from .reader import list_docbins

PROGRESS_KEY = "deci_training"


def merge_configs(paths: Sequence[Path], overrides: Mapping[str, Any]) -> Config:
    """Load a config, with each later file overriding parts of it."""
    merged = reduce(Config.merge, map(load_config, paths))
    return Config().from_str(
        merged.to_str(interpolate=False), interpolate=False, overrides=dict(overrides)
    )


def train_on_docs(config: Config, docs: Sequence[Doc], dev_doc: Doc, gpu_id: int) -> Language:
    """Train `config` on `docs` and return the pipeline after the last step.

    No checkpoint is selected, so the evaluation that spaCy requires runs once, on `dev_doc`.
    """
    config = config.copy()
    config["training"]["eval_frequency"] = sys.maxsize
    with tempfile.TemporaryDirectory() as directory:
        for name, part in (("train", docs), ("dev", [dev_doc])):
            config["paths"][name] = str(Path(directory, f"{name}.spacy"))
            write_docs(part, Path(config["paths"][name]))
        return train(init_nlp(config, use_gpu=gpu_id), use_gpu=gpu_id, stdout=io.StringIO())[0]


def make_step_recorder() -> Callable[[Language, dict[str, Any]], None]:
    """Return a `before_update` callback that records the step in `nlp.meta`."""

    def record_step(nlp: Language, state: dict[str, Any]) -> None:
        progress = nlp.meta.setdefault(PROGRESS_KEY, {"first_step": 0})
        progress["step"] = progress["first_step"] + state["step"]

    return record_step


def train_resumably(config: Config, output_directory: Path, gpu_id: int) -> None:
    """Train into `output_directory`/model-last, which spaCy saves at each evaluation.

    A checkpoint of the same config and data is continued, with the rest of the learning rate's
    decay and a new optimizer.
    """
    fingerprint = _fingerprint_run(config)
    last, resumed = output_directory / "model-last", output_directory / "model-resumed"
    if _read_step(last, fingerprint) > _read_step(resumed, fingerprint):
        shutil.rmtree(resumed, ignore_errors=True)
        last.rename(resumed)  # since spaCy deletes model-last when it starts
    step = _read_step(resumed, fingerprint)
    config = config.copy()
    config["training"]["before_update"] = {"@callbacks": "spacy_deci.step_recorder.v1"}
    schedule = config["training"]["optimizer"]["learn_rate"]
    if step:
        remaining = max(schedule["total_steps"] - step, 1)
        decay_steps = max(schedule["total_steps"] - schedule["warmup_steps"], 1)
        schedule["initial_rate"] *= min(remaining / decay_steps, 1)
        schedule["warmup_steps"] = min(schedule["warmup_steps"], remaining // 20)
        schedule["total_steps"] = config["training"]["max_steps"] = remaining
        config["training"]["seed"] = config["system"]["seed"] + step
        print(f"Resuming at step {step}")
    nlp = init_nlp(config, use_gpu=gpu_id)
    if step:
        nlp.from_disk(resumed, exclude=["config", "meta"])
    nlp.meta[PROGRESS_KEY] = {"fingerprint": fingerprint, "first_step": step, "step": step}
    output_directory.mkdir(parents=True, exist_ok=True)
    train(nlp, output_directory, use_gpu=gpu_id)
    shutil.rmtree(resumed, ignore_errors=True)
    meta = srsly.read_json(last / "meta.json")
    del meta[PROGRESS_KEY]  # a finished run is not a checkpoint
    srsly.write_json(last / "meta.json", meta)


def _fingerprint_run(config: Config) -> str:
    files = list_docbins(Path(config["paths"]["train"]))
    return compute_digest([config.to_str(), [compute_digest(file.read_bytes()) for file in files]])


def _read_step(checkpoint: Path, fingerprint: str) -> int:
    """Return the step of `checkpoint`, or 0 if it is incomplete or from another run.

    spaCy writes `vocab` last, so its strings file marks a complete checkpoint.
    """
    meta_path, strings_path = checkpoint / "meta.json", checkpoint / "vocab" / "strings.json"
    if not strings_path.exists() or strings_path.stat().st_mtime < meta_path.stat().st_mtime:
        return 0
    progress = srsly.read_json(meta_path).get(PROGRESS_KEY, {})
    return progress["step"] if progress.get("fingerprint") == fingerprint else 0
