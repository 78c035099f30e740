"""The shipped weights: the encoder and the heads of en_deci.

The parser comes from its own publisher, so the pipeline is assembled on the user's machine.
"""

import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.pipeline import Lemmatizer
from spacy.util import load_config, load_model_from_config

from ..analysis.sentence_encoder import copy_sentence_encoder
from ..components.encoder_files import SHIPPED_DIRECTORY, SHIPPED_NAME, save_encoder
from ..components.head import Head
from ..util.errors import DeciError
from ..util.files import write_atomically
from .credits import CREDITS
from .wheels import build_wheel

PARSER_STAGES = ("tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner")


def export_weights(trained: Path, output: Path = SHIPPED_DIRECTORY) -> None:
    """Write a trained pipeline's own weights, and a config that says where the rest comes from.

    The shipped encoder's files are copied if the pipeline used it frozen.
    """
    nlp = spacy.load(trained)
    if nlp.pipe_factories.get("transformer") != "deci_transformer":
        raise DeciError(f"Can't ship {trained}: it was not trained from configs/deci.cfg.")
    config = nlp.config.copy()
    for name in PARSER_STAGES:
        config["components"][name] = {"source": "${paths.parser}"}
    settings = config["components"]["transformer"]
    with write_atomically(output) as staging_path:
        staging_path.mkdir()
        if settings["encoder"] == SHIPPED_NAME and not settings["learn_rate_factor"]:
            shutil.copytree(SHIPPED_DIRECTORY / "transformer", staging_path / "transformer")
        else:
            model = nlp.get_pipe("transformer").model  # type: ignore[attr-defined]
            save_encoder(model.transformer, model.tokenizer, staging_path / "transformer")
        settings.update(encoder=SHIPPED_NAME, learn_rate_factor=0.0)
        config["components"]["event_causality"]["use_gold_scores"] = False
        config.to_disk(staging_path / "config.cfg", interpolate=False)
        for name, component in nlp.pipeline:
            if isinstance(component, Head):
                component.to_disk(staging_path / name, exclude=["vocab"])


def assemble_pipeline() -> Language:
    """Build the pipeline from the shipped weights and the installed parser."""
    nlp = load_model_from_config(load_config(SHIPPED_DIRECTORY / "config.cfg"), auto_fill=True)
    with nlp.select_pipes(enable="transformer"):
        nlp.initialize()
    for name, component in nlp.pipeline:
        if isinstance(component, Head):
            component.from_disk(SHIPPED_DIRECTORY / name, exclude=["vocab"])
    return nlp


def package_pipeline(
    nlp: Language, output: Path, name: str = "deci", sentence_encoder: Path | None = None
) -> Path:
    """Build the wheel of the pipeline en_`name` in the directory `output`.

    sentence_encoder: A directory to include, with the model that `deci summary` loads.
    """
    package_version = version("spacy-deci")
    nlp.meta.update(
        name=name,
        version=package_version,
        description="Finds which event caused which in English text, within and across sentences.",
        license="MIT",
        requirements=[f"spacy-deci>={package_version}"],
        sources=[credit._asdict() for credit in CREDITS],
    )
    index_lemmas(nlp)
    with tempfile.TemporaryDirectory() as directory:
        nlp.to_disk(directory)
        if sentence_encoder is not None:
            copy_sentence_encoder(sentence_encoder, Path(directory))
        return build_wheel(Path(directory), output)


def index_lemmas(nlp: Language) -> None:
    """Convert the lemmatizer's word lists to dicts, so that its lookups take constant time."""
    for _, stage in nlp.components:
        if isinstance(stage, Lemmatizer) and "lemma_index" in stage.lookups:
            table = stage.lookups.get_table("lemma_index")
            for pos, lemmas in list(table.items()):
                table[pos] = dict.fromkeys(lemmas)
