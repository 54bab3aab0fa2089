"""What a results folder stores: the plan of its study, and a record for each finished run."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from queenkit.experiments.runner.job import Outcome


@dataclass(frozen=True)
class Record:
    key: str  # a digest of everything that could change the outcome
    question: str  # a digest of the task, the board and the software: what evidence may be shared
    role: str  # "run", or "check"
    problem: str
    backend: str
    seed: int | None
    resolved: str  # the backend's own name
    engine: str
    trusted: bool  # queenkit's own code, and so fit to confirm another's answer
    outcome: Outcome


class PlannedProblem(NamedTuple):
    name: str
    n: int
    known: int | None  # the published count
    family: str
    amount: float | None


@dataclass(frozen=True)
class Plan:
    """The study as last run. It says which records belong to the report."""

    title: str
    about: str
    text: str
    task: str
    clock: str
    time_limit: float
    memory_limit: float
    problems: list[PlannedProblem]
    backends: dict[str, dict[str, Any]]  # the options of each
    seeds: list[int | None]
    left_out: dict[str, str]
    keys: list[str]

    def select(self, records: dict[str, Record]) -> list[Record]:
        """The study's finished runs, and then every stored check."""
        checks = [record for record in records.values() if record.role == "check"]
        return [records[key] for key in self.keys if key in records] + checks

    @property
    def known(self) -> dict[str, int | None]:
        return {problem.name: problem.known for problem in self.problems}
