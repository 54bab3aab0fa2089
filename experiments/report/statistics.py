"""The statistics. None of them assumes that times are normal, or that every run finished."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.05
SHUFFLES = 9_999
_AT_ONCE = 2_000_000  # random numbers in memory

Floats = NDArray[np.float64]


def quantile(values: Sequence[float], share: float) -> float:
    """Interpolated. Infinite if it falls on or beside an infinite value: a run that was cut off."""
    ordered = sorted(values)
    place = share * (len(ordered) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return above if above in (below, math.inf) else below + (above - below) * (place % 1)


def median(values: Sequence[float]) -> float:
    return quantile(values, 0.5)


def permutation_tests(problems: Sequence[Floats]) -> Floats:
    """For every two backends, the chance of so large a gap in total time if they were alike.

    Each problem gives a table with a row for each seed and a column for each backend. If two
    backends were alike, their runs on one problem could as well have been dealt to either. So they
    are dealt again at random, problem by problem, and the gap is measured each time.
    """
    times = np.concatenate(problems)
    observed = np.abs(times.sum(axis=0)[:, None] - times.sum(axis=0)[None, :])
    rng, extreme = np.random.default_rng(0), np.zeros_like(observed)
    sizes = sorted({len(table) for table in problems})
    alike = [np.stack([table for table in problems if len(table) == size]) for size in sizes]
    step = max(1, _AT_ONCE // max(2 * len(times), observed.size))
    for start in range(0, SHUFFLES, step):
        count = min(step, SHUFFLES - start)
        first, second = np.zeros((2, count, len(observed)))
        for tables in alike:
            seeds, flat = tables.shape[1], tables.reshape(-1, tables.shape[2])
            hands = np.tile(np.repeat([1.0, -1.0], seeds), (count, len(tables), 1))
            hands = rng.permuted(hands, axis=2)
            first += hands[:, :, :seeds].reshape(count, -1) @ flat
            second += hands[:, :, seeds:].reshape(count, -1) @ flat
        gaps = np.abs(first[:, :, None] + second[:, None, :])
        extreme += (gaps >= observed - 1e-12 * times.sum()).sum(axis=0)
    return np.asarray((extreme + 1) / (SHUFFLES + 1))


def discoveries(chances: Floats) -> set[tuple[int, int]]:
    """The pairs (i, j), i < j, that differ, by Benjamini and Hochberg's rule for many tests."""
    pairs = sorted(combinations(range(len(chances)), 2), key=lambda pair: chances[pair])
    passing = [k for k, pair in enumerate(pairs, 1) if chances[pair] <= LEVEL * k / len(pairs)]
    return set(pairs[: max(passing, default=0)])


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """A 95% interval for a proportion, sound at 0 and 1 too."""
    z = 1.96
    middle = (successes + z * z / 2) / (trials + z * z)
    half = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return max(0.0, middle - half), min(1.0, middle + half)


def crossing(xs: Sequence[float], shares: Sequence[float]) -> float | None:
    """Where the shares pass one half. If they do so several times, midway from first to last."""
    found = [
        x0 + (x1 - x0) * (0.5 - y0) / (y1 - y0)
        for x0, x1, y0, y1 in zip(xs, xs[1:], shares, shares[1:], strict=False)
        if y0 != y1 and min(y0, y1) <= 0.5 <= max(y0, y1)
    ]
    return (found[0] + found[-1]) / 2 if found else None
