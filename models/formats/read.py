"""Problems and boards from files, with the format recognised by content."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from queenkit.models.board import Board
from queenkit.models.errors import InputError, unknown_name
from queenkit.models.formats.columns import column_boards, numbers_in
from queenkit.models.formats.drawings import drawn_boards, is_row
from queenkit.models.formats.fen import fen_ranks
from queenkit.models.formats.parameters import NAMES, no_diagonals, parse_parameters
from queenkit.models.formats.records import records, tidy
from queenkit.models.formats.symbols import Star
from queenkit.models.formats.text import MAX_ANSWER_BYTES, Source, integer, named, read_text
from queenkit.models.problem import Problem, whole_number

Base = Literal[0, 1]

_LISTS = "|".join(name for name in NAMES if name not in ("n", "board", "queens"))
_PARAMETERS = re.compile(
    rf"""(?:^|[;/])[ \t]*+ (?: letting\s | language\s++essence | \#const\s | (?:{_LISTS})\s*+=
                            | (?:{_LISTS}|board|n)\s*+\([0-9\s,.]*+\)\s*+\. | \{{\s*+["']?\$?[a-z]{{1,40}}+["']?\s*+: )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_SIZE = re.compile(r"(?:^|[;/])[ \t]*+n\s*+=(?P<rest>.*+)", re.MULTILINE | re.IGNORECASE)
_SAMPLE = 100  # records enough to tell drawings from lists of columns


def read_problem(
    source: Source,
    *,
    diagonals: int | None = None,
    star: Star | None = None,
    base: Base | None = None,
) -> Problem:
    """The problem in a file, or on standard input for "-".

    `diagonals` takes only the first so many of a file's excluded diagonals. `star` says what `*`
    means on a drawn board. `base` says whether rows and columns count from 0 or from 1.
    """
    _check_options(diagonals, star, base)
    text = read_text(source)
    with named(source):
        return parse_problem(text, diagonals=diagonals, star=star, base=base)


def parse_problem(
    text: str,
    *,
    diagonals: int | None = None,
    star: Star | None = None,
    base: Base | None = None,
) -> Problem:
    """`read_problem` for text that is already in hand."""
    _check_options(diagonals, star, base)
    text = tidy(text)
    if _is_parameters(text):
        return parse_parameters(text, diagonals, base)
    if diagonals is not None:
        raise no_diagonals()
    if re.fullmatch(r"\s*+[1-9][0-9]*+\s*+", text):
        return _bare_size(text.strip())
    board, *others = islice(_boards(text, star, base, partial=True), 2)
    if others:
        raise InputError(
            "it holds several boards, and a problem is one; `queenkit verify` takes many"
        )
    return Problem(board.n, board.queens, board.blocked)


def read_boards(
    source: Source, *, star: Star | None = None, base: Base | None = None
) -> Iterator[Board]:
    """Every board in a file, legal or not. A fault is raised when the reading reaches it."""
    _check_options(None, star, base)
    text = tidy(read_text(source, MAX_ANSWER_BYTES))
    with named(source):
        if _is_parameters(text):
            yield Board.of(parse_parameters(text, None, base))
        else:
            yield from _boards(text, star, base, partial=False)


def _check_options(diagonals: int | None, star: Star | None, base: Base | None) -> None:
    if diagonals is not None:
        whole_number("the number of diagonals", diagonals, least=0)
    if star not in (None, "queen", "blocked"):
        raise unknown_name("meaning of *", star, ["queen", "blocked"])
    if base not in (None, 0, 1):
        raise InputError(f"the base must be 0 or 1, not {base!r}")


def _is_parameters(text: str) -> bool:
    """`n = 8` is a parameter file, unless it is the title of a board."""
    if not any(mark in text for mark in ("=", "(", "{", "letting")):
        return False
    if _PARAMETERS.search(text):
        return True
    if not (size := _SIZE.search(text)):
        return False
    if ";" in size["rest"] or re.search(r"(?mi)^[ \t]*+(?!board|q\b|n\b)\w++\s*+=", text):
        return True
    return not any(
        record.text.lstrip()[:1] not in "%$/"
        and (_is_drawn(record.text) or numbers_in(record.text))
        for record in islice(records(text), _SAMPLE)
    )


def _bare_size(digits: str) -> Problem:
    if len(digits) > 3 and sorted(digits) == list("123456789"[: len(digits)]):
        raise InputError(
            f"{digits} could be a size or a list of columns; write n = {digits} or {' '.join(digits)}"
        )
    return Problem(integer(digits, 1))


def _boards(text: str, star: Star | None, base: Base | None, partial: bool) -> Iterator[Board]:
    """At least one board, or an error."""
    boards = (
        column_boards(text, base, partial)
        if _is_columns(text)
        else drawn_boards(records(text), star)
    )
    first = next(boards, None)
    if first is None:
        raise InputError(
            "it holds no board or problem: expected a drawn board, FEN, a list of columns, or "
            "Essence, MiniZinc, ASP or JSON data"
            if text.strip()
            else "it is empty"
        )
    yield first
    yield from boards


def _is_columns(text: str) -> bool:
    """Lines of numbers are lists of columns, unless they are rows of 0 and 1, perhaps labelled."""
    lists = matrix_rows = drawn = 0
    for _, record in islice((record for record in records(text) if record.text.strip()), _SAMPLE):
        numbers = numbers_in(record)
        cells = numbers[1:] if len(numbers) > 3 else numbers
        if len(numbers) > 1 and set(cells) <= {"0", "1"}:
            matrix_rows += 1
        elif numbers:
            lists += 1
        elif _is_drawn(record):
            drawn += 1
    if drawn:
        return lists + matrix_rows > drawn and lists > max(matrix_rows, 2)
    return lists > matrix_rows or matrix_rows == 1


def _is_drawn(text: str) -> bool:
    return bool(fen_ranks(text) or (text.strip(" \t-=#,;") and is_row(text)))
