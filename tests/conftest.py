from typing import NamedTuple

import pytest

from queenkit.cli.main import run


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capfd):
    """Run a command line in this process."""

    def invoke(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capfd.readouterr())

    return invoke
