"""Solutions under symmetry: pick the least of each orbit, or spread it into the whole orbit."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from queenkit.backends.kernel.jit import Block, Ints, Keys, compiled, reads, writes
from queenkit.models.symmetry import Group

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


def image_keys(block: Block, group: Group) -> Keys:
    """The key of every solution in each orbit whose least solution is in the block."""
    n = block.shape[1]
    rows, cols = np.indices((n, n))
    terms = np.zeros((n, n, 8), np.uint64)  # what a queen adds to the key of each image
    for index, symmetry in enumerate(group):
        row, col = symmetry.of_square((rows, cols), n)  # type: ignore[arg-type]
        terms[..., index] = np.uint64(col) << np.uint64(4 * (n - 1 - row))
    keys = np.empty(len(block) * len(group), np.uint64)
    return keys[: _image_keys(block, terms[..., : len(group)].copy(), keys)]


def spell_keys(keys: Keys, block: Block) -> None:
    """Write each key out as a row of the block."""
    _spell_keys(keys, block)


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


@compiled(reads(np.uint8, 2), reads(np.uint64, 3), writes(np.uint64))
def _image_keys(block: Block, terms: Keys, keys: Keys) -> int:
    written = 0
    for index in range(len(block)):
        start = written
        least = True
        for which in range(terms.shape[2]):
            key = np.uint64(0)
            for row in range(block.shape[1]):
                key |= terms[row, block[index, row], which]
            keys[written] = key
            least &= key >= keys[start]
            fresh = True
            for earlier in range(start, written):
                fresh &= key != keys[earlier]
            written += fresh
        if not least:
            written = start
    return written


@compiled(reads(np.uint64), writes(np.uint8, 2))
def _spell_keys(keys: Keys, block: Block) -> None:
    last = block.shape[1] - 1
    for index in range(len(keys)):
        key = keys[index]
        for row in range(last + 1):
            block[index, row] = key >> 4 * (last - row) & 15
