"""Count the completions of crosses: exactly, or by sampling."""

from typing import NamedTuple

import numpy as np

from queenkit.backends.kernel.crosses import Crosses
from queenkit.backends.kernel.frontier import (
    FRONTIER,
    FUEL,
    LEVELS,
    Frontier,
    new_frontier,
    step,
    sweep,
)
from queenkit.backends.kernel.jit import INT, Ints, Stopped, compiled, inner, reads
from queenkit.backends.kernel.lanes import bit_count
from queenkit.backends.kernel.leaf import take_leaf
from queenkit.backends.kernel.tree import TREE, Tree, advance, best_row, new_tree, plant, settle

_NODE, _LEAF = (
    300,
    10_000,
)  # what a node of the tree and the start on a leaf cost, in states stepped
_WAYS = 4  # into which one row's candidates are dealt
_CROSSES = reads(np.int64), reads(np.int64, 3), reads(np.int64)


class Tally(NamedTuple):
    """Weighted solutions, and the work of finding them in states stepped."""

    solutions: int
    steps: int
    complete: bool = True


def count(crosses: Crosses, part: int, parts: int, stopped: Stopped) -> Tally:
    """Search one of `parts` parts, a power of two, of the completions of every cross."""
    frontier, tree = new_frontier(), new_tree()
    solutions = steps = 0
    while not stopped():
        frontier["fuel"] = FUEL
        solutions += _count(frontier, tree, *crosses, part, parts)
        steps += FUEL - int(frontier["fuel"])
        if frontier["fuel"] > 0:
            return Tally(solutions, steps)
    return Tally(solutions, steps, complete=False)


def sample(crosses: Crosses, probes: int, seed: int = 0) -> Tally:
    """An unbiased estimate of the whole search, the same on every machine."""
    if not len(crosses.weights):
        return Tally(0, 0)
    solutions, steps = _probe(new_frontier(), new_tree(), *crosses, probes, seed)
    return Tally(round(solutions), round(steps))


@compiled(FRONTIER, TREE, *_CROSSES, INT, INT)
def _count(
    frontier: Frontier, tree: Tree, board: Ints, squares: Ints, weights: Ints, part: int, parts: int
) -> int:
    """The weighted solutions that the fuel reaches. Fuel is left only when all is searched."""
    total = 0
    while frontier.fuel > 0:
        if frontier.top:
            total += weights[tree.cursor - 1] * sweep(frontier, False)
        elif tree.size:
            frontier.fuel -= _NODE
            if advance(tree, LEVELS, False):
                frontier.fuel -= _LEAF
                take_leaf(frontier, tree.boards[tree.size], tree.n, False)
        elif tree.cursor < len(weights):
            frontier.fuel -= _NODE
            _plant_cross(tree, board, squares, tree.cursor)
            tree.cursor += 1
            if settle(tree):
                _keep_part(tree, part, parts)
        else:
            break
    return total


@inner
def _plant_cross(tree: Tree, board: Ints, squares: Ints, cross: int) -> None:
    plant(tree, board)
    for queen in range(4):
        tree.boards[0, squares[cross, queen, 0]] &= 1 << squares[cross, queen, 1]


@inner
def _keep_part(tree: Tree, part: int, parts: int) -> None:
    """Deal the candidates of the first rows to be filled out among the parts, and keep one hand."""
    board, rows = tree.boards[0], tree.unplaced[0]
    while parts > 1 and rows:
        row, ways = best_row(board, rows, tree.n), parts if parts < _WAYS else _WAYS
        undealt, turn = board[row], 0
        while undealt:
            if turn % ways != part % ways:
                board[row] ^= undealt & -undealt
            undealt, turn = undealt & (undealt - 1), turn + 1
        rows, part, parts = rows ^ 1 << row, part // ways, parts // ways
    if part:  # there are more parts than the rows can tell apart: the first takes the work
        tree.size = 0


@compiled(FRONTIER, TREE, *_CROSSES, INT, INT)
def _probe(
    frontier: Frontier,
    tree: Tree,
    board: Ints,
    squares: Ints,
    weights: Ints,
    probes: int,
    seed: int,
) -> tuple[float, float]:
    """Knuth's estimate (Math. Comp. 29, 1975): follow one random child, standing for them all."""
    solutions = steps = 0.0
    for _ in range(probes):
        seed = _next_random(seed)
        cross = (seed >> 16) % len(weights)
        stands_for = len(weights) / probes
        _plant_cross(tree, board, squares, cross)
        steps += stands_for * 2 * _NODE
        while settle(tree) and bit_count(tree.unplaced[0]) > LEVELS:
            row = best_row(tree.boards[0], tree.unplaced[0], tree.n)
            candidates, seed = tree.boards[0, row], _next_random(seed)
            stands_for *= bit_count(candidates)
            steps += stands_for * 2 * _NODE
            for _ in range((seed >> 16) % bit_count(candidates)):
                candidates &= candidates - 1
            tree.boards[0, row] = candidates & -candidates
        if not tree.size:
            continue
        take_leaf(frontier, tree.boards[0], tree.n, False)
        steps += stands_for * _LEAF
        level = frontier.top
        while level > 1 and frontier.size[level]:
            while frontier.size[level]:
                step(frontier, level, False)
                steps += stands_for
            level, seed = level - 1, _next_random(seed)
            children = frontier.size[level]
            if children:
                for word in range(LEVELS // 2):
                    frontier.states[level, word, 0] = frontier.states[
                        level, word, (seed >> 16) % children
                    ]
                frontier.size[level] = 1
                stands_for *= children
        solutions += stands_for * frontier.size[level] * weights[cross]
    return solutions, steps


@inner
def _next_random(seed: int) -> int:
    """The generator of POSIX drand48, whose low 16 bits are not to be used."""
    return (seed * 0x5DEECE66D + 11) & (1 << 48) - 1
