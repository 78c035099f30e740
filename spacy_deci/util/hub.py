"""Pinned revisions of the models that come from the Hugging Face hub."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

lazy from huggingface_hub import hf_hub_download
lazy from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from .errors import DeciError
from .retry import call_with_retries

COMMON_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
ROBERTA_FILES = (*COMMON_FILES, "vocab.json", "merges.txt")
BERT_FILES = (*COMMON_FILES, "vocab.txt")
MINILM_FILES = (*BERT_FILES, "special_tokens_map.json")


class PinnedModel(NamedTuple):
    repository: str
    revision: str
    files: tuple[str, ...]


PINNED_MODELS = (
    PinnedModel(
        "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", ROBERTA_FILES
    ),
    PinnedModel(
        "FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59", ROBERTA_FILES
    ),
    PinnedModel(
        "google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594", BERT_FILES
    ),
    PinnedModel(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        MINILM_FILES,
    ),
    PinnedModel(
        "sentence-transformers/all-MiniLM-L12-v2",
        "a50ef00143b4d5391434df20ae11632588ac25be",
        MINILM_FILES,
    ),
)


def get_pinned_revision(name: str) -> str | None:
    """Return the pinned commit hash of model `name`, whose owner is optional, or None."""
    model = _find_pinned_model(name)
    return model.revision if model else None


def fetch_model(name: str) -> str:
    """Return the argument for `from_pretrained` that loads the model `name`.

    For a pinned model, this is the directory of its revision in the hub's cache. Only missing files
    are downloaded. A local directory or any other name is returned unchanged.
    """
    model = _find_pinned_model(name)
    if model is None:
        return name
    paths = [_download_file(model, filename) for filename in model.files]
    return str(paths[0].parent)


def _find_pinned_model(name: str) -> PinnedModel | None:
    if Path(name).is_dir():
        return None
    for model in PINNED_MODELS:
        if name in (model.repository, model.repository.partition("/")[2]):
            return model
    return None


def _download_file(model: PinnedModel, filename: str) -> Path:
    download = partial(hf_hub_download, model.repository, filename, revision=model.revision)
    description = f"{filename} of {model.repository}"
    try:
        return Path(
            call_with_retries(download, is_transient=_is_transient, description=description)
        )
    except Exception as error:  # the errors of the hub's HTTP client have no narrower base class
        raise DeciError(
            f"Can't download {description} at revision {model.revision}: {error}"
        ) from error


def _is_transient(error: Exception) -> bool:
    """Reject client errors, an unreachable hub and file system errors. The rest are transfers."""
    if isinstance(error, HfHubHTTPError):
        return error.response.status_code >= 500
    if isinstance(error, LocalEntryNotFoundError | ValueError):
        return False
    return not isinstance(error, OSError) or isinstance(error, ConnectionError) or not error.errno
