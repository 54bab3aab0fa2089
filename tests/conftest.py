import json
import subprocess
import sys
from typing import NamedTuple

import pytest

from queenkit.cli.main import run


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Run a command line in this process."""

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capfd.readouterr())

    return invoke


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list


@pytest.fixture
def cluster(tmp_path):
    """A real Dask scheduler and two worker processes, on loopback."""
    distributed = pytest.importorskip("distributed")

    def start(program, *arguments):
        common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", program, *common, "--scheduler-file", file]
        return subprocess.Popen([*command, *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL)

    file = tmp_path / "scheduler.json"
    scheduler = start("scheduler", "--port", "0")
    workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        yield Cluster(json.loads(file.read_text())["address"], scheduler, workers)
    finally:
        for process in (scheduler, *workers):
            process.kill()
            process.wait()
