"""Downloading one file."""

from functools import partial
from pathlib import Path

import requests
from tqdm import tqdm

from .errors import DeciError
from .files import write_atomically
from .retry import call_with_retries

TIMEOUT = (5, 60)
"""Seconds to wait for a connection, and then for each piece of data."""


class InterruptedTransferError(requests.RequestException):
    """The connection failed after the response had started."""


def download_file(url: str, path: Path) -> None:
    """Save `url` as `path`, showing progress. On any failure `path` is unchanged.

    An interrupted transfer or a server error is retried. An unreachable host fails immediately.
    """
    try:
        transfer = partial(_transfer_file, url, path)
        call_with_retries(transfer, is_transient=_is_transient, description=path.name)
    except requests.RequestException as error:
        raise DeciError(f"Can't download {url}: {error}") from error


def _transfer_file(url: str, path: Path) -> None:
    with (
        requests.get(url, stream=True, timeout=TIMEOUT) as response,
        write_atomically(path) as temporary_path,
    ):
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        progress = tqdm(desc=path.name, total=size, unit="B", unit_scale=True)
        with progress, temporary_path.open("wb") as file:
            try:
                for chunk in response.iter_content(1 << 16):
                    progress.update(file.write(chunk))
            except requests.RequestException as error:
                raise InterruptedTransferError(error) from error


def _is_transient(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500
    return isinstance(error, InterruptedTransferError | requests.ReadTimeout)
