"""The search: depth-first over batches of states, with no branch that depends on a state.

A plain backtracker spends most of its time on mispredicted branches. Here each level holds a
batch of states. A step gives every state of the batch its next candidate at once, and packs the
parents that have more candidates, and the children that may still lead somewhere, side by side.
"""

from typing import Any

import numba
import numpy as np

from queenkit.backends.kernel import MAX_N
from queenkit.backends.kernel.jit import inner
from queenkit.backends.kernel.lanes import (
    WIDTH,
    bit_count,
    clear,
    load,
    lowest_bit,
    nonzero,
    pack,
    smaller,
)

BATCH = 256
COLUMN_BITS = 5  # in a path
FUEL = 1 << 23  # states to step between returns to Python: 50 ms at the slowest

_LOOK_AHEAD = 2  # levels after a child's own that must still have a candidate
_ENDGAME = 5  # with this many levels left, look at them all
_LINE = 64  # bytes in a cache line, and in the widest vector
_STATES = np.uint32, (MAX_N + 1, 2 * BATCH + 48)  # by level and place; padded for whole vectors

_LAYOUT = np.dtype(
    [
        ("free", *_STATES),  # columns without a queen
        ("left", *_STATES),  # columns attacked on this level along one kind of diagonal,
        ("right", *_STATES),  # and along the other
        ("untried", *_STATES),  # candidates on this level; never zero
        ("path_low", *_STATES),  # the columns chosen so far, the latest in the lowest bits
        ("path_high", *_STATES),
        ("size", np.int64, MAX_N),  # how many states each level holds
        ("board", np.int64, MAX_N),  # by row
        ("row", np.int64, MAX_N),  # by level
        ("allowed", np.int64, MAX_N),  # by level
        ("columns", np.int64),  # those that the levels must fill
        ("levels", np.int64),
        ("top", np.int64),  # no level above this one holds a state; `levels` when none does
        ("level", np.int64),  # where the sweep goes on
        ("paths", np.int64),  # whether states carry their paths
        ("fuel", np.int64),
        ("cursor", np.int64),  # for the caller's own place in its work
    ]
)
FRONTIER = numba.from_dtype(_LAYOUT)
Frontier = Any  # a NumPy record; Python reads frontier["fuel"], compiled code frontier.fuel


