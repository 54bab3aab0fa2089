"""A job and its outcome: what travels to a worker, and what comes back."""

from dataclasses import dataclass, field
from enum import StrEnum

from queenkit.backends.cpsat import CpSat
from queenkit.backends.interface import Backend, Traits
from queenkit.backends.sat import Sat
from queenkit.backends.settings import Settings
from queenkit.backends.user import UserEncoding, UserModel
from queenkit.models.problem import Problem

BACKTRACKER = "backtracker"


class Ending(StrEnum):
    """How a run ended. The first three are a search's own."""

    COMPLETE = "complete"
    LIMIT = "limit"  # the first solution was asked for, and found
    TIMEOUT = "timeout"
    MEMORY = "memory"
    FAILED = "failed"  # an error or a crash
    SKIPPED = "skipped"  # the backend cannot take the problem


@dataclass(frozen=True)
class Job:
    problem: Problem
    backend: Backend
    settings: Settings
    traits: Traits
    counting: bool  # for the number alone, without the boards
    memory_limit: float  # MB
    folder: str  # the study's, where a user's model runs
    modules: dict[str, tuple[str, str]]  # the path and source of each that the model imports

    @property
    def engine(self) -> str:
        """Backends of one engine share code, so they cannot vouch for each other."""
        if isinstance(self.backend, Sat | UserEncoding):
            return "sat"
        if isinstance(self.backend, CpSat):
            return "cpsat"
        return "user" if isinstance(self.backend, UserModel) else BACKTRACKER


@dataclass
class Outcome:
    """None is for what could not be measured. Memory is in MB."""

    status: str = Ending.FAILED
    note: str = ""
    found: int = 0  # boards given, or counted
    valid: int = 0  # of those, how many were checked, and are distinct solutions
    fault: str = ""  # the first board that was not
    digest: str | None = None  # of the boards, if every one was checked
    seconds: float | None = None  # from the start of the build to the end of the search
    cpu_seconds: float | None = None
    build_seconds: float | None = None
    build_cpu_seconds: float | None = None
    search_seconds: float | None = None
    search_cpu_seconds: float | None = None
    check_seconds: float | None = None
    check_cpu_seconds: float | None = None
    start_memory_mb: float | None = None
    peak_memory_mb: float | None = None
    cubes: int | None = None  # the models that a solver's search was split into
    variables: int | None = None  # of the largest model
    constraints: int | None = None
    counters: dict[str, int] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # a digest of each that the model read
    machine: dict[str, str] = field(default_factory=dict)

    @property
    def answered(self) -> bool:
        return self.status in (Ending.COMPLETE, Ending.LIMIT)
