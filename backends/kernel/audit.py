"""Check blocks of solutions against a problem, with none of the search's code or masks."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from queenkit.backends.kernel.jit import Block, compiled, reads
from queenkit.models.problem import Problem

Bits = NDArray[np.uint32]
_CHUNK = 256  # boards checked side by side, in loops that LLVM turns into vector code


def first_invalid(problem: Problem, block: Block) -> int | None:
    """The index of the first row of the block that is no solution, or None if all are."""
    if not len(block):
        return None
    if block.shape[1:] != (problem.n,):
        return 0
    index = _first_invalid(_column_bits(problem), np.ascontiguousarray(block))
    return index if index >= 0 else None


@lru_cache(maxsize=8)
def _column_bits(problem: Problem) -> Bits:
    """For each row and each value of a byte: that column's bit, or 0 if no queen may be there."""
    bits = np.zeros((problem.n, 256), np.uint32)
    bits[:, : problem.n] = 1 << np.arange(problem.n)
    for row, col in problem.blocked:
        bits[row, col] = 0
    for row, col in problem.queens:
        bits[row] &= 1 << col
    return bits


@compiled(reads(np.uint32, 2), reads(np.uint8, 2))
def _first_invalid(bits: Bits, block: Block) -> int:
    n = block.shape[1]
    queens = np.empty(_CHUNK, np.uint32)
    lines = np.empty((4, _CHUNK), np.uint32)
    for start in range(0, len(block), _CHUNK):
        boards = block[start : start + _CHUNK]
        columns, rising, falling, clashes = lines[0], lines[1], lines[2], lines[3]
        for i in range(_CHUNK):
            columns[i] = rising[i] = falling[i] = clashes[i] = 0
        for row in range(n):
            for i in range(len(boards)):
                queens[i] = bits[row, boards[i, row]]
            for i in range(_CHUNK):
                queen = queens[i]
                clashes[i] |= queen & (rising[i] | falling[i])
                columns[i] |= queen
                rising[i], falling[i] = (rising[i] | queen) >> 1, (falling[i] | queen) << 1
        for i in range(len(boards)):
            if clashes[i] or columns[i] != (1 << n) - 1:
                return start + i
    return -1
