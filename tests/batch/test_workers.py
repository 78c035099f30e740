"""Several processes, and a Dask cluster on 127.0.0.1, must write what one process does."""

import os
import signal
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

from spacy_deci.batch.pools import run_job
from spacy_deci.formats.documents import Document

from ..helpers import ROOT, STORY
from ..records import run_deci, write_lines

ARTICLE = (ROOT / "examples/flood.txt").read_text()


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    # The padding makes many shards of little work.
    rows = [{"id": i, "text": (ARTICLE if i % 12 == 0 else STORY) + " " * 12000} for i in range(36)]
    return write_lines(tmp_path_factory.mktemp("collection") / "in.jsonl", rows)


@pytest.fixture(scope="module")
def expected_output(en_deci, source):
    assert run_deci("extract", source, "-o", source.with_name("out.jsonl"), "--processes", 1) == 0
    return source.with_name("out.jsonl").read_bytes()


def start_run(source, output, *options):
    """Start a run, and return when it has saved its first results."""
    command = [sys.executable, "-m", "spacy_deci", "extract", source, "-o", output, *options]
    run, journal = (
        subprocess.Popen(command),
        output.with_name(f".{output.name}.partial") / "journal",
    )
    while not journal.exists() or not journal.stat().st_size:
        assert run.poll() is None
        time.sleep(0.01)
    return run


def test_killed_run_with_two_processes_resumes(source, expected_output, tmp_path):
    output = tmp_path / "out.jsonl"
    run = start_run(source, output, "--processes", "2")
    assert "Another run" in run_deci("extract", source, "-o", output)
    run.kill()
    run.wait()
    assert not output.exists()
    with (tmp_path / ".out.jsonl.partial/journal").open("ab") as journal:
        journal.write(b"half a li")
    assert run_deci("extract", source, "-o", output, "--resume", "--processes", 1) == 0
    assert output.read_bytes() == expected_output


def test_cluster_run_recovers_from_killed_worker_and_killed_client(
    source, expected_output, tmp_path
):
    output = tmp_path / "out.jsonl"
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "local_directory": tmp_path,
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster) as client,
    ):
        options = ["--scheduler", cluster.scheduler_address]
        worker_pid = min(client.run(os.getpid).values())
        run = start_run(source, output, *options)
        os.kill(worker_pid, signal.SIGKILL)
        assert run.poll() is None
        assert run.wait(timeout=300) == 0
        assert output.read_bytes() == expected_output

        output.unlink()
        run = start_run(source, output, *options)
        run.kill()
        run.wait()
        assert not output.exists()
        assert run_deci("extract", source, "-o", output, *options, "--resume") == 0
        assert output.read_bytes() == expected_output


def count_items(shard):
    if shard[0].text == "fail":
        raise OSError("No space left on device")
    return [len(shard)]


def test_worker_count_is_requested_once_and_worker_error_is_not_connection_error(monkeypatch):
    calls = []
    monkeypatch.setattr(Client, "nthreads", lambda client: calls.append(client) or {"worker": 1})
    with LocalCluster(
        n_workers=1, processes=False, protocol="inproc", dashboard_address="127.0.0.1:0"
    ) as cluster:
        documents = [Document("a", 1, "Rain", {})] * 100
        assert list(run_job(count_items, documents, scheduler=cluster.scheduler_address)) == [
            32,
            32,
            32,
            4,
        ]
        assert len(calls) == 1
        with pytest.raises(OSError, match="No space left"):
            list(run_job(count_items, [Document("a", 1, "fail", {})], 1, cluster.scheduler_address))
