"""`queenkit list`"""

from queenkit.backends.names import catalogue
from queenkit.cli.options import JsonOption
from queenkit.cli.output import note, print_json, print_table

EXAMPLES = ("queenkit list", "queenkit list --json")


def command(as_json: JsonOption = False) -> None:
    """Show the backends, formulations and solvers that -b accepts."""
    if as_json:
        print_json([listing._asdict() for listing in catalogue()])
        return
    print_table(("name", "kind", "about"), catalogue(), left=3)
    note(
        "\nAn encoding and a solver combine, as in sat:commander@cadical195.\n"
        "FILE.py[:FUNCTION] is your own model; sat:FILE.py[:FUNCTION] your own encoding."
    )
