"""Running a Job in this process, in a process pool or on a Dask cluster, with results in order."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread

from ..formats.result import Result
from ..util.errors import DeciError
from ..util.terminal import print_message
from .fingerprint import compute_model_fingerprint
from .shards import Item, Shard, make_shards
from .sizing import choose_process_count, count_cores
from .worker import Job

PENDING_SHARDS_PER_WORKER = 4
"""Bounds the memory that submitted shards and their results occupy."""

MIN_CLUSTER_WORKERS = 16
"""A smaller cluster is sent shards for this many workers, since more may join during the run."""


def run_job(
    job: Job, items: Iterable[Item], process_count: int | None = 1, scheduler: str | None = None
) -> Iterator[Result]:
    """Yield one result for each item, in order. A `process_count` of None is chosen here."""
    shards = make_shards(items)
    if scheduler:
        with _connect_to_cluster(scheduler) as (executor, worker_count):
            yield from _map_shards(executor, job, shards, max(worker_count, MIN_CLUSTER_WORKERS))
        return
    if process_count is None:
        process_count, shards = choose_process_count(shards)
    if process_count == 1:
        for shard in shards:
            yield from job(shard)
    else:
        with _start_processes(process_count) as executor:
            yield from _map_shards(executor, job, shards, process_count)


def fetch_model_fingerprint(model: str, scheduler: str | None) -> str | None:
    """Fingerprint `model` where it will run, since it need not be installed beside the client."""
    if not scheduler:
        return compute_model_fingerprint(model)
    with _connect_to_cluster(scheduler) as (executor, _):
        return executor.submit(compute_model_fingerprint, model).result()


def _map_shards(
    executor: Executor, job: Job, shards: Iterable[Shard], worker_count: int
) -> Iterator[Result]:
    max_pending = PENDING_SHARDS_PER_WORKER * worker_count
    pending: deque[Future[list[Result]]] = deque()
    try:
        for shard in shards:
            pending.append(executor.submit(job, shard))
            while pending and (pending[0].done() or len(pending) >= max_pending):
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


@contextmanager
def _start_processes(process_count: int) -> Iterator[Executor]:
    thread_count = max(count_cores() // process_count, 1)
    try:
        with ProcessPoolExecutor(
            process_count, get_context("spawn"), _initialize_worker, (thread_count,)
        ) as executor:
            yield executor
    except BrokenProcessPool:
        raise DeciError(
            "A worker process was terminated, possibly for lack of memory. "
            f"Pass --processes with a value under {process_count}."
        ) from None


def _initialize_worker(thread_count: int) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(thread_count))
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent does. A worker of a killed command would otherwise block forever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _connect_to_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Yield an executor and the current worker count. Dask reruns a lost worker's shards."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ModuleNotFoundError as error:
        raise DeciError("--scheduler needs Dask: pip install '.[dask]'") from error
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DeciError(f"Can't connect to the scheduler at {address}: {error}") from error
    try:
        with client:
            worker_count = len(client.nthreads())
            if not worker_count:
                print_message("note", f"Waiting for workers to join {address}")
            yield client.get_executor(pure=False), worker_count
    except KilledWorker as error:
        raise DeciError(f"One shard terminated every worker that ran it: {error}") from error
    except (CancelledError, CommClosedError) as error:
        raise DeciError(
            f"Lost connection to the scheduler at {address}. Continue with --resume."
        ) from error
