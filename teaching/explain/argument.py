"""The search for a short argument that a position cannot be completed.

It deduces what it can, splits into cases when stuck, and then walks back from the contradiction
to drop each step that nothing rests on. The result is short, but not known to be the shortest.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from queenkit.models.problem import Problem, Square
from queenkit.teaching.explain.position import (
    Line,
    Position,
    Squares,
    lines_through,
    pack,
    unpack,
)
from queenkit.teaching.explain.steps import (
    Argument,
    Cases,
    Crowded,
    Empty,
    Forced,
    RuledOut,
    Step,
    length,
)
from queenkit.teaching.matching import shortage

MAX_STEPS = 40  # past this an argument explains nothing
MAX_DEPTH = 4  # of cases within cases
LINES_TRIED = 4  # for each split
EFFORT = 600_000  # squares and lines looked at: a count, so that every machine gives one answer


class Refutation(NamedTuple):
    steps: Argument
    needs: Squares  # it holds wherever none of these is open


class Deduction(NamedTuple):
    step: Forced | RuledOut
    before: Position
    after: Position


def short_argument(position: Position) -> Refutation | None:
    """An argument of at most MAX_STEPS steps, if one is found. The queens must not clash."""
    best, most, search = None, MAX_STEPS, _Search()
    for depth in range(MAX_DEPTH + 1):
        for ruling_out in (False, True):
            if found := search.refute(position, depth, most, ruling_out):
                best, most = found, length(found.steps) - 1
    return best


def queens_used(problem: Problem, refutation: Refutation) -> frozenset[Square]:
    """A minimal set of the placed queens that attack all that the argument takes as attacked."""
    bare = Position.of(Problem(problem.n, blocked=problem.blocked))
    closed = {queen: bare.reach(queen) & refutation.needs for queen in sorted(problem.queens)}
    for queen in list(closed):
        others = reduce(or_, (squares for q, squares in closed.items() if q != queen), 0)
        if not closed[queen] & bare.open & ~others:
            del closed[queen]
    return frozenset(closed)


def forced_queens(position: Position) -> list[Forced]:
    """The queens that follow, one from another, from lines with a single square left."""
    return [d.step for d in _deductions(position, False) if isinstance(d.step, Forced)]


def crowding(position: Position) -> Crowded | None:
    """Ranks, or files, that have too few lines of another direction between them."""
    through = [lines_through(square) for square in unpack(position.open, position.n)]
    found = []
    for needy, offered in ((0, 1), (1, 0), (0, 2), (0, 3), (1, 2), (1, 3)):
        options: dict[Line, list[Line]] = {}
        for lines in through:
            options.setdefault(lines[needy], []).append(lines[offered])
        if group := shortage(options):
            found.append(Crowded(tuple(sorted(group[0])), tuple(sorted(group[1]))))
    return min(found, key=lambda step: len(step.lines), default=None)


class _Search:
    def __init__(self) -> None:
        self.effort = EFFORT
        self.endings: dict[tuple[Squares, int], Refutation | None] = {}

    def refute(
        self, position: Position, depth: int, most: int, ruling_out: bool
    ) -> Refutation | None:
        """An argument of at most `most` steps, with cases nested at most `depth` deep."""
        if most < 1 or self.effort < 0:
            return None
        if ending := self.dead_end(position):
            return ending
        deductions = list(_deductions(position, ruling_out))
        self.effort -= (1 + len(deductions)) * len(position.unfilled)
        stuck = deductions[-1].after if deductions else position
        ending = self.dead_end(stuck) or self.split(stuck, depth, most, ruling_out)
        found = _trimmed(deductions, ending) if ending else None
        return found if found and length(found.steps) <= most else None

    def dead_end(self, position: Position) -> Refutation | None:
        for line, squares in position.unfilled.items():
            if not squares & position.open:
                return Refutation([Empty(line)], squares)
        key = position.open, len(position.unfilled)
        if key not in self.endings:  # each depth meets the same positions again
            self.effort -= 3 * position.open.bit_count()
            self.endings[key] = None
            if step := crowding(position):
                outside = position.squares_on(step.lines) & ~position.squares_on(step.within)
                self.endings[key] = Refutation([step], outside)
        return self.endings[key]

    def split(
        self, position: Position, depth: int, most: int, ruling_out: bool
    ) -> Refutation | None:
        best = None
        for _, line in position.tightest()[:LINES_TRIED] if depth else ():
            if found := self.split_on(line, position, depth, most, ruling_out):
                best, most = found, length(found.steps) - 1
        return best

    def split_on(
        self, line: Line, position: Position, depth: int, most: int, ruling_out: bool
    ) -> Refutation | None:
        squares = position.left(line)
        cases: dict[Square, Argument] = {}
        needs = position.unfilled[line] & ~position.open
        spare = most - 1 - len(squares)  # once the split and each case have had one step
        for square in squares:
            case = self.refute(position.with_queen(square), depth - 1, 1 + spare, ruling_out)
            if case is None or not case.needs & position.open:  # no case, or no need for cases
                return case
            cases[square] = case.steps
            spare -= length(case.steps) - 1
            needs |= case.needs & ~position.reach(square)
        return Refutation([Cases(line, cases)], needs)


def _deductions(position: Position, ruling_out: bool) -> Iterator[Deduction]:
    while deduction := _next_deduction(position, ruling_out):
        yield deduction
        position = deduction.after


def _next_deduction(position: Position, ruling_out: bool) -> Deduction | None:
    for count, line in position.tightest():
        if count == 1:
            [square] = position.left(line)
            return Deduction(Forced(line, square), position, position.with_queen(square))
        if not ruling_out or count not in (2, 3):  # a queen attacks at most 3 of another line
            break
        attackers = position.open & ~position.unfilled[line]
        for square in position.left(line):
            attackers &= position.reach(square)
        if attackers:
            step = RuledOut(line, tuple(unpack(attackers, position.n)))
            return Deduction(step, position, position.without(attackers))
    return None


def _trimmed(deductions: list[Deduction], ending: Refutation) -> Refutation:
    """Walk back from the ending. A step stays if it alone closes a square that is needed."""
    steps: list[Step] = list(ending.steps)
    needs = ending.needs
    for step, before, after in reversed(deductions):
        if not (useful := needs & before.open & ~after.open):
            continue
        line = before.unfilled[step.line]
        if isinstance(step, Forced):
            needs = needs & ~before.reach(step.square) | line & ~pack([step.square], before.n)
        else:
            step = RuledOut(step.line, tuple(unpack(useful, before.n)))
            needs &= ~useful
            for square in step.squares:
                needs |= line & ~before.reach(square)
        steps.insert(0, step)
    return Refutation(steps, needs)
