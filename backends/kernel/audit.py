"""Check blocks of solutions against a problem, with none of the search's code or masks."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from queenkit.backends.kernel.jit import Block, compiled, reads
from queenkit.models.problem import Problem


def first_invalid(problem: Problem, block: Block) -> int | None:
    """The index of the first row of the block that is no solution, or None if all are."""
    if not len(block):
        return None
    if block.shape[1:] != (problem.n,):
        return 0
    index = _first_invalid(_forbidden(problem), np.ascontiguousarray(block))
    return index if index >= 0 else None


@lru_cache(maxsize=8)
def _forbidden(problem: Problem) -> NDArray[np.bool_]:
    """For each row and each value of a byte: whether the row's queen may not stand there."""
    forbidden = np.tile(np.arange(256) >= problem.n, (problem.n, 1))
    for row, col in problem.blocked:
        forbidden[row, col] = True
    for row, col in problem.queens:
        forbidden[row] |= np.arange(256) != col
    return forbidden


@compiled(reads(np.bool_, 2), reads(np.uint8, 2))
def _first_invalid(forbidden: NDArray[np.bool_], block: Block) -> int:
    n = block.shape[1]
    for index in range(len(block)):
        columns = sums = differences = faults = 0
        for row in range(n):
            col = block[index, row]
            column = 1 << (col & 31)
            rising, falling = column << row, column << (n - 1 - row)
            faults |= columns & column | sums & rising | differences & falling | forbidden[row, col]
            columns, sums, differences = columns | column, sums | rising, differences | falling
        if faults:
            return index
    return -1
