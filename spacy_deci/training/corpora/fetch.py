"""Downloading and verifying the corpora.

`checksums/` lists the SHA-256 of every file that the readers use. The files are verified instead of
the archive, because GitHub's archives of a commit are not reproducible.
"""

import hashlib
import os
import shutil
import tarfile
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ...util.download import download_file
from ...util.errors import DeciError
from ...util.files import write_atomically


@dataclass(frozen=True)
class Source:
    """A repository at one commit, and the files that are read from it.

    `url` is that of a tar archive or, with `per_file`, the prefix of each file's own URL.
    """

    name: str
    url: str
    checksums: Mapping[str, str]
    per_file: bool = False


def pin_github(owner: str, name: str, commit: str, *, per_file: bool = False) -> Source:
    """Return the source for the files of `owner/name` that `checksums/{name}.sha256` lists."""
    listing = Path(__file__).with_name("checksums") / f"{name}.sha256"
    rows = (line.split(maxsplit=1) for line in listing.read_text("utf-8").splitlines())
    if per_file:
        url = f"https://raw.githubusercontent.com/{owner}/{name}/{commit}"
    else:
        url = f"https://github.com/{owner}/{name}/archive/{commit}.tar.gz"
    return Source(name, url, {path: digest for digest, path in rows}, per_file)


SOURCES = (
    pin_github("tommasoc80", "EventStoryLine", "46edefee5e82e0917b823abe0a18bf8c7770f15c"),
    pin_github("paramitamirza", "Causal-TimeBank", "43b593a6bb0dde2dc2e4da7a07bb174f2f7c06ad"),
    pin_github("CogComp", "JointConstrainedLearning", "0a34a7c7dca50f1e571fd91a5cb7859c38cf817d"),
    pin_github("tanfiona", "CausalNewsCorpus", "4796c7e89d9b346f8e1280dac441dacde2be6b86"),
    pin_github("phosseini", "CREST", "994f0aaa74476370f8c4d7ad05209fabe3c95537"),
    pin_github("duncanka", "BECAUSE", "1cd73afb1da0d075e8d967c26c9c1053aed766f6"),
)

CONJOINED = pin_github("bethard", "data-archive", "58ee8c171aadb37750dbe47104ad235f3fd27c53")


def fetch_source(source: Source, assets: Path) -> None:
    """Download `source` into `assets`, or copy it from `DECI_CORPORA` if that is set."""
    target = assets / source.name
    if find_checksum_mismatch(source, target) is None:
        return
    with write_atomically(target) as staging_path:
        if local := os.environ.get("DECI_CORPORA"):
            _copy_files(source, Path(local) / source.name, staging_path)
            return
        if source.per_file:
            _download_files(source, staging_path)
        else:
            _download_archive(source, staging_path)
        if mismatch := find_checksum_mismatch(source, staging_path):
            raise DeciError(f"In {source.url}, {mismatch}.")


def find_checksum_mismatch(source: Source, directory: Path) -> str | None:
    """Describe the first missing or corrupt file in `directory`, or return None."""
    for name, digest in source.checksums.items():
        if not (directory / name).is_file():
            return f"{name} is missing"
        if hashlib.sha256((directory / name).read_bytes()).hexdigest() != digest:
            return f"{name} is damaged or truncated (its SHA-256 is wrong)"
    return None


def _copy_files(source: Source, directory: Path, staging_path: Path) -> None:
    if mismatch := find_checksum_mismatch(source, directory):
        raise DeciError(f"In {directory}, which DECI_CORPORA names, {mismatch}.")
    for name in source.checksums:
        (staging_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(directory / name, staging_path / name)


def _download_files(source: Source, staging_path: Path) -> None:
    for name in source.checksums:
        download_file(f"{source.url}/{quote(name)}", staging_path / name)


def _download_archive(source: Source, staging_path: Path) -> None:
    with tempfile.TemporaryDirectory() as directory:
        archive = Path(directory) / f"{source.name}.tar.gz"
        download_file(source.url, archive)
        try:
            with tarfile.open(archive) as tar:
                for member in tar:
                    name = member.name.partition("/")[2]
                    if name in source.checksums and (file := tar.extractfile(member)):
                        (staging_path / name).parent.mkdir(parents=True, exist_ok=True)
                        (staging_path / name).write_bytes(file.read())
        except (tarfile.TarError, EOFError) as error:
            raise DeciError(f"{source.url} is damaged or truncated: {error}") from error