def new_frontier(paths: bool = False) -> Frontier:
    """An empty frontier, for one thread."""
    memory = np.empty(_LAYOUT.itemsize + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    memory[start + _LAYOUT.fields["size"][1] :] = 0  # type: ignore[index]
    frontier = memory[start : start + _LAYOUT.itemsize].view(_LAYOUT)[0]
    frontier["paths"] = paths
    return frontier


@inner
def lay_out(frontier: Frontier, n: int) -> bool:
    """Make levels of the rows of `frontier.board` that have a choice, and leave them empty.

    Returns False if the board plainly has no solution. Otherwise there is at least one level.
    """
    board = frontier.board
    frontier.levels = frontier.top = 0
    settled, row = 0, 0
    while row < n:
        queen = board[row]
        if queen == 0:
            return False
        if queen & (queen - 1) or settled >> row & 1:
            row += 1
            continue
        for other in range(n):
            gap = abs(other - row)
            board[other] &= ~(queen | queen << gap | queen >> gap)
        board[row] = queen
        settled, row = settled | 1 << row, 0

    levels = columns = 0
    for row in range(n):
        if not settled >> row & 1 or (levels == 0 and row == n - 1):
            frontier.row[levels] = row
            frontier.allowed[levels] = board[row]
            frontier.size[levels] = 0
            columns |= board[row]
            levels += 1
    frontier.columns = columns
    frontier.levels = frontier.top = levels
    return bool(bit_count(columns) == levels)


@inner
def push(frontier: Frontier, level: int, free: int, left: int, right: int, path: int) -> None:
    """Add a state to start from. All such states must be on one level."""
    untried = frontier.allowed[level] & free & ~(left | right)
    if untried:
        place = frontier.size[level]
        frontier.free[level, place] = free
        frontier.left[level, place] = left
        frontier.right[level, place] = right
        frontier.untried[level, place] = untried
        frontier.path_low[level, place] = path
        frontier.path_high[level, place] = 0
        frontier.size[level] = place + 1
        frontier.top = frontier.level = level


@inner
def sweep(frontier: Frontier) -> int:
    """Search on until there are solutions to take, the frontier is empty or the fuel is spent.

    Returns how many solutions lie at the start of the last level. They stay until the next call.
    A level is stepped only while the next holds less than a batch, so none ever holds two.
    """
    level, last = frontier.level, frontier.levels - 1
    found = 0
    while frontier.top <= last and frontier.fuel > 0 and not found:
        size = frontier.size[level]
        if size < BATCH and level > frontier.top:
            level -= 1
        elif size == 0:
            level = frontier.top = level + 1
        elif level == last:
            found, frontier.size[level] = size, 0
        else:
            step(frontier, level)
            if frontier.size[level + 1] >= BATCH:
                level += 1
    frontier.level = level
    return found


@inner
def step(frontier: Frontier, level: int) -> None:
    """Give each of the level's last BATCH states a queen on its lowest untried column."""
    below, paths = level + 1, frontier.paths
    size, children = frontier.size[level], frontier.size[below]
    start = parents = max(size - BATCH + WIDTH - 1, 0) & -WIDTH
    row, allowed = frontier.row[below], frontier.allowed[below]
    gap = row - frontier.row[level]
    endgame = frontier.levels - below <= _ENDGAME
    horizon = frontier.levels if endgame else below + 1 + _LOOK_AHEAD
    clear(frontier.untried, level, size)  # lanes past the end get no queen

    for place in range(start, size, WIDTH):
        free = load(frontier.free, level, place)
        left = load(frontier.left, level, place)
        right = load(frontier.right, level, place)
        untried = load(frontier.untried, level, place)

        rest = untried & (untried - 1)
        queen = untried ^ rest
        child_free = free ^ queen
        child_left = (left | queen) << gap
        child_right = (right | queen) >> gap
        child_untried = child_free & allowed & ~(child_left | child_right)

        # A child is dead if a level ahead has no candidate, or a column has no level to fill it.
        fewest = smaller(untried, child_untried)
        unfilled = child_free ^ child_untried
        for ahead in range(below + 1, horizon):
            down = frontier.row[ahead] - row
            safe = ~(child_left << down | child_right >> down) & frontier.allowed[ahead]
            fewest = smaller(fewest, child_free & safe)
            unfilled = unfilled & ~safe
        alive = nonzero(fewest) & ~nonzero(unfilled) if endgame else nonzero(fewest)
        unfinished = nonzero(rest)

        pack(frontier.free, level, parents, free, unfinished)
        pack(frontier.left, level, parents, left, unfinished)
        pack(frontier.right, level, parents, right, unfinished)
        pack(frontier.untried, level, parents, rest, unfinished)
        pack(frontier.free, below, children, child_free, alive)
        pack(frontier.left, below, children, child_left, alive)
        pack(frontier.right, below, children, child_right, alive)
        pack(frontier.untried, below, children, child_untried, alive)
        if paths:
            low = load(frontier.path_low, level, place)
            high = load(frontier.path_high, level, place)
            child_low = low << COLUMN_BITS | lowest_bit(queen)
            child_high = high << COLUMN_BITS | low >> (32 - COLUMN_BITS)
            pack(frontier.path_low, level, parents, low, unfinished)
            pack(frontier.path_high, level, parents, high, unfinished)
            pack(frontier.path_low, below, children, child_low, alive)
            pack(frontier.path_high, below, children, child_high, alive)
        parents += bit_count(unfinished)
        children += bit_count(alive)

    frontier.size[level], frontier.size[below] = parents, children
    frontier.fuel -= size - start
