"""A position to look at: any queens, legal or not, with squares marked."""

from collections.abc import Iterable
from dataclasses import dataclass

from queenkit.models.notation import file_name
from queenkit.models.problem import Problem, Square


@dataclass(frozen=True)
class Board:
    """`str(board)` draws it as text, with ranks down the side and files along the bottom."""

    n: int
    queens: frozenset[Square]
    blocked: frozenset[Square] = frozenset()
    attacked: frozenset[Square] = frozenset()
    highlighted: frozenset[Square] = frozenset()

    @classmethod
    def of(cls, problem: Problem, queens: Iterable[Square] | None = None) -> "Board":
        """The problem as given, or its board with `queens` standing on it."""
        shown = problem.queens if queens is None else frozenset(queens)
        return cls(problem.n, shown, problem.blocked)

    def symbol(self, square: Square) -> str:
        if square in self.queens:
            return "Q"
        if square in self.blocked:
            return "#"
        return "x" if square in self.attacked else "."

    def __str__(self) -> str:
        n = self.n
        margin, width = len(str(n)), len(file_name(n - 1))
        lines = []
        for row in range(n):
            # A highlighted square stands in brackets, which take the place of its spaces.
            line = list(" " + "".join(f"{self.symbol((row, c)):>{width}} " for c in range(n)))
            for col in (c for r, c in self.highlighted if r == row):
                left, right = col * (width + 1), (col + 1) * (width + 1)
                line[left] = "|" if line[left] == "]" else "["
                line[right] = "|" if line[right] == "[" else "]"
            lines.append(f"{n - row:>{margin}} {''.join(line)}".rstrip())
        files = " ".join(f"{file_name(col):>{width}}" for col in range(n))
        return "\n".join([*lines, f"{'':{margin}}  {files}"])

    def _repr_svg_(self) -> str | None:
        return None
