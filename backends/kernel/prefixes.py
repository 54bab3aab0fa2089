"""The placements of a board's first levels, in lexicographic order, a batch at a time.

The frontier finds solutions in no useful order. So a plain depth-first search takes all but the
last few levels, and only the completions of one batch of its placements need sorting.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from queenkit.backends.kernel import MAX_N
from queenkit.backends.kernel.frontier import (
    BATCH,
    FRONTIER,
    Frontier,
    lay_out,
    new_frontier,
)
from queenkit.backends.kernel.jit import INT, Block, Ints, Stopped, compiled, inner, reads, writes
from queenkit.backends.kernel.lanes import lowest_bit

# A 64-bit path holds a prefix's place in its batch, and a column for each level of the tail.
TAIL = 11
FREE, LEFT, RIGHT, _UNTRIED = range(4)
_FUEL = 1 << 19  # nodes between returns to Python


class Prefixes(NamedTuple):
    """Placements that leave at most TAIL levels of the board open."""

    board: Ints
    states: Ints  # FREE, LEFT and RIGHT, on the first open level
    columns: Block  # by row; those of the open levels mean nothing


def prefixes(board: Ints, stopped: Stopped) -> Iterator[Prefixes]:
    """Batches of prefixes, in order. Ends early if stopped."""
    frontier = new_frontier()
    stack = np.zeros((MAX_N + 1, 4), np.int64)
    placed = np.zeros(len(board), np.uint8)
    depth = 0
    while depth >= 0 and not stopped():
        states, columns = np.empty((BATCH, 3), np.int64), np.empty((BATCH, len(board)), np.uint8)
        found, depth = _advance(frontier, board, stack, placed, depth, states, columns)
        if found:
            yield Prefixes(board, states[:found], columns[:found])


@inner
def lay_out_tail(frontier: Frontier, board: Ints) -> int:
    """Lay the board out. Returns the first level of its tail, or -1 if it has no solution."""
    for row in range(len(board)):
        frontier.board[row] = board[row]
    if not lay_out(frontier, len(board)):
        return -1
    return int(frontier.levels - TAIL) if frontier.levels > TAIL else 0


@compiled(
    FRONTIER,
    reads(np.int64),
    writes(np.int64, 2),
    writes(np.uint8),
    INT,
    writes(np.int64, 2),
    writes(np.uint8, 2),
)
def _advance(
    frontier: Frontier,
    board: Ints,
    stack: Ints,
    placed: Block,
    depth: int,
    states: Ints,
    columns: Block,
) -> tuple[int, int]:
    """Returns how many prefixes it wrote, and the depth to go on from: -1 at the end."""
    tail = lay_out_tail(frontier, board)
    if tail < 0:
        return 0, -1
    if stack[0, FREE] == 0:
        stack[0, FREE], stack[0, _UNTRIED] = frontier.columns, frontier.allowed[0]
        for row in range(len(board)):
            placed[row] = lowest_bit(frontier.board[row])
    found = 0
    for _ in range(_FUEL):
        untried = stack[depth, _UNTRIED]
        if depth == tail:
            for field in range(3):
                states[found, field] = stack[depth, field]
            for row in range(len(board)):
                columns[found, row] = placed[row]
            found, depth = found + 1, depth - 1
        elif untried == 0:
            depth -= 1
        else:
            queen = untried & -untried
            stack[depth, _UNTRIED] ^= queen
            placed[frontier.row[depth]] = lowest_bit(queen)
            gap = frontier.row[depth + 1] - frontier.row[depth]
            free = stack[depth + 1, FREE] = stack[depth, FREE] ^ queen
            left = stack[depth + 1, LEFT] = (stack[depth, LEFT] | queen) << gap
            right = stack[depth + 1, RIGHT] = (stack[depth, RIGHT] | queen) >> gap
            stack[depth + 1, _UNTRIED] = frontier.allowed[depth + 1] & free & ~(left | right)
            depth += _promising(frontier, depth + 1, free, left, right)
        if depth < 0 or found == len(states):
            break
    return found, depth


@inner
def _promising(frontier: Frontier, level: int, free: int, left: int, right: int) -> bool:
    """Whether every open level has a candidate, and every free column a level to fill it."""
    filled = 0
    for ahead in range(level, frontier.levels):
        down = frontier.row[ahead] - frontier.row[level]
        candidates = frontier.allowed[ahead] & free & ~(left << down | right >> down)
        if not candidates:
            return False
        filled |= candidates
    return filled == free
