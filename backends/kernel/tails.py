"""Complete a batch of prefixes, and give the solutions in lexicographic order."""

import numpy as np

from queenkit.backends.kernel.frontier import (
    BATCH,
    COLUMN_BITS,
    FRONTIER,
    FUEL,
    Frontier,
    new_frontier,
    push,
    sweep,
)
from queenkit.backends.kernel.jit import Block, Ints, Keys, Stopped, compiled, reads, writes
from queenkit.backends.kernel.lanes import lowest_bit
from queenkit.backends.kernel.prefixes import FREE, LEFT, RIGHT, TAIL, Prefixes, lay_out_tail

_PATHS = 1 << 16  # collected between returns to Python


def complete(prefixes: Prefixes, stopped: Stopped) -> Block | None:
    """Every solution that starts with one of the prefixes, or None if stopped."""
    frontier = new_frontier(paths=True)
    pieces: list[Keys] = []
    while not pieces or frontier["top"] < frontier["levels"]:
        if stopped():
            return None
        frontier["fuel"] = FUEL
        piece = np.empty(_PATHS, np.uint64)
        pieces.append(piece[: _collect(frontier, prefixes.board, prefixes.states, piece)])
    paths = np.concatenate(pieces)
    paths.sort()
    block = np.empty((len(paths), len(prefixes.board)), np.uint8)
    _spell(frontier, prefixes.states, prefixes.columns, paths, block)
    return block


@compiled(FRONTIER, reads(np.int64), reads(np.int64, 2), writes(np.uint64))
def _collect(frontier: Frontier, board: Ints, states: Ints, paths: Keys) -> int:
    """Search on, and write the solutions' paths while there is room. Returns how many."""
    if frontier.levels == 0:
        tail = lay_out_tail(frontier, board)
        for prefix in range(len(states)):
            free, left, right = states[prefix, FREE], states[prefix, LEFT], states[prefix, RIGHT]
            push(frontier, tail, free, left, right, prefix)
    last, written = frontier.levels - 1, 0
    while frontier.top <= last and frontier.fuel > 0 and written + 2 * BATCH <= len(paths):
        for place in range(sweep(frontier)):
            high, low = frontier.path_high[last, place], frontier.path_low[last, place]
            paths[written] = high << 32 | low
            written += 1
    return written


@compiled(FRONTIER, reads(np.int64, 2), reads(np.uint8, 2), reads(np.uint64), writes(np.uint8, 2))
def _spell(frontier: Frontier, states: Ints, columns: Block, paths: Keys, block: Block) -> None:
    """Write each path out as a row of the block. The last level has the column left over."""
    last = frontier.levels - 1
    recorded = last if last < TAIL else TAIL - 1
    for index in range(len(paths)):
        path = paths[index]
        prefix = path >> recorded * COLUMN_BITS
        free = states[prefix, FREE]
        for row in range(block.shape[1]):
            block[index, row] = columns[prefix, row]
        for back in range(recorded):
            column = path >> back * COLUMN_BITS & (1 << COLUMN_BITS) - 1
            block[index, frontier.row[last - 1 - back]] = column
            free ^= 1 << column
        block[index, frontier.row[last]] = lowest_bit(free)
