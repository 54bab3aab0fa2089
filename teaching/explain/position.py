"""A position as an argument sees it. A set of squares is an integer with one bit for each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from queenkit.models.notation import file_name, square_name
from queenkit.models.problem import Problem, Square

Squares = int
Direction = Literal["rank", "file", "rising", "falling"]
DIRECTIONS: tuple[Direction, ...] = ("rank", "file", "rising", "falling")


class Line(NamedTuple):
    """`number` is what its squares share: the row, the column, their sum or their difference."""

    direction: Direction
    number: int

    @property
    def noun(self) -> str:
        return self.direction if self.direction in ("rank", "file") else "diagonal"

    def label(self, n: int) -> str:
        """As on the drawn board: 5, c, or a diagonal's two ends."""
        if self.direction == "rank":
            return str(n - self.number)
        if self.direction == "file":
            return file_name(self.number)
        squares = sorted(unpack(_lines(n)[self], n), key=lambda square: square[1])
        return f"{square_name(squares[0], n)}-{square_name(squares[-1], n)}"

    def name(self, n: int) -> str:
        return f"{self.noun} {self.label(n)}"


def lines_through(square: Square) -> list[Line]:
    row, col = square
    return list(map(Line, DIRECTIONS, (row, col, row + col, row - col)))


def pack(squares: Iterable[Square], n: int) -> Squares:
    return sum(1 << row * n + col for row, col in squares)


def unpack(squares: Squares, n: int) -> Iterator[Square]:
    while squares:
        place = squares.bit_length() - 1
        yield divmod(place, n)
        squares ^= 1 << place


@lru_cache(maxsize=4)
def _lines(n: int) -> dict[Line, Squares]:
    lines: dict[Line, Squares] = {}
    for place in range(n * n):
        for line in lines_through(divmod(place, n)):
            lines[line] = lines.get(line, 0) | 1 << place
    return lines


@dataclass(frozen=True)
class Position:
    n: int
    open: Squares  # neither blocked, attacked, taken nor ruled out
    unfilled: dict[Line, Squares]  # the ranks and files that have no queen, with all their squares

    @classmethod
    def of(cls, problem: Problem) -> "Position":
        n, lines = problem.n, _lines(problem.n)
        unfilled = {Line(way, i): lines[Line(way, i)] for way in DIRECTIONS[:2] for i in range(n)}
        position = cls(n, (1 << n * n) - 1 - pack(problem.blocked, n), unfilled)
        for queen in problem.queens:
            position = position.with_queen(queen)
        return position

    def squares_on(self, lines: Iterable[Line]) -> Squares:
        squares, table = 0, _lines(self.n)
        for line in lines:
            squares |= table[line]
        return squares

    def reach(self, queen: Square) -> Squares:
        """The squares that a queen here would attack, and her own."""
        return self.squares_on(lines_through(queen))

    def left(self, line: Line) -> list[Square]:
        return sorted(unpack(self.open & self.unfilled[line], self.n))

    def tightest(self) -> list[tuple[int, Line]]:
        """The unfilled lines, each after its number of open squares: fewest first, ranks first."""
        counts = [((self.open & on).bit_count(), line) for line, on in self.unfilled.items()]
        return sorted(counts, key=lambda pair: pair[0])

    def with_queen(self, queen: Square) -> "Position":
        unfilled = dict(self.unfilled)
        for line in lines_through(queen):
            unfilled.pop(line, None)
        return Position(self.n, self.open & ~self.reach(queen), unfilled)

    def without(self, squares: Squares) -> "Position":
        return Position(self.n, self.open & ~squares, self.unfilled)
