"""Count the solutions that a symmetry maps onto themselves, for Burnside's lemma.

Such a solution holds, with each queen, all of that queen's images. So the search places a whole
orbit of squares at a time. It has half the depth of the full search at most, and needs no batches.
"""

from typing import NamedTuple

import numpy as np

from queenkit.backends.kernel.jit import INT, Ints, Stopped, compiled, reads, writes
from queenkit.backends.kernel.lanes import lowest_bit
from queenkit.models.symmetry import Symmetry

_FUEL = 1 << 21  # nodes between returns to Python
_ROWS, _COLUMNS, _SUMS, _DIFFERENCES, _UNTRIED = range(5)


class Orbits(NamedTuple):
    """The orbits of squares under one symmetry."""

    board: Ints  # the squares whose orbit is allowed, and does not attack itself
    lines: Ints  # by square: masks of the rows, columns and two kinds of diagonal of its orbit


def orbits_of(board: Ints, symmetry: Symmetry) -> Orbits:
    """The board must have this symmetry."""
    n = len(board)
    rows, cols = np.indices((n, n))
    lines = np.zeros((n, n, 4), np.int64)
    squares = []
    for _ in range(4):
        lines |= 1 << np.stack([rows, cols, rows + cols, n - 1 - rows + cols], axis=-1)
        squares.append(rows * n + cols)
        rows, cols = symmetry.of_square((rows, cols), n)  # type: ignore[arg-type, assignment]
    size = 4 // (np.array(squares) == squares[0]).sum(axis=0)
    peaceful = (np.bitwise_count(lines) == size[..., None]).all(axis=-1)
    return Orbits(board & (peaceful << np.arange(n)).sum(axis=1), lines)


def count_fixed(orbits: Orbits, first: int, stopped: Stopped) -> int | None:
    """The fixed solutions whose queen in row 0 is in column `first`; None if stopped."""
    stack = np.zeros((len(orbits.board) + 1, 5), np.int64)
    stack[0, _UNTRIED] = orbits.board[0] & 1 << first
    total = depth = 0
    while depth >= 0:
        if stopped():
            return None
        found, depth = _search(*orbits, stack, depth)
        total += found
    return total


@compiled(reads(np.int64), reads(np.int64, 3), writes(np.int64, 2), INT)
def _search(board: Ints, lines: Ints, stack: Ints, depth: int) -> tuple[int, int]:
    """Returns the solutions found, and the depth to go on from: -1 at the end."""
    n = len(board)
    found = 0
    for _ in range(_FUEL):
        untried = stack[depth, _UNTRIED]
        if untried == 0:
            depth -= 1
            if depth < 0:
                break
            continue
        stack[depth, _UNTRIED] = untried & (untried - 1)
        row, col = lowest_bit(~stack[depth, _ROWS]), lowest_bit(untried)
        for kind in range(4):
            stack[depth + 1, kind] = stack[depth, kind] | lines[row, col, kind]
        row = lowest_bit(~stack[depth + 1, _ROWS])
        if row == n:
            found += 1
            continue
        # What is placed is symmetric, so if a square is safe then so is its whole orbit.
        depth += 1
        diagonals = stack[depth, _SUMS] >> row | stack[depth, _DIFFERENCES] >> (n - 1 - row)
        stack[depth, _UNTRIED] = board[row] & ~(stack[depth, _COLUMNS] | diagonals)
    return found, depth
