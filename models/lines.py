"""The board as the formulations see it: lines of squares, each holding at most one queen."""

from collections import defaultdict
from typing import NamedTuple

from queenkit.models.problem import Problem, Square

Line = list[Square]


class Lines(NamedTuple):
    """Every row and column, even an empty one, and each diagonal with two squares or more."""

    rows: list[Line]
    columns: list[Line]
    diagonals: list[Line]


def attacks(a: Square, b: Square) -> bool:
    """Whether two different squares share a row, a column or a diagonal."""
    down, across = abs(a[0] - b[0]), abs(a[1] - b[1])
    return a != b and (down == 0 or across == 0 or down == across)


def open_columns(problem: Problem) -> list[list[int]]:
    """For each row, the columns that are neither blocked nor attacked by a placed queen."""
    n = problem.n
    closed = set(problem.blocked)
    for row, col in problem.queens:
        closed.update((row, c) for c in range(n) if c != col)
        for slope in (-1, 0, 1):
            closed.update((r, col + slope * (r - row)) for r in range(n) if r != row)
    return [[col for col in range(n) if (row, col) not in closed] for row in range(n)]


def open_lines(problem: Problem) -> Lines:
    """The lines of the board, without the squares that are already impossible."""
    rows = [[(row, col) for col in cols] for row, cols in enumerate(open_columns(problem))]
    columns: list[Line] = [[] for _ in rows]
    rising, falling = defaultdict(list), defaultdict(list)
    for line in rows:
        for row, col in line:
            columns[col].append((row, col))
            rising[row + col].append((row, col))
            falling[row - col].append((row, col))
    diagonals = [line for line in (*rising.values(), *falling.values()) if len(line) > 1]
    return Lines(rows, columns, diagonals)
