"""Imports and compilation, done before any clock starts."""

import sys
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from queenkit.backends import cpsat, sat
from queenkit.backends.counting import count
from queenkit.backends.driver import Search
from queenkit.backends.interface import Compiled
from queenkit.experiments.runner.job import BACKTRACKER, Job
from queenkit.models.errors import QueenkitError
from queenkit.models.problem import Problem

BRIEF_SECONDS = 0.1
# Between them, and run to their end, these call all the compiled code that a larger job may.
STAND_INS = (Problem(12), Problem(13), Problem(12, blocked=[(0, 1)]))

_warmed: set[tuple[object, ...]] = set()


def warm_template(job: Job) -> None:
    """Load what the job needs. No user's code and no solver runs: a template must not crash."""
    either = (*cpsat.IMPORTS, *sat.IMPORTS) if job.engine == "user" else ()
    for module in (*job.traits.imports, *either):
        import_module(module)
    if job.engine != BACKTRACKER:
        return
    backend, problem, settings = job.backend, job.problem, job.settings
    kind = (backend.name, job.counting, settings.symmetry, settings.tuned, settings.limit)
    in_bulk = isinstance(backend, Compiled) and backend.in_bulk(problem, settings, job.counting)
    compiled = in_bulk or bool(job.traits.imports)
    if compiled and _is_new(kind):
        for stand_in in STAND_INS:
            _throw_away(job, stand_in, None)
    if _is_new((*kind, problem.n, problem.plain, compiled)):
        for _ in range(5):  # one that overran was waiting for the compiler, and may want it again
            if _throw_away(job, problem, BRIEF_SECONDS) < 2 * BRIEF_SECONDS:
                break
    _forget_answers()


def warm_fork(job: Job) -> None:
    """A fork's first search pays to map the solver's code in again, so let a tiny one be first."""
    if job.traits.trusted:
        _throw_away(job, Problem(5), None)


def _is_new(kind: tuple[object, ...]) -> bool:
    new = kind not in _warmed
    _warmed.add(kind)
    return new


def _throw_away(job: Job, problem: Problem, seconds: float | None) -> float:
    """Search for nothing but the side effects, and return how long it took."""
    started, before = time.monotonic(), set(threading.enumerate())
    settings = replace(job.settings, time_limit=seconds)
    with suppress(QueenkitError):  # the job itself will say so
        search = Search(problem, job.backend, settings, audit=True, contained=True)
        if job.counting:
            count(search)
        else:
            deque(search.batches(), maxlen=0)
    for thread in set(threading.enumerate()) - before:  # a fork must not cut a compiler short
        thread.join()
    return time.monotonic() - started


def _forget_answers() -> None:
    """The kernel remembers its plans, and making them is part of a run's work."""
    if plans := sys.modules.get("queenkit.backends.kernel.plan"):
        plans.plan_count.cache_clear()
