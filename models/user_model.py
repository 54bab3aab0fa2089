"""A user's own model: loading it from a file, and reading what it returns.

Three shapes are understood, with no subclassing or registration:

    f(model, n)   adds to a CP-SAT model; returns each row's column, or a grid of Booleans
    f(n)          returns clauses or a PySAT CNF, where square (r, c) is variable r*n + c + 1
    f(n)          returns boards, as LeetCode's `Solution.solveNQueens` does

Loading a file runs it, so everything here but `ModelFile.open` belongs in a child process.
"""

import ast
import inspect
import operator
import re
import sys
import traceback
import types
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import wraps
from importlib import import_module
from numbers import Integral
from pathlib import Path
from typing import Any

from queenkit.models.cnf import Formula
from queenkit.models.errors import InputError, QueenkitError, SolverError, unknown_name
from queenkit.models.problem import Placement, as_placement
from queenkit.models.user_function import definitions, is_model, is_size, main_function

Function = Callable[..., Any]

MAX_VARIABLE = 20_000_000

_NAME = re.compile(r"(?P<path>.+\.py)(?::(?P<function>[\w.]+))?", re.IGNORECASE | re.DOTALL)
# LeetCode supplies these modules and their contents, so its submissions leave the imports out.
_LEETCODE = ("bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "sys")
_TYPES = ("Any", "Dict", "Iterable", "Iterator", "List", "Optional", "Set", "Tuple")
_CELLS = dict.fromkeys([*"Qq♛♕1", 1], "Q") | dict.fromkeys([*"._-·0", 0], ".")


class WrongSizeError(SolverError):
    """A board that can be read, but is not n by n."""


def names_a_file(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def split_name(name: str) -> tuple[str, str | None]:
    """The FILE.py and the FUNCTION of FILE.py[:FUNCTION]."""
    if match := _NAME.fullmatch(name):
        return match["path"], match["function"]
    raise InputError(f"{name!r} is not of the form FILE.py or FILE.py:FUNCTION")


@dataclass(frozen=True)
class ModelFile:
    """FILE.py[:FUNCTION]. It carries its source, so it also runs where the file is absent."""

    path: str
    function: str
    source: str = field(repr=False)

    @classmethod
    def open(cls, name: str, encoding: bool = False) -> "ModelFile":
        """Read the file and settle which function is meant, without running anything.

        With `encoding`, look for an at-most-one encoding rather than a model.
        """
        from queenkit.models.formats.text import read_text

        path, function = split_name(name)
        source = read_text(path)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source, path)
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
        except (ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"{path} cannot be read as Python: {error}") from error
        return cls(path, function or main_function(tree, path, encoding), source)

    def load(self) -> Function:
        """Run the file afresh, though not as `__main__`, and return the function."""
        module = types.ModuleType("queenkit_user_model")
        leetcode = self.function.startswith("Solution") or self.function.endswith("solveNQueens")
        vars(module).update(_supplied(leetcode), __file__=self.path)
        sys.modules[module.__name__] = module
        if (folder := str(Path(self.path).resolve().parent)) not in sys.path:
            sys.path.append(folder)
        with blamed_on(self.path):
            exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
            name, _, method = self.function.partition(".")
            found = getattr(module, name, None)
            if not callable(getattr(found, method, None) if method else found):
                defined = [each.name for each in definitions(ast.parse(self.source))]
                raise unknown_name(f"function in {self.path}:", self.function, defined)
            return as_function(found, method)


def _supplied(leetcode: bool) -> dict[str, object]:
    names = {name: getattr(import_module("typing"), name) for name in _TYPES}
    modules = {name: import_module(name) for name in _LEETCODE if leetcode}
    for module in modules.values():
        names |= {key: value for key, value in vars(module).items() if not key.startswith("_")}
    names.pop("pow", None)  # math's would hide the built-in one
    return names | modules


def as_function(found: Any, method: str = "") -> Function:
    """A function, or a method of a class or an object, as f(n) or f(model, n).

    A class is made anew for each call, as on LeetCode: state set up in `__init__` is no fault.
    """
    if not method and (inspect.isclass(found) or not callable(found)):
        method = "solveNQueens"
        if not hasattr(found, method):
            raise InputError(f"{found!r:.80} is not a function, and has no method {method}")

    if inspect.isclass(found) and _is_made_with_a_size(found, method):
        kind: Any = found
        return lambda n: getattr(kind(n), method)()

    def bound() -> Any:
        return getattr(found() if inspect.isclass(found) else found, method) if method else found

    function: Function = bound()
    names = parameters_of(function)
    if len(names) == 2 and is_size(names[0]) and is_model(names[1]):
        return lambda model, n: bound()(n, model)
    return wraps(function)(lambda *given: bound()(*given)) if method else function


def _is_made_with_a_size(kind: Any, method: str) -> bool:
    """As in `NQueens(n).solve()`."""
    made, called = kind.__init__, getattr(kind, method)
    return [len(parameters_of(each, required=True)) for each in (made, called)] == [2, 1]


def parameters_of(function: Function, required: bool = False) -> list[str]:
    """The names of the parameters that can be given by position."""
    return [
        each.name
        for each in inspect.signature(function).parameters.values()
        if each.kind <= each.POSITIONAL_OR_KEYWORD and (each.default is each.empty or not required)
    ]


@contextmanager
def blamed_on(path: str) -> Iterator[None]:
    """Turn whatever the user's code raises into an error that names its line."""
    try:
        yield
    except QueenkitError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == path]
        place = path + (lines[-1] if lines else "")
        raise SolverError(f"{place}: {type(error).__name__}: {error}") from error


