"""Installing spaCy's parser and NLTK's corpora, neither of which is on PyPI.

They come from conda-forge if a conda client is installed, and otherwise, or if that fails, from
their publishers on GitHub.
"""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

lazy from spacy.util import is_package

from ..util.cache import get_cache_directory
from ..util.download import download_file
from ..util.errors import DeciError
from ..util.files import write_atomically
from ..util.parser import PARSER, PARSER_VERSION
from .wheels import build_wheel, install_wheel

PARSER_URL = "https://github.com/explosion/spacy-models/releases/download"
NLTK_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
NLTK_CORPORA = (
    *("wordnet", "wordnet_ic", "semcor", "propbank"),
    *("abc", "gutenberg", "movie_reviews", "reuters", "webtext"),
)


def ensure_parser() -> None:
    """Install PARSER unless it is installed."""
    if is_package(PARSER):
        return
    release = f"{PARSER}-{PARSER_VERSION}"
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary)
        if _create_conda_environment(f"spacy-model-{PARSER}={PARSER_VERSION}", directory / "env"):
            wheel = build_wheel(next(directory.glob(f"env/**/{PARSER}/{release}")), directory)
        else:
            wheel = directory / f"{release}-py3-none-any.whl"
            download_file(f"{PARSER_URL}/{release}/{wheel.name}", wheel)
        install_wheel(wheel)


def get_nltk_directory() -> Path:
    return get_cache_directory() / "nltk_data"


def ensure_nltk_data() -> Path:
    """Download NLTK_CORPORA unless they are cached, and return their directory.

    Only the owner has access, because NLTK rejects group-writable data.
    """
    target = get_nltk_directory()
    if all((target / "corpora" / name).is_dir() for name in NLTK_CORPORA):
        return target
    with tempfile.TemporaryDirectory() as temporary, write_atomically(target) as staging_path:
        directory = Path(temporary)
        from_conda = _create_conda_environment("nltk_data", directory / "env")
        for name in NLTK_CORPORA:
            if from_conda:
                corpus_path = next(directory.glob(f"env/*/nltk_data/corpora/{name}"))
                shutil.copytree(corpus_path, staging_path / "corpora" / name)
            else:
                download_file(f"{NLTK_URL}/{name}.zip", directory / f"{name}.zip")
                _extract_archive(directory / f"{name}.zip", staging_path / "corpora")
        for path in [staging_path, *staging_path.rglob("*")]:
            path.chmod(0o700 if path.is_dir() else 0o600)
    return target


def _extract_archive(archive: Path, directory: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as files:
            files.extractall(directory)
    except zipfile.BadZipFile as error:
        raise DeciError(f"The download of {archive.name} is damaged: {error}") from error


def _create_conda_environment(package: str, prefix: Path) -> bool:
    """Install `package` without dependencies at `prefix`. Return whether that succeeded."""
    client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if client is None:
        return False
    print(f"Getting {package} from conda-forge", file=sys.stderr)
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    return subprocess.run([client, "create", *options, "--prefix", prefix, package]).returncode == 0
