"""What tests in several folders share."""

import subprocess
import sys
from functools import cache
from itertools import combinations, permutations
from pathlib import Path

import pytest

from queenkit.models.problem import Problem

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
QUEENKIT = [sys.executable, "-m", "queenkit"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the published instances are absent")


@cache
def _plain_boards(n):
    return [
        columns
        for columns in permutations(range(n))
        if all(abs(columns[a] - columns[b]) != b - a for a, b in combinations(range(n), 2))
    ]


def brute_force(problem):
    """Every solution in lexicographic order, by trying every permutation. For n up to 9."""
    return [
        columns
        for columns in _plain_boards(problem.n)
        if problem.queens <= set(enumerate(columns))
        and not problem.blocked & set(enumerate(columns))
    ]


def random_problem(rng, n):
    """A few queens and some blocked squares, more often than not with solutions."""
    squares = [(row, col) for row in range(n) for col in range(n)]
    queens = rng.sample(squares, min(n, rng.choice([0, 0, 1, 1, 2])))
    return Problem(n, queens, rng.sample(squares, rng.randrange(n + 1)))


def run_process(*args, **options):
    """Run the command line in a process of its own."""
    command = [*QUEENKIT, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
