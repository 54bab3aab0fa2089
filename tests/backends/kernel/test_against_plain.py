"""The kernel against a plain backtracker. test_targets.py runs this file on every kernel path."""

import os
import random
from itertools import product

import numpy as np
import pytest
from helpers import random_problem

from queenkit.backends.kernel import completions, lanes
from queenkit.backends.kernel.audit import first_invalid
from queenkit.backends.kernel.board import board_of
from queenkit.backends.kernel.crosses import weighted_crosses
from queenkit.backends.kernel.listing import blocks, solution_array
from queenkit.backends.kernel.plan import plan_count
from queenkit.backends.kernel.text import columns_text
from queenkit.models.known import known_count
from queenkit.models.problem import Problem
from queenkit.models.symmetry import GROUPS, orbit, symmetries

# Every group that a problem can have.
SUBGROUPS = sorted(
    {
        symmetries(Problem(9, blocked={s.of_square((0, 1), 9) for s in chosen}))
        for picks in product((False, True), repeat=8)
        for chosen in [[s for s, picked in zip(GROUPS["full"], picks, strict=True) if picked]]
    }
)


def never():
    return False


def plain(problem):
    """Every solution, in order. It fills the tightest row first, so that large boards work."""
    n, given = problem.n, dict(problem.queens)

    def extend(queens, options):
        if not options:
            yield tuple(queens[row] for row in range(n))
            return
        row = min(options, key=lambda row: len(options[row]))
        for col in options[row]:
            rest = {r: cols - {col, col + r - row, col - r + row} for r, cols in options.items()}
            del rest[row]
            yield from extend({**queens, row: col}, rest)

    if len(given) < len(problem.queens):
        return []
    options = {row: {given[row]} if row in given else set(range(n)) for row in range(n)}
    for row, col in problem.blocked:
        options[row].discard(col)
    return sorted(extend({}, options))


def count(problem, symmetry="full", unique=False):
    plan = plan_count(problem, symmetry, unique)
    answer, remainder = divmod(sum(plan.count(i, never) for i in range(len(plan))), plan.divisor)
    assert remainder == 0
    return answer


def rows_of(*arrays):
    return [tuple(row) for array in arrays for row in array.tolist()]


def check(problem):
    """Every entry point gives what the plain backtracker gives. Returns the number of solutions."""
    everything, group = plain(problem), symmetries(problem)
    least = [solution for solution in everything if orbit(solution, group)[0] == solution]
    for unique, expected in (False, everything), (True, least):
        for symmetry in GROUPS:
            assert count(problem, symmetry, unique) == len(expected), (problem, symmetry, unique)
        for threads in 1, 2:
            found = rows_of(*blocks(problem, never, unique=unique, threads=threads))
            assert found == expected, (problem, unique)
        array = solution_array(problem, never, unique=unique, max_bytes=10**8)
        assert (array.dtype, array.shape) == (np.uint8, (len(expected), problem.n))
        assert rows_of(array) == expected, (problem, unique)
    assert first_invalid(problem, array) is None
    assert columns_text(array).decode() == "".join(" ".join(map(str, s)) + "\n" for s in least)
    return len(everything)


def some_solution(rng, n):
    """A solution of any size, by restarts of a random greedy placement."""
    while True:
        columns = []
        for row in range(n):
            safe = [
                col
                for col in range(n)
                if all(abs(col - c) not in (0, row - r) for r, c in enumerate(columns))
            ]
            if not safe:
                break
            columns.append(rng.choice(safe))
        else:
            return list(enumerate(columns))


def test_the_path_is_the_one_asked_for():
    assert os.environ.get("EXPECTED_KERNEL_PATH", lanes.PATH) == lanes.PATH


@pytest.mark.parametrize("n", range(1, 10))
def test_plain_boards(n):
    assert check(Problem(n)) == known_count(Problem(n))


@pytest.mark.parametrize("unique", [False, True])
@pytest.mark.parametrize("n", range(10, 16))
def test_published_counts(n, unique):
    assert count(Problem(n), unique=unique) == known_count(Problem(n), unique)


def test_random_problems():
    rng = random.Random(1)
    assert sum(check(random_problem(rng, rng.randint(1, 9))) > 0 for _ in range(80)) > 25


@pytest.mark.parametrize("group", SUBGROUPS, ids=range(len(SUBGROUPS)))
def test_problems_with_each_group_of_symmetries(group):
    rng = random.Random(2)
    for n, queens in (5, []), (7, [(3, 3)]), (8, []), (9, [(4, 4)]), (9, []):
        square = rng.randrange(n), rng.randrange(n)
        check(Problem(n, queens, {symmetry.of_square(square, n) for symmetry in group}))


def test_there_are_ten_groups():
    assert len(SUBGROUPS) == 10


@pytest.mark.parametrize("n", [16, 17, 23, 31, 32])
def test_large_boards_with_placed_queens(n):
    rng = random.Random(n)
    for open_rows in 0, 1, 8 + n // 4:
        queens = rng.sample(some_solution(rng, n), n - open_rows)
        assert check(Problem(n, queens)) > 0


@pytest.mark.parametrize(("n", "layers"), [(14, 6), (20, 5), (24, 5), (32, 4)])
def test_large_boards_that_are_mostly_blocked(n, layers):
    rng = random.Random(n)
    spared = {square for _ in range(layers) for square in some_solution(rng, n)}
    assert check(Problem(n, blocked=set(product(range(n), repeat=2)) - spared)) >= layers


@pytest.mark.parametrize(
    "problem",
    [
        Problem(1, blocked=[(0, 0)]),
        Problem(8, [(0, 0), (0, 5)]),
        Problem(8, [(0, 3), (6, 3)]),
        Problem(8, [(1, 1), (6, 6)]),
        Problem(8, [(2, 4)], [(2, 4)]),
        Problem(9, blocked=[(row, 8) for row in range(9)]),
        Problem(32, [(0, 31), (31, 0)]),
    ],
)
def test_problems_that_clash(problem):
    assert check(problem) == 0


@pytest.mark.parametrize("parts", [2, 8, 64, 4096])
def test_parts_add_up_even_when_they_outnumber_the_choices(parts):
    crosses = weighted_crosses(board_of(Problem(9)), GROUPS["full"])
    tallies = [completions.count(crosses, part, parts, never) for part in range(parts)]
    assert sum(tally.solutions for tally in tallies) == 352


def test_a_search_that_returns_to_python_all_the_time(monkeypatch):
    monkeypatch.setattr("queenkit.backends.kernel.completions.FUEL", 37)
    monkeypatch.setattr("queenkit.backends.kernel.ordered.FUEL", 37)
    assert count(Problem(11)) == 2680
    assert len(set(rows_of(*blocks(Problem(11), never)))) == 2680


@pytest.mark.parametrize("unique", [False, True])
def test_a_list_of_many_blocks(unique):
    problem = Problem(14)
    found = list(blocks(problem, never, unique=unique, threads=2))
    array = np.concatenate(found)
    assert len(found) > 1
    assert len(array) == known_count(problem, unique)
    assert first_invalid(problem, array) is None
    lines = array.view("V14").ravel().tolist()
    assert lines == sorted(set(lines))
    assert np.array_equal(array, solution_array(problem, never, unique=unique, max_bytes=10**8))
