"""A real scheduler and real worker processes, on loopback."""

import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager

import numpy as np
import pandas as pd
import pytest
from distributed import Client

import techtrend
from techtrend.analysis.trends.clusters import cluster_documents
from techtrend.core.home import Home
from techtrend.tasks.runtime.dask_map import ClusterError, ClusterMap


@contextmanager
def process(*arguments, folder):
    started = subprocess.Popen([sys.executable, "-m", *arguments], cwd=folder, stderr=subprocess.DEVNULL)
    try:
        yield started
    finally:
        started.kill()
        started.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
def scheduler(tmp_path):
    port = free_port()
    options = ("--host", "127.0.0.1", "--port", str(port), "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with (
        process("distributed.cli.dask_scheduler", *options, folder=tmp_path),
        Client(f"tcp://127.0.0.1:{port}", timeout=60, set_as_default=False) as client,
    ):
        yield client


def results(home):
    techtrend.trends(home=home.root)
    techtrend.forecast(home=home.root, trials=2)
    views = ("trends", "patent_phrases", "forecasts")
    return {view: techtrend.sql(f"FROM {view} ORDER BY ALL", home=home.root).to_frame() for view in views}


def test_workers_give_the_local_results_even_when_one_is_killed(home, world, loaded_sample, scheduler, tmp_path):
    techtrend.ingest("prices", loaded_sample[0].inbox("prices"), home=home.root)
    remote, address = Home(tmp_path / "remote"), scheduler.scheduler.address
    shutil.copytree(home.root, remote.root, ignore=shutil.ignore_patterns("cache"))
    remote.settings_file.write_text(f'dask_scheduler = "{address}"\n{remote.settings_file.read_text()}')
    worker = ("distributed.cli.dask_worker", address, "--no-nanny", "--no-dashboard", "--nthreads", "1")
    worker += ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--memory-limit", "0")

    with process(*worker, folder=tmp_path) as doomed, process(*worker, folder=tmp_path):
        scheduler.wait_for_workers(2, timeout=60)

        def kill_one_once_both_are_busy():
            deadline = time.monotonic() + 120
            while not all(scheduler.processing().values()) and time.monotonic() < deadline:
                time.sleep(0.05)
            doomed.kill()

        threading.Thread(target=kill_one_once_both_are_busy, daemon=True).start()
        on_workers = results(remote)
        assert doomed.poll() is not None
        # The sample is too small for any document to be left out of the landmarks.
        vectors, landmarks = np.random.default_rng(0).standard_normal((900, 16), np.float32), np.arange(300)
        with closing(ClusterMap(address)) as cluster:
            placed = cluster_documents(vectors, landmarks, 10, 0, map=cluster).labels
    assert np.array_equal(placed, cluster_documents(vectors, landmarks, 10, 0).labels)
    for view, local in results(home).items():
        assert len(local)
        pd.testing.assert_frame_equal(on_workers[view], local, obj=view)


def test_no_workers_or_no_scheduler_is_a_quick_clear_error(scheduler, monkeypatch):
    monkeypatch.setattr("techtrend.tasks.runtime.dask_map._CONNECT_SECONDS", 2)
    monkeypatch.setattr("techtrend.tasks.runtime.dask_map._FIRST_WORKER_SECONDS", 1)
    cases = {scheduler.scheduler.address: "has no workers", f"tcp://127.0.0.1:{free_port()}": "cannot be reached"}
    for address, cause in cases.items():
        cluster = ClusterMap(address)
        with pytest.raises(ClusterError, match=cause):
            list(cluster(abs, [-1]))
        cluster.close()
