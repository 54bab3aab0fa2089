import math

import numpy as np
import pytest

from queenkit.experiments.report import statistics


def test_quantiles_are_numpys_until_they_touch_an_unsolved_run():
    values = [5, 1, 4, 2, 9, 7]
    for share in (0, 0.25, 0.5, 0.75, 1):
        assert statistics.quantile(values, share) == pytest.approx(np.quantile(values, share))
    assert statistics.median([1, 2, math.inf]) == 2
    assert statistics.median([1, 2, math.inf, math.inf]) == math.inf


def test_the_permutation_test_gives_the_exact_chances():
    # Of the 20 ways to deal six runs into two threes, 2 are as lopsided as this one.
    three_seeds = np.array([[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]])
    assert statistics.permutation_tests([three_seeds])[0, 1] == pytest.approx(2 / 20, abs=0.01)
    one_seed = [np.array([[size, 2.0 * size]]) for size in (1, 10, 100, 1000)]
    assert statistics.permutation_tests(one_seed)[0, 1] == pytest.approx(2 / 16, abs=0.01)
    mixed = statistics.permutation_tests([three_seeds, one_seed[0]])
    assert mixed[0, 1] == pytest.approx(2 / 40, abs=0.01)


@pytest.mark.slow
def test_equal_backends_are_seldom_told_apart():
    rng = np.random.default_rng(1)
    studies = [[size * rng.lognormal(0, 1, (5, 6)) for size in (1, 3, 9)] for _ in range(60)]
    fooled = [statistics.discoveries(statistics.permutation_tests(each)) for each in studies]
    assert sum(map(bool, fooled)) <= 6


def test_many_tests_raise_the_bar():
    chances = np.array([[1, 0.04, 0.9], [0.04, 1, 0.001], [0.9, 0.001, 1]])
    assert statistics.discoveries(chances) == {(1, 2)}
    assert statistics.discoveries(chances[:2, :2]) == {(0, 1)}


def test_wilson_and_the_crossing():
    assert statistics.wilson(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert statistics.wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert statistics.crossing([1, 2, 3], [1, 0.75, 0.25]) == 2.5
    assert statistics.crossing([1, 2, 3], [1, 0.9, 0.6]) is None
