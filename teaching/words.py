"""Lists of things on the board, as a sentence has them."""

from collections.abc import Iterable

from queenkit.models.notation import square_name
from queenkit.models.problem import Square


def listed(words: Iterable[object], last: str = "and") -> str:
    """a, b and c"""
    *others, final = map(str, words)
    return f"{', '.join(others)} {last} {final}" if others else final


def names(squares: Iterable[Square], n: int) -> list[str]:
    """By file, and within a file by rank."""
    return [square_name(s, n) for s in sorted(squares, key=lambda s: (s[1], -s[0]))]


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else noun + "s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun, count)}"
