"""Unit propagation: when all of a clause's literals but one are false, the last must be true."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from queenkit.models.at_most_one import Clause


@dataclass
class Propagation:
    """What follows from some assumptions.

    `reasons` holds each true literal, in the order found, with the clause that implied it: None
    for an assumption. `conflict` is a clause whose literals all came out false, if one did.
    """

    reasons: dict[int, Clause | None] = field(default_factory=dict)
    conflict: Clause | None = None

    def chain(self, literals: Iterable[int]) -> list[int]:
        """These true literals and all that they rest on, each after its causes."""
        needed = set(literals)
        for literal, reason in reversed(self.reasons.items()):
            if literal in needed:
                needed.update(-other for other in reason or () if other != literal)
        return [literal for literal in self.reasons if literal in needed]


class Propagator:
    """Clauses indexed once, for a search that propagates many times."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.short: list[Clause] = []  # these need no assumption to set them off
        self.containing: dict[int, list[Clause]] = defaultdict(list)
        for clause in clauses:
            if len(set(clause)) < 2:
                self.short.append(clause)
            for literal in set(clause):
                self.containing[literal].append(clause)

    def propagate(
        self, assumptions: Iterable[int], earlier: Propagation | None = None
    ) -> Propagation:
        """Assume these literals, and go on until nothing more follows or a clause is false.

        They are added to an `earlier` propagation, which is left as it was.
        """
        if earlier and earlier.conflict is not None:
            return earlier
        true = dict(earlier.reasons) if earlier else {}
        waiting = deque([] if earlier else self.short)
        for literal in assumptions:
            if -literal in true:
                return Propagation(true, conflict=[literal])
            true.setdefault(literal, None)
            waiting += self.containing[-literal]
        while waiting:  # first in, first out, which keeps the chains short
            clause = waiting.popleft()
            left = {literal for literal in clause if -literal not in true}
            if not left:
                return Propagation(true, conflict=clause)
            if len(left) == 1 and (literal := left.pop()) not in true:
                true[literal] = clause
                waiting += self.containing[-literal]
        return Propagation(true)
