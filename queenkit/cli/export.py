"""`queenkit export`"""

import sys
from typing import Annotated

from typer import Option

from queenkit.cli.options import BoardOptions, ProblemArgument
from queenkit.cli.output import note
from queenkit.models.formats.export import ModelFormat, export

EXAMPLES = (
    "queenkit export 8 --encoding commander > queens.cnf",
    "queenkit export 8 --queens b4,d5 --format minizinc > queens.mzn",
    "queenkit export instance.param --format lp > queens.lp",
)


def command(
    source: ProblemArgument,
    board: BoardOptions,
    format: Annotated[ModelFormat, Option(help="The language of the model.")] = "dimacs",
    encoding: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The at-most-one encoding for dimacs; pairwise if none. See queenkit list.",
        ),
    ] = None,
) -> None:
    """Print the problem as a model for another solver. decode reads its answer."""
    lines = export(board.problem(source), format, encoding)
    sys.stdout.writelines(line + "\n" for line in lines)
    if encoding == "native":
        note("native constraints make this CNF+, which MiniCard and PySAT read but others do not")
