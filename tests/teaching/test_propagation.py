from itertools import product
from random import Random

from queenkit.teaching.propagation import Propagator


def unit_propagate(clauses, assumptions=()):
    return Propagator(clauses).propagate(assumptions)


def random_case(rng):
    literals = [sign * v for v in range(1, 7) for sign in (1, -1)]
    clauses = [rng.choices(literals, k=rng.choice([1, 2, 2, 2, 3, 3])) for _ in range(8)]
    return clauses, rng.choices(literals, k=rng.randrange(3))


def test_each_literal_has_its_reason():
    found = unit_propagate([[-2, -3], [-1, 2], [3, 4, 5], [-6, 7]], [1, -4, 6])
    assert found.conflict is None
    assert found.reasons[5] == [3, 4, 5]
    assert found.chain([5]) == [1, -4, 2, -3, 5]


def test_conflicts():
    assert unit_propagate([[1, 2], []]).conflict == []
    assert unit_propagate([], [1, -1]).conflict == [-1]
    assert unit_propagate([[-1, 2], [-1, -2]], [1]).conflict == [-1, -2]


def test_it_is_sound_and_reaches_the_fixed_point():
    rng = Random(1)
    for _ in range(400):
        clauses, assumptions = random_case(rng)
        found = unit_propagate(clauses, assumptions)
        models = [
            model
            for model in map(set, product(*[(v, -v) for v in range(1, 7)]))
            if model.issuperset(assumptions) and all(model.intersection(c) for c in clauses)
        ]
        order = list(found.reasons)
        for place, (literal, reason) in enumerate(found.reasons.items()):
            assert literal in (assumptions if reason is None else reason)
            assert all(-other in order[:place] for other in reason or () if other != literal)
        if found.conflict is not None:
            assert not models
            assert all(-literal in order for literal in found.conflict)
            continue
        assert all(model.issuperset(order) for model in models)
        for clause in clauses:
            assert set(clause) & set(order) or len({x for x in clause if -x not in order}) > 1


def test_one_assumption_at_a_time_gives_the_same():
    rng = Random(2)
    for _ in range(300):
        clauses, assumptions = random_case(rng)
        propagator = Propagator(clauses)
        found = root = propagator.propagate([])
        for literal in assumptions:
            found = propagator.propagate([literal], found)
        whole = unit_propagate(clauses, assumptions)
        assert root == unit_propagate(clauses)
        assert (found.conflict is None) == (whole.conflict is None)
        assert found.conflict is not None or set(found.reasons) == set(whole.reasons)
