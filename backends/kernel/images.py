"""Solutions under symmetry: pick the least of each orbit, or spread it into the whole orbit."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from queenkit.backends.kernel.jit import Block, Ints, Keys, compiled, reads, writes
from queenkit.models.symmetry import GROUPS, Group

MAX_KEYED = 16  # up to this size a solution is one 64-bit key, four bits a row


def least_boards(board: Ints, group: Group) -> Iterator[Ints]:
    """Boards, in order, that between them hold the least solution of every orbit.

    Each fixes the queen of row 0, and blocks the squares that a symmetry maps to its left.
    """
    n = len(board)
    narrowed = board.copy()
    for first in range(n):
        if narrowed[0] >> first & 1:
            yield np.concatenate([[1 << first], narrowed[1:]])
        for symmetry in group:
            row, col = symmetry.of_square((0, first), n)
            narrowed[row] &= ~(1 << col)


def least_only(block: Block, group: Group) -> Block:
    """The solutions of the block that are the least of their orbits. The block is used up."""
    return block[: _keep_least(block, np.array(group[1:], bool).reshape(-1, 3))]


def orbit_keys(least: Block, group: Group) -> Keys:
    """The sorted keys of all the images of solutions that are each in an orbit of their own."""
    members = np.array([GROUPS["full"].index(symmetry) for symmetry in group], np.int64)
    keys = np.empty(len(least) * len(group), np.uint64)
    keys = keys[: _orbit_keys(least, members, keys)]
    keys.sort()
    return keys


def solutions_of(keys: Keys, n: int) -> Block:
    """The solution that each key stands for."""
    block = np.empty((len(keys), n), np.uint8)
    _spell(keys, block)
    return block


@compiled(writes(np.uint8, 2), reads(np.bool_, 2))
def _keep_least(block: Block, symmetries: NDArray[np.bool_]) -> int:
    last = block.shape[1] - 1
    kept = 0
    transposed = np.empty(last + 1, np.uint8)
    for index in range(len(block)):
        for row in range(last + 1):
            transposed[block[index, row]] = row
            block[kept, row] = block[index, row]
        lead = 0  # of an image over the solution, on the first row where they differ
        for which in range(len(symmetries)):
            for row in range(last + 1):
                source = last - row if symmetries[which, 1] else row
                column = transposed[source] if symmetries[which, 0] else block[kept, source]
                lead = (last - column if symmetries[which, 2] else column) - block[kept, row]
                if lead:
                    break
            if lead < 0:
                break
        kept += lead >= 0
    return kept


@compiled(reads(np.uint8, 2), reads(np.int64), writes(np.uint64))
def _orbit_keys(block: Block, members: Ints, keys: Keys) -> int:
    last = block.shape[1] - 1
    images = np.empty(8, np.int64)  # in the order of GROUPS["full"]
    written = 0
    for index in range(len(block)):
        same = flipped = transposed = both = brim = 0
        for row in range(last + 1):
            col = block[index, row]
            same, flipped = same << 4 | col, flipped | col << 4 * row
            transposed, both = transposed | row << 4 * (last - col), both | row << 4 * col
            brim = brim << 4 | last
        images[0], images[2], images[4], images[6] = same, flipped, transposed, both
        for unmirrored in range(0, 8, 2):
            images[unmirrored + 1] = brim - images[unmirrored]
        fixed_by = 0
        for member in range(len(members)):
            fixed_by += images[members[member]] == same
        start = written
        for member in range(len(members)):
            keys[written], fresh = images[members[member]], True
            for earlier in range(start, written if fixed_by > 1 else start):
                fresh &= keys[earlier] != keys[written]
            written += fresh
    return written


@compiled(reads(np.uint64), writes(np.uint8, 2))
def _spell(keys: Keys, block: Block) -> None:
    last = block.shape[1] - 1
    for index in range(len(keys)):
        key = keys[index]
        for row in range(last + 1):
            block[index, row] = key >> 4 * (last - row) & 15
