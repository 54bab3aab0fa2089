"""Every published instance gets its verdict, and its count where that is known."""

import csv

import pytest
from helpers import SHARED, needs_shared

import queenkit as qk

pytestmark = needs_shared

DATA = SHARED / "data"
ROWS = (
    list(csv.DictReader((DATA / "answers.csv").read_text().splitlines())) if DATA.is_dir() else []
)


def problem_of(row):
    diagonals = int(row["diagonals"]) if row["diagonals"] else None
    return qk.read_problem(DATA / row["file"], diagonals=diagonals)


def each(rows):
    return pytest.mark.parametrize("row", rows, ids=[row["file"] for row in rows])


@each(ROWS)
def test_the_default_backend(row):
    problem = problem_of(row)
    assert qk.solve(problem, limit=1).count == (row["satisfiable"] == "yes")
    if row["count"]:
        assert qk.count(problem) == int(row["count"])


@pytest.mark.slow
@each(ROWS)
def test_every_engine_that_is_quick_enough(row):
    problem = problem_of(row)
    rows = problem.n - len(problem.queens)
    if rows > 28 or (rows > 15 and "diag" in row["file"]):
        assert (qk.count(problem) > 0) == (row["satisfiable"] == "yes")
        return
    engines = ["bitmask:constrained", "cpsat:boolean", "sat", "sat:product@cadical195"]
    engines += ["array", "bitmask", "cpsat"] if rows <= 15 else []
    comparison = qk.cross_check(problem, engines)
    assert comparison, str(comparison)
    assert comparison.rows[0].result.count == qk.count(problem)
