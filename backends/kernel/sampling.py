"""Foresee the size of a search by Knuth's method (Math. Comp. 29, 1975).

A probe goes down from the root through one random child of each node. That child stands for all
its siblings, so each node on the way stands for the product of the choices above it.
"""

from queenkit.backends.kernel.completions import CROSSES, LEAF_COST, NODE_COST, Tally, plant_cross
from queenkit.backends.kernel.crosses import Crosses
from queenkit.backends.kernel.frontier import (
    FRONTIER,
    LEVELS,
    PATH_LOW,
    Frontier,
    new_frontier,
    step,
)
from queenkit.backends.kernel.jit import INT, Ints, compiled, inner
from queenkit.backends.kernel.lanes import bit_count
from queenkit.backends.kernel.leaf import take_leaf
from queenkit.backends.kernel.tree import TREE, Tree, best_row, new_tree, settle


def sample(crosses: Crosses, probes: int, seed: int = 0) -> Tally:
    """An unbiased estimate of the whole search, the same on every machine."""
    if not len(crosses.weights):
        return Tally(0, 0)
    solutions, steps = _probe(new_frontier(), new_tree(), *crosses, probes, seed)
    return Tally(round(solutions), round(steps))


@compiled(FRONTIER, TREE, *CROSSES, INT, INT)
def _probe(
    frontier: Frontier,
    tree: Tree,
    board: Ints,
    squares: Ints,
    weights: Ints,
    probes: int,
    seed: int,
) -> tuple[float, float]:
    solutions = steps = 0.0
    for _ in range(probes):
        seed, cross = _choose(seed, len(weights))
        stands_for = len(weights) / probes
        plant_cross(tree, board, squares, cross)
        steps += stands_for * 2 * NODE_COST

        while settle(tree) and bit_count(tree.unplaced[0]) > LEVELS:
            row = best_row(tree.boards[0], tree.unplaced[0], tree.n)
            candidates = tree.boards[0, row]
            stands_for *= bit_count(candidates)
            steps += stands_for * 2 * NODE_COST
            seed, chosen = _choose(seed, bit_count(candidates))
            for _ in range(chosen):
                candidates &= candidates - 1
            tree.boards[0, row] = candidates & -candidates
        if not tree.size:
            continue

        take_leaf(frontier, tree.boards[0], tree.n, False)
        steps += stands_for * LEAF_COST
        level = frontier.top
        while level > 1 and frontier.size[level]:
            while frontier.size[level]:
                step(frontier, level, False)
                steps += stands_for
            level -= 1
            children = frontier.size[level]
            if children:
                seed, chosen = _choose(seed, children)
                for word in range(PATH_LOW):
                    frontier.states[level, word, 0] = frontier.states[level, word, chosen]
                frontier.size[level] = 1
                stands_for *= children
        solutions += stands_for * frontier.size[level] * weights[cross]
    return solutions, steps


@inner
def _choose(seed: int, choices: int) -> tuple[int, int]:
    """The next seed of POSIX's drand48, and one of the choices."""
    seed = (seed * 0x5DEECE66D + 11) & (1 << 48) - 1
    return seed, (seed >> 16) % choices
