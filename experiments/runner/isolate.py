"""Hard limits. The template forks a process for each job, watches it, and kills it if it must.

The run shares a process group with a guard, which only waits on a pipe from the template. If the
template dies, even by kill -9, the guard kills the group: the run and whatever it has started.
"""

import gc
import os
import resource
import signal
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

import psutil

from queenkit.backends.pools import Link
from queenkit.backends.pools.child import ending
from queenkit.experiments.runner import machine
from queenkit.experiments.runner.job import Ending, Job, Outcome
from queenkit.experiments.runner.measure import measure, megabytes
from queenkit.experiments.runner.warmup import warm_template

POLL_SECONDS = 0.02
FAMILY_SECONDS = 0.25  # between two looks for programs that the run has started
GRACE_SECONDS = 1.5  # past the time limit, for a run to stop by itself and report
LOADING_SECONDS = 10.0  # on top of the time limit, for a model file to import what it needs
CHECKING_SECONDS = 1800.0


def run_isolated(job: Job, link: Link) -> Outcome:
    """A task for a template. Whatever the job does, the result is an outcome."""
    warm_template(job)
    described = machine.hardware() | machine.software()
    gc.freeze()  # or a fork's first collection would copy every page, on the clock
    alive, held = os.pipe()
    guard = _fork(lambda: _guard(alive, held))
    os.setpgid(guard, guard)
    receiver, sender = Pipe(duplex=False)
    try:
        run = _fork(lambda: _run(job, guard, held, sender))
        sender.close()
        watch = _Watch(job, run)
        watch.follow(receiver)
        os.kill(run, signal.SIGKILL)
        _, status, usage = os.wait4(run, 0)
    finally:
        with suppress(OSError):
            os.killpg(guard, signal.SIGKILL)
        os.waitpid(guard, 0)
        receiver.close()
        os.close(alive)
        os.close(held)
    outcome = watch.conclusion(os.waitstatus_to_exitcode(status), usage)
    outcome.machine = described
    return outcome


def _fork(work: Callable[[], None]) -> int:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()  # the template's other threads only sleep, and hold no lock
    if pid:
        return pid
    try:
        work()
    finally:
        os._exit(1)


def _guard(alive: int, held: int) -> None:
    os.setpgid(0, 0)
    os.close(held)
    os.read(alive, 1)
    os.killpg(0, signal.SIGKILL)


def _run(job: Job, group: int, held: int, sender: Connection) -> None:
    os.setpgid(0, group)
    os.close(held)
    for stream in (1, 2):  # what a model prints would wreck the progress line, or fill a disk
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(OSError):  # if the machine runs out of memory first, let it take this process
        Path("/proc/self/oom_score_adj").write_text("1000")
    measure(job, lambda kind, content: sender.send((kind, content)))


class _Watch:
    """What the template knows of one run."""

    def __init__(self, job: Job, pid: int) -> None:
        self.job, self.outcome, self.stage = job, Outcome(), "loading"
        self.files: dict[str, str | None] = {}
        self.family, self.looked = [psutil.Process(pid)], time.monotonic()
        self.started, self.cpu_before = time.monotonic(), 0.0
        self.deadline = self.started + job.settings.seconds + LOADING_SECONDS
        self.start_memory = self.peak_memory = self._memory()
        self.ended = self.started

    def follow(self, receiver: Connection) -> None:
        """Return when the run has finished, has died, or must be killed."""
        with suppress(EOFError, OSError, psutil.Error):
            while self.stage != "checked" and not self._late() and not self._too_large():
                if receiver.poll(POLL_SECONDS):
                    self._hear(*receiver.recv())
                elif self.family[0].status() == psutil.STATUS_ZOMBIE and not receiver.poll():
                    break  # a process that it started may still hold the pipe open
                if self.stage in ("loading", "started"):
                    self.peak_memory = max(self.peak_memory, self._memory())
        self.ended = time.monotonic()

    def conclusion(self, exit_code: int, usage: resource.struct_rusage) -> Outcome:
        outcome, limit = self.outcome, self.job.memory_limit
        if self.stage in ("loading", "started"):
            self.peak_memory = max(self.peak_memory, megabytes(usage))
            outcome.seconds = self.ended - self.started
            outcome.cpu_seconds = usage.ru_utime + usage.ru_stime - self.cpu_before
        if self._too_large():
            outcome.status, outcome.note = Ending.MEMORY, f"it took more than {limit:g} MB"
        elif self.stage == "searched":
            outcome.status, outcome.note = Ending.FAILED, "its boards could not be checked"
        elif self.stage != "checked" and self.ended > self.deadline:
            what = "was still loading" if self.stage == "loading" else "would not stop"
            outcome.status, outcome.note = Ending.TIMEOUT, f"it {what}, and was killed"
        elif self.stage != "checked":
            outcome.status, outcome.note = Ending.FAILED, f"its process {ending(exit_code)}"
        outcome.start_memory_mb, outcome.peak_memory_mb = self.start_memory, self.peak_memory
        outcome.files = {path: digest for path, digest in self.files.items() if digest}
        return outcome

    def _hear(self, kind: str, content: Any) -> None:
        if kind == "file":
            path, digest = content
            self.files[path] = self.files.get(path, digest) and digest
            return
        self.stage = kind
        if kind == "started":
            self.start_memory, self.cpu_before = content
            self.started, self.peak_memory = time.monotonic(), self.start_memory
            self.deadline = self.started + self.job.settings.seconds + GRACE_SECONDS
        else:
            self.outcome, self.deadline = content, time.monotonic() + CHECKING_SECONDS
            self.peak_memory = max(self.peak_memory, content.peak_memory_mb)

    def _late(self) -> bool:
        return time.monotonic() > self.deadline

    def _too_large(self) -> bool:
        return self.peak_memory - self.start_memory > self.job.memory_limit

    def _memory(self) -> float:
        """Resident now, in MB, with the programs that it has started."""
        if time.monotonic() - self.looked > FAMILY_SECONDS:
            self.family[1:], self.looked = self.family[0].children(recursive=True), time.monotonic()
        total = 0
        for process in self.family:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total / 2**20
