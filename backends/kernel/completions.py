"""Count the completions of crosses: exactly, or by sampling."""

from typing import NamedTuple

import numpy as np

from queenkit.backends.kernel.frontier import (
    FRONTIER,
    FUEL,
    Frontier,
    lay_out,
    new_frontier,
    push,
    step,
    sweep,
)
from queenkit.backends.kernel.jit import INT, Ints, Stopped, compiled, inner, reads

_SET_UP = 200  # what starting on a cross costs, in states stepped
_WAYS = 4  # into which one level is split
_CROSSES = reads(np.int64), reads(np.int64, 3), reads(np.int64)


class Crosses(NamedTuple):
    """Crosses on a board, each with the number of crosses that it stands for."""

    board: Ints
    squares: Ints
    weights: Ints


class Tally(NamedTuple):
    """Weighted solutions, and the work of finding them in states stepped."""

    solutions: int
    steps: int
    complete: bool = True


def count(crosses: Crosses, part: int, parts: int, stopped: Stopped) -> Tally:
    """Search one of `parts` parts, a power of two, of the completions of every cross."""
    frontier = new_frontier()
    solutions = steps = 0
    while not stopped():
        frontier["fuel"] = FUEL
        solutions += _count(frontier, *crosses, part, parts)
        steps += FUEL - int(frontier["fuel"])
        if frontier["fuel"] > 0:
            return Tally(solutions, steps)
    return Tally(solutions, steps, complete=False)


def sample(crosses: Crosses, probes: int, seed: int = 0) -> Tally:
    """An unbiased estimate of the whole search, the same on every machine."""
    if not len(crosses.weights):
        return Tally(0, 0)
    solutions, steps = _probe(new_frontier(), *crosses, probes, seed)
    return Tally(round(solutions), round(steps))


@compiled(FRONTIER, *_CROSSES, INT, INT)
def _count(
    frontier: Frontier, board: Ints, squares: Ints, weights: Ints, part: int, parts: int
) -> int:
    """The weighted solutions that the fuel reaches. Fuel is left only when all is searched."""
    total = 0
    while frontier.fuel > 0:
        if frontier.top < frontier.levels:
            total += weights[frontier.cursor - 1] * sweep(frontier)
        elif frontier.cursor < len(weights):
            _start(frontier, board, squares, frontier.cursor, part, parts)
            frontier.cursor += 1
        else:
            break
    return total


@inner
def _start(
    frontier: Frontier, board: Ints, squares: Ints, cross: int, part: int, parts: int
) -> None:
    """Place a cross, and deal the candidates of the first levels out among the parts."""
    frontier.fuel -= _SET_UP
    for row in range(len(board)):
        frontier.board[row] = board[row]
    for queen in range(4):
        frontier.board[squares[cross, queen, 0]] &= 1 << squares[cross, queen, 1]
    if not lay_out(frontier, len(board)):
        return
    level = 0
    while parts > 1 and level < frontier.levels:
        ways = parts if parts < _WAYS else _WAYS
        undealt, turn = frontier.allowed[level], 0
        while undealt:
            if turn % ways != part % ways:
                frontier.allowed[level] ^= undealt & -undealt
            undealt, turn = undealt & (undealt - 1), turn + 1
        level, part, parts = level + 1, part // ways, parts // ways
    if part == 0:  # with more parts than the levels can tell apart, the first takes the work
        push(frontier, 0, frontier.columns, 0, 0, 0)


@compiled(FRONTIER, *_CROSSES, INT, INT)
def _probe(
    frontier: Frontier, board: Ints, squares: Ints, weights: Ints, probes: int, seed: int
) -> tuple[float, float]:
    """Knuth's estimate (Math. Comp. 29, 1975): follow one random child, standing for them all."""
    solutions = steps = 0.0
    for _ in range(probes):
        seed = _next_random(seed)
        cross = (seed >> 16) % len(weights)
        stands_for = len(weights) / probes
        _start(frontier, board, squares, cross, 0, 1)
        steps += stands_for * _SET_UP
        level = frontier.top
        while level < frontier.levels - 1 and frontier.size[level]:
            while frontier.size[level]:
                step(frontier, level)
                steps += stands_for
            level += 1
            children = frontier.size[level]
            if children:
                seed = _next_random(seed)
                chosen = (seed >> 16) % children
                frontier.free[level, 0] = frontier.free[level, chosen]
                frontier.left[level, 0] = frontier.left[level, chosen]
                frontier.right[level, 0] = frontier.right[level, chosen]
                frontier.untried[level, 0] = frontier.untried[level, chosen]
                frontier.size[level] = 1
                stands_for *= children
        if level < frontier.levels:
            solutions += stands_for * frontier.size[level] * weights[cross]
    return solutions, steps


@inner
def _next_random(seed: int) -> int:
    """The generator of POSIX drand48, whose low 16 bits are not to be used."""
    return (seed * 0x5DEECE66D + 11) & (1 << 48) - 1
