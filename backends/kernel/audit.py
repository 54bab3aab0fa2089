"""Check blocks of solutions against a problem, with none of the search's code or masks."""

from functools import lru_cache

import numpy as np

from queenkit.backends.kernel.jit import Block, Ints, compiled, reads
from queenkit.models.problem import Problem


def first_invalid(problem: Problem, block: Block) -> int | None:
    """The index of the first row of the block that is no solution, or None if all are."""
    if not len(block):
        return None
    if block.shape[1:] != (problem.n,):
        return 0
    index = _first_invalid(_column_bits(problem), np.ascontiguousarray(block))
    return index if index >= 0 else None


@lru_cache(maxsize=8)
def _column_bits(problem: Problem) -> Ints:
    """For each row and each value of a byte: that column's bit, or 0 if no queen may be there."""
    bits = np.zeros((problem.n, 256), np.int64)
    bits[:, : problem.n] = 1 << np.arange(problem.n)
    for row, col in problem.blocked:
        bits[row, col] = 0
    for row, col in problem.queens:
        bits[row] &= 1 << col
    return bits


@compiled(reads(np.int64, 2), reads(np.uint8, 2))
def _first_invalid(bits: Ints, block: Block) -> int:
    n = block.shape[1]
    for index in range(len(block)):
        columns = rising = falling = clashes = 0
        for row in range(n):
            queen = bits[row, block[index, row]]
            clashes |= queen & (rising | falling)
            columns, rising, falling = (
                columns | queen,
                (rising | queen) >> 1,
                (falling | queen) << 1,
            )
        if clashes or columns != (1 << n) - 1:
            return index
    return -1