def takes_a_model(function: Function) -> bool:
    """Whether this is f(model, n) rather than f(n)."""
    names, required = parameters_of(function), parameters_of(function, required=True)
    if not inspect.signature(function).parameters or len(required) > 2:
        name = getattr(function, "__name__", "the function")
        raise InputError(f"{name} must take (model, n) or (n), not {len(required)} arguments")
    return len(required) == 2 or (len(names) > 1 and is_model(names[0]))


def split_top(returned: object) -> tuple[object, int | None]:
    """Split `return clauses, top`, in either order. The number is None if there is none."""
    if isinstance(returned, tuple) and len(returned) == 2:
        for clauses, top in (returned, returned[::-1]):
            top = getattr(top, "top", top)  # PySAT's IDPool
            if isinstance(top, Integral) and not isinstance(clauses, Integral):
                return clauses, int(top)
    return returned, None


def as_list(returned: object) -> list[Any]:
    """What f(n) returned, as a list of clauses or of boards."""
    returned = split_top(returned)[0]
    items = getattr(returned, "clauses", returned)
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        what = "None" if items is None else f"a value of type {type(items).__name__}"
        raise SolverError(f"the function returned {what}, not a list of clauses or of boards")
    return [list(item) if isinstance(item, Iterator) else item for item in items]


def holds_boards(items: list[Any]) -> bool | None:
    """Whether the items are boards rather than clauses. None if there is nothing to tell by.

    A list of numbers may be either. Columns go no higher than the list is long, as squares do.
    """
    for item in items:
        if isinstance(item, str) or not isinstance(item, Iterable):
            raise SolverError(
                f"the function's list holds {item!r:.80}, not a clause or a board; "
                "it must be a list of all the clauses, or of all the boards"
            )
        if isinstance(item, Mapping) or any(isinstance(element, Iterable) for element in item):
            return True
    numbers = [element for item in items for element in item]
    if not all(isinstance(number, Integral) for number in numbers):
        return False
    lengths, largest = {len(item) for item in items}, max(map(abs, numbers), default=0)
    if largest <= 1 and lengths <= {0, 1, 2}:
        return None
    return largest <= max(lengths) and (min(numbers) >= 0 or min(lengths) > 2)


def first_column(boards: list[Any], n: int, pairs: bool | None = None) -> int:
    """1 if these are lists of columns, or of squares, that hold an n and never a 0; otherwise 0."""
    rows = [row for board in boards for row in _rows(board)]
    numbers = {row for row in rows if isinstance(row, Integral)}
    numbers |= {number for row in rows if _is_square(row, n, pairs) for number in row}
    return int(n in numbers and 0 not in numbers)


def holds_pairs(board: object, n: int) -> bool:
    """Whether the board is a list of (row, column) pairs. At n=2 it cannot be told for sure."""
    return all(_is_square(row, n, None) for row in _rows(board))


def read_board(
    board: object, n: int, base: int | None = None, pairs: bool | None = None
) -> Placement:
    """Rows of Q and full stops or of 1 and 0, each row's column, or (row, column) pairs.

    At n=2 a pair of numbers may be a row of the grid too: `pairs` says whether it is a square.
    """
    rows = _rows(board)
    base = first_column([rows], n, pairs) if base is None else base
    if all(isinstance(row, Integral) for row in rows):
        if len(rows) != n:
            raise WrongSizeError(f"the board {board!r:.80} has not one column for each of {n} rows")
        return tuple([int(column) - base for column in rows])
    if all(_is_square(row, n, pairs) for row in rows):
        return as_placement({(int(row) - base, int(column) - base) for row, column in rows}, n)
    try:
        lines = [[_CELLS[cell] for cell in _unspaced(row, n)] for row in rows]
    except (KeyError, TypeError):
        raise SolverError(f"a board's rows must hold 'Q' and '.', not {board!r:.80}") from None
    if len(lines) != n or any(len(line) != n for line in lines):
        raise WrongSizeError(f"the board {board!r:.80} is not {n} by {n}")
    return as_placement(((r, c) for r in range(n) for c in range(n) if lines[r][c] == "Q"), n)


def _rows(board: object) -> list[Any]:
    if isinstance(board, str) or not isinstance(board, Iterable):
        raise SolverError(f"a board must be a list of strings of 'Q' and '.', not {board!r:.80}")
    return list(board.items() if isinstance(board, Mapping) else board)


def _unspaced(row: Any, n: int) -> Any:
    return row.replace(" ", "") if isinstance(row, str) and len(row) > n else row


def _is_square(row: Any, n: int, pairs: bool | None) -> bool:
    if n == 2 and not (isinstance(row, tuple) if pairs is None else pairs):
        return False
    is_pair = isinstance(row, tuple | list) and len(row) == 2
    return is_pair and all(isinstance(number, Integral) for number in row)


def read_clause(clause: Any) -> list[int]:
    try:
        literals = [operator.index(literal) for literal in clause]
    except TypeError:
        raise SolverError(f"a clause must be a list of whole numbers, not {clause!r:.80}") from None
    if 0 in literals:
        raise SolverError(
            f"the clause {literals!r:.80} holds 0; variables are numbered from 1, "
            "and a clause needs no 0 at its end"
        )
    if max(map(abs, literals), default=0) > MAX_VARIABLE:
        raise SolverError(f"the clause {literals!r:.80} has a variable past {MAX_VARIABLE:,}")
    return literals


def read_formula(returned: object, items: list[Any], n: int) -> Formula:
    """The user's clauses, with a variable for every square whether they mention it or not."""
    if getattr(split_top(returned)[0], "atmosts", None):
        raise SolverError("the CNF holds native cardinality constraints; return plain clauses")
    clauses = [read_clause(clause) for clause in items]
    top = max((abs(literal) for clause in clauses for literal in clause), default=0)
    return Formula({i + 1: divmod(i, n) for i in range(n * n)}, max(top, n * n), clauses)
