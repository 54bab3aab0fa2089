import random
from itertools import product

import numpy as np
import pytest
from helpers import brute_force, random_problem

from queenkit.backends.kernel.audit import first_invalid
from queenkit.models.problem import Problem


def block(*rows):
    return np.array(rows, np.uint8)


def test_every_board_of_size_five():
    rng = random.Random(3)
    for problem in Problem(5), random_problem(rng, 5), Problem(5, [(0, 0)], [(1, 2)]):
        boards = product(range(6), repeat=5)
        passed = [board for board in boards if first_invalid(problem, block(board)) is None]
        assert passed == brute_force(problem)


def test_the_first_fault_is_named():
    good, bad = (1, 3, 0, 2), (1, 3, 2, 0)
    assert first_invalid(Problem(4), block(good, good, bad, good, bad)) == 2
    assert first_invalid(Problem(4), block(good, good, bad)[::2]) == 1
    assert first_invalid(Problem(4), block(good)[:0]) is None
    assert first_invalid(Problem(5), block(good)) == 0


@pytest.mark.parametrize("offset", [4, 32, 64, 252])
def test_a_column_off_the_board(offset):
    assert first_invalid(Problem(4), block((1, 3, offset, 2))) == 0


def test_every_swap_on_the_largest_board():
    solution = [(2 * row + 15) % 32 for row in range(16)]
    solution += [31 - col for col in reversed(solution)]
    assert first_invalid(Problem(32), block(solution)) is None
    for a, b in product(range(32), repeat=2):
        board = list(solution)
        board[a], board[b] = board[b], board[a]
        sound = all(len({col + s * row for row, col in enumerate(board)}) == 32 for s in (1, -1))
        assert (first_invalid(Problem(32), block(board)) is None) == sound


@pytest.mark.parametrize("index", [0, 255, 256, 511, 599])
def test_a_fault_anywhere_in_a_long_block(index):
    boards = block(*[(1, 3, 0, 2)] * 600)
    assert first_invalid(Problem(4), boards) is None
    boards[index, 3] = 1
    assert first_invalid(Problem(4), boards) == index
