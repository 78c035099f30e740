"""`deci install`."""

import tempfile
from pathlib import Path

lazy from ..analysis.sentence_encoder import find_model_directory
lazy from ..packaging.resources import ensure_parser
lazy from ..packaging.weights import assemble_pipeline, package_pipeline
lazy from ..packaging.wheels import install_wheel


def install() -> None:
    """Build en_deci from the shipped weights and install it. After that it needs no network."""
    print("1/3 Getting the parser and the sentence encoder", flush=True)
    ensure_parser()
    sentence_encoder = find_model_directory()
    nlp = assemble_pipeline()
    with tempfile.TemporaryDirectory() as directory:
        print("2/3 Building the package", flush=True)
        wheel = package_pipeline(nlp, Path(directory), sentence_encoder=sentence_encoder)
        print("3/3 Installing it", flush=True)
        install_wheel(wheel)
    print('Done. Load it with spacy.load("en_deci").')
