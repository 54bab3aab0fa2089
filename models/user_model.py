"""A user's own model: finding it in a file, and reading what it returns.

Three shapes are understood, with no subclassing or registration:

    f(model, n)   adds to a CP-SAT model; returns each row's column, or a grid of Booleans
    f(n)          returns clauses or a PySAT CNF, where square (r, c) is variable r*n + c + 1
    f(n)          returns boards as lists of strings; `Solution.solveNQueens` is found too

Loading a file runs it, so everything here but `ModelFile.open` belongs in a child process.
"""

import ast
import collections
import inspect
import operator
import re
import sys
import traceback
import types
import typing
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from queenkit.models.cnf import Formula
from queenkit.models.errors import InputError, QueenkitError, SolverError, unknown_name
from queenkit.models.problem import Placement, as_placement

Function = Callable[..., Any]

MAX_VARIABLE = 20_000_000

_NAME = re.compile(r"(?P<path>.+\.py)(?::(?P<function>[\w.]+))?", re.IGNORECASE | re.DOTALL)
_USUAL_NAMES = ("Solution.solveNQueens", "solveNQueens", "solve_n_queens", "queens")
# LeetCode supplies these without an import, so submissions leave the import out.
_PRELOADED = {name: getattr(typing, name) for name in ("Dict", "List", "Optional", "Set", "Tuple")}
_PRELOADED |= {name: getattr(collections, name) for name in ("Counter", "defaultdict", "deque")}


def names_a_file(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


@dataclass(frozen=True)
class ModelFile:
    """FILE.py[:FUNCTION]. It carries its source, so it also runs where the file is absent."""

    path: str
    function: str
    source: str = field(repr=False)

    @classmethod
    def open(cls, name: str) -> "ModelFile":
        """Read the file and settle which function is meant, without running anything."""
        from queenkit.models.formats.text import read_text

        match = _NAME.fullmatch(name)
        if not match:
            raise InputError(f"{name!r} is not of the form FILE.py or FILE.py:FUNCTION")
        path, source = match["path"], read_text(match["path"])
        try:
            tree = ast.parse(source, path)
        except SyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
        except (ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"{path} cannot be read as Python: {error}") from error
        return cls(path, match["function"] or _main_function(tree, path), source)

    def load(self) -> Function:
        """Run the file afresh, though not as `__main__`, and return the function."""
        module = types.ModuleType("queenkit_user_model")
        vars(module).update(_PRELOADED, __file__=self.path)
        sys.modules[module.__name__] = module
        if (folder := str(Path(self.path).resolve().parent)) not in sys.path:
            sys.path.append(folder)
        with blamed_on(self.path):
            exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
            found: Any = module
            for part in self.function.split("."):
                found = found() if inspect.isclass(found) else found
                if not callable(getattr(found, part, None)):
                    defined = _definitions(ast.parse(self.source))
                    raise unknown_name(f"function in {self.path}:", self.function, defined)
                found = getattr(found, part)
        return typing.cast(Function, found)


def _definitions(tree: ast.Module) -> list[str]:
    """The public functions of a file, and the public methods of its class `Solution`."""
    names = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.name == "Solution":
            names += [f"Solution.{f.name}" for f in node.body if isinstance(f, ast.FunctionDef)]
    return [name for name in dict.fromkeys(names) if not name.split(".")[-1].startswith("_")]


def _main_function(tree: ast.Module, path: str) -> str:
    """The function with a usual name, or else the only one that no other function uses."""
    names = [name for name in _definitions(tree) if name != "main"]
    if usual := [name for name in _USUAL_NAMES if name in names]:
        return usual[0]
    helpers = {
        getattr(node, "id", None) or getattr(node, "attr", None)
        for function in ast.walk(tree)
        if isinstance(function, ast.FunctionDef) and function.name != "main"
        for node in ast.walk(function)
    } - {None}
    tops = [name for name in names if name.split(".")[-1] not in helpers] or names
    if len(tops) == 1:
        return tops[0]
    if not tops:
        raise InputError(f"{path} defines no function; a model is f(model, n) or f(n)")
    raise InputError(f"{path} defines {', '.join(tops)}; name one, as in {path}:{tops[0]}")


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
    parameters = list(inspect.signature(function).parameters.values())
    required = [p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
    if not parameters or len(required) > 2:
        name = getattr(function, "__name__", "the function")
        raise InputError(f"{name} must take (model, n) or (n), not {len(required)} arguments")
    return len(required) == 2 or (len(parameters) > 1 and parameters[0].name == "model")


def as_list(returned: object) -> list[Any]:
    """What f(n) returned, as a list of clauses or of boards."""
    items = getattr(returned, "clauses", returned)
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        what = "None" if items is None else f"a value of type {type(items).__name__}"
        raise SolverError(f"the function returned {what}, not a list of clauses or of boards")
    return list(items)


def holds_boards(items: list[Any]) -> bool | None:
    """Whether the items are boards rather than clauses. None if there is nothing to tell by."""
    for item in items:
        if not isinstance(item, Iterable):
            raise SolverError(f"the function's list holds {item!r}, not a clause or a board")
        for element in item:
            return isinstance(element, Iterable)
    return None


def read_board(rows: object, n: int) -> Placement:
    """A LeetCode board: n strings of n characters, each Q or a full stop."""
    lines = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else []
    if not lines or not all(isinstance(line, str) and set(line) <= {"Q", "."} for line in lines):
        raise SolverError(f"a board must be a list of strings of 'Q' and '.', not {rows!r:.80}")
    if len(lines) != n or any(len(line) != n for line in lines):
        raise SolverError(f"the board {rows!r:.80} is not {n} by {n}")
    return as_placement(((r, c) for r in range(n) for c in range(n) if lines[r][c] == "Q"), n)


def read_clause(clause: Any) -> list[int]:
    try:
        literals = [operator.index(literal) for literal in clause]
    except TypeError:
        raise SolverError(f"a clause must be a list of whole numbers, not {clause!r:.80}") from None
    if 0 in literals:
        raise SolverError(f"the clause {literals!r:.80} holds 0; variables are numbered from 1")
    if max(map(abs, literals), default=0) > MAX_VARIABLE:
        raise SolverError(f"the clause {literals!r:.80} has a variable past {MAX_VARIABLE:,}")
    return literals


def read_formula(returned: object, items: list[Any], n: int) -> Formula:
    """The user's clauses, with a variable for every square whether they mention it or not."""
    if getattr(returned, "atmosts", None):
        raise SolverError("the CNF holds native cardinality constraints; return plain clauses")
    clauses = [read_clause(clause) for clause in items]
    top = max((abs(literal) for clause in clauses for literal in clause), default=0)
    return Formula({i + 1: divmod(i, n) for i in range(n * n)}, max(top, n * n), clauses)
