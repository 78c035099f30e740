"""Building a pipeline's wheel, and installing one. Neither needs pip or a network."""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import redirect_stdout
from importlib import invalidate_caches
from importlib.metadata import distributions
from pathlib import Path
from zipfile import BadZipFile

from installer import install
from installer.destinations import SchemeDictionaryDestination
from installer.sources import WheelFile
from installer.utils import get_launcher_kind
lazy from spacy.cli.package import package

from ..util.errors import DeciError
from ..util.files import write_atomically


def build_wheel(pipeline: Path, output: Path) -> Path:
    """Run `spacy package` on a saved pipeline, and put only the wheel in `output`."""
    with tempfile.TemporaryDirectory() as directory:
        _write_package_source(pipeline, Path(directory))
        [source] = Path(directory).iterdir()
        _run_module("build", "--wheel", "--no-isolation", source)
        built = next(source.glob("dist/*.whl"))
        with write_atomically(output / built.name) as temporary_path:
            shutil.move(built, temporary_path)
    return output / built.name


def install_wheel(wheel: Path) -> None:
    """Install `wheel` into this environment without its requirements, replacing any version."""
    scheme = sysconfig.get_paths()
    destination = SchemeDictionaryDestination(scheme, sys.executable, get_launcher_kind())
    try:
        with WheelFile.open(wheel) as source:
            source.validate_record()
            _uninstall_distribution(source.distribution, Path(scheme["purelib"]))
            install(source, destination, {"INSTALLER": b"spacy-deci\n"})
    except (OSError, ValueError, BadZipFile) as error:
        raise DeciError(f"Can't install {wheel.name} in {scheme['purelib']}: {error}") from error
    invalidate_caches()


def _uninstall_distribution(name: str, site_packages: Path) -> None:
    """Delete the files that the RECORD of `name` lists, and the directories that this empties."""
    for distribution in list(distributions(name=name, path=[str(site_packages)])):
        paths = [Path(os.path.normpath(site_packages / file)) for file in distribution.files or ()]
        for path in paths:
            path.unlink(missing_ok=True)
            if path.suffix == ".py":
                for bytecode in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
                    bytecode.unlink()
        directories = {
            directory
            for path in paths
            for directory in (path.parent / "__pycache__", *path.parents)
            if site_packages in directory.parents
        }
        for directory in sorted(directories, reverse=True):
            if directory.is_dir() and not any(directory.iterdir()):
                directory.rmdir()


def _write_package_source(pipeline: Path, directory: Path) -> None:
    """Run `spacy package` in this process, which has already imported the pipeline's libraries."""
    try:
        with redirect_stdout(io.StringIO()) as log:
            package(pipeline, directory, create_sdist=False, silent=False)
    except SystemExit as error:
        raise DeciError(f"`spacy package {pipeline}` failed:\n{log.getvalue()}") from error


def _run_module(*arguments: str | Path) -> None:
    result = subprocess.run(
        [sys.executable, "-m", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode:
        raise DeciError(f"`{' '.join(map(str, arguments))}` failed:\n{result.stdout}")
