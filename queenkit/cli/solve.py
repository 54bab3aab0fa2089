"""`queenkit solve`"""

import json
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from queenkit.backends.driver import Search
from queenkit.backends.names import AUTO
from queenkit.backends.settings import Settings
from queenkit.cli.options import BackendOption, BoardOptions, JsonOption, ProblemArgument
from queenkit.cli.output import note, summarise
from queenkit.cli.progress import Meter
from queenkit.models.errors import InputError
from queenkit.models.formats.solutions import FORMATS
from queenkit.models.problem import Solution

EXAMPLES = (
    "queenkit solve 8 --unique",
    "queenkit solve 8 --queens b4,d5 -b sat:commander@cadical195",
    "queenkit solve 14 --format columns > solutions.txt",
    "queenkit solve 1000000 --limit 1 --format columns",
)

MAX_DRAWN = 1000  # a drawing has n squared characters


def command(
    source: ProblemArgument,
    board: BoardOptions,
    settings: Settings,
    backend: BackendOption = AUTO,
    format: Annotated[
        Literal["board", "leetcode", "columns", "jsonl", "fen"],
        Option(help="How to print a solution. columns: one a line, counted from 0."),
    ] = "board",
    proof: Annotated[
        Path | None, Option(metavar="DIR", help="Also write a proof that no solution is missing.")
    ] = None,
    as_json: JsonOption = False,
) -> int:
    """Print every solution."""
    problem = board.problem(source)
    if format in ("board", "leetcode") and not as_json and problem.n > MAX_DRAWN:
        raise InputError(f"boards are drawn up to n={MAX_DRAWN}; use --format columns")
    found: list[Solution] = []
    with Meter() as meter:
        search = Search(problem, backend, settings, on_progress=meter)
        before_printing = meter.close if sys.stdout.isatty() else lambda: None
        try:
            if as_json:
                _print_json(search, before_printing, found.append if proof else None)
            elif format == "columns" and not proof and search.in_bulk(counting=False):
                _print_blocks(search, before_printing)
            else:
                _print_each(search, format, before_printing, found.append if proof else None)
        except KeyboardInterrupt:
            meter.close()
            note(f"incomplete: interrupted after {search.count:,} solutions", style="yellow")
            raise
    return summarise(problem, search.result())


Keep = Callable[[Solution], None] | None


def _print_each(search: Search, format: str, before: Callable[[], None], keep: Keep) -> None:
    write, gap = FORMATS[format], ""
    with closing(iter(search)) as solutions:
        for solution in solutions:
            before()
            sys.stdout.write(f"{gap}{write(search.problem, solution)}\n")
            gap = "\n" if format == "board" else ""
            if keep:
                keep(solution)


def _print_blocks(search: Search, before: Callable[[], None]) -> None:
    import numpy as np

    from queenkit.backends.kernel.text import columns_text

    with closing(search.batches()) as blocks:
        for block in blocks:
            before()
            sys.stdout.buffer.write(columns_text(np.asarray(block)))


def _print_json(search: Search, before: Callable[[], None], keep: Keep) -> None:
    """The status comes last, so a document that was cut short is not valid JSON."""
    gap = '{"solutions": [\n'
    with closing(iter(search)) as solutions:
        for solution in solutions:
            before()
            sys.stdout.write(gap + json.dumps(solution))
            gap = ",\n"
            if keep:
                keep(solution)
    before()
    print(("" if search.count else gap) + "\n], " + json.dumps(search.result().as_json())[1:])
