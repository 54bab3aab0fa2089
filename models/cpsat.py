"""N-Queens for CP-SAT, six ways.

A formulation adds its constraints to a model and returns the variables that describe the board:
each row's column, or a grid of Booleans. It has the same shape as a student's own model. Placed
queens and blocked squares are the backend's to add.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations, product
from typing import TYPE_CHECKING

from queenkit.models.lines import attacks, open_lines
from queenkit.models.problem import Problem

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

Formulation = Callable[["CpModel", int], "list[IntVar] | list[list[IntVar]]"]


def alldifferent(model: CpModel, n: int) -> list[IntVar]:
    """The queens' columns differ, and so do their rising and their falling diagonals."""
    cols = _positions(model, n, "row")
    model.add_all_different(cols)
    model.add_all_different(cols[r] + r for r in range(n))
    model.add_all_different(cols[r] - r for r in range(n))
    return cols


def pairwise(model: CpModel, n: int) -> list[IntVar]:
    """The same, said of each two queens."""
    cols = _positions(model, n, "row")
    for a, b in combinations(range(n), 2):
        model.add(cols[a] != cols[b])
        model.add(cols[a] + a != cols[b] + b)
        model.add(cols[a] - a != cols[b] - b)
    return cols


def distance(model: CpModel, n: int) -> list[IntVar]:
    """Two queens are some columns apart, but not as many as they are rows apart."""
    cols = _positions(model, n, "row")
    for a, b in combinations(range(n), 2):
        apart = model.new_int_var(1, n - 1, f"apart{a}_{b}")
        model.add_abs_equality(apart, cols[a] - cols[b])
        model.add(apart != b - a)
    return cols


def table(model: CpModel, n: int) -> list[IntVar]:
    """For each two rows, list the pairs of columns where their queens are safe."""
    cols = _positions(model, n, "row")
    for a, b in combinations(range(n), 2):
        safe = [(i, j) for i, j in product(range(n), repeat=2) if not attacks((a, i), (b, j))]
        model.add_allowed_assignments([cols[a], cols[b]], safe)
    return cols


def channelled(model: CpModel, n: int) -> list[IntVar]:
    """Two views, each row's column and each column's row, kept inverse to each other."""
    cols, rows = _positions(model, n, "row"), _positions(model, n, "column")
    model.add_inverse(cols, rows)
    for view in (cols, rows):
        model.add_all_different(view[i] + i for i in range(n))
        model.add_all_different(view[i] - i for i in range(n))
    return cols


def boolean(model: CpModel, n: int) -> list[list[IntVar]]:
    """A Boolean a square: exactly one in each row and column, at most one on each diagonal."""
    queen = [[model.new_bool_var(f"square{r}_{c}") for c in range(n)] for r in range(n)]
    rows, columns, diagonals = open_lines(Problem(n))
    for line in rows + columns:
        model.add_exactly_one(queen[r][c] for r, c in line)
    for line in diagonals:
        model.add_at_most_one(queen[r][c] for r, c in line)
    return queen


def _positions(model: CpModel, n: int, line: str) -> list[IntVar]:
    """A variable for each row (or column): where along it the queen stands."""
    return [model.new_int_var(0, n - 1, f"{line}{i}") for i in range(n)]


@dataclass(frozen=True)
class Entry:
    """A row of the table. `max_size` keeps the solver within about 4 GB."""

    build: Formulation
    about: str
    max_size: int


FORMULATIONS: dict[str, Entry] = {
    "alldifferent": Entry(alldifferent, "three all-different constraints", 500),
    "pairwise": Entry(pairwise, "!= between every two queens", 150),
    "distance": Entry(distance, "the absolute difference of every two columns", 100),
    "table": Entry(table, "the allowed pairs of every two rows", 50),
    "channelled": Entry(channelled, "a row view and a column view, linked", 250),
    "boolean": Entry(boolean, "a Boolean for each square", 1000),
}
