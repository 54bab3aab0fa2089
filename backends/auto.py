"""`auto`: the fastest backend for a job."""

from queenkit.backends import kernel
from queenkit.backends.backtrack import allowed_columns
from queenkit.backends.bitmask import MAX_SIZE
from queenkit.backends.constrained import COMPILED_ROWS
from queenkit.backends.interface import Backend, Context, OnSolution, Traits, refuse_parameters
from queenkit.backends.names import resolve
from queenkit.backends.settings import Settings
from queenkit.models.construction import construct
from queenkit.models.problem import Problem


class Construction:
    """One solution of an empty board, with no search. It never claims to have them all."""

    name = "construction"

    def search(self, problem: Problem, on_solution: OnSolution, context: Context) -> bool:
        on_solution(construct(problem.n))
        return False

    def vet(self, problem: Problem, settings: Settings) -> Traits:
        refuse_parameters(self.name, settings)
        return Traits(trusted=True)


def choose(problem: Problem, settings: Settings, counting: bool = False) -> Backend:
    """The thresholds are measured; docs/backends.md gives them in words."""
    n, rows = problem.n, problem.n - len(problem.queens)
    wants_variety = settings.seed is not None and n <= 100
    if problem.plain and settings.limit == 1 and n > 3 and not (wants_variety or counting):
        return Construction()
    if n > MAX_SIZE or (rows <= 16 and n <= kernel.MAX_N):
        return resolve("bitmask")
    share_open = sum(mask.bit_count() for mask in allowed_columns(problem)) / max(rows, 1) ** 2
    if rows > COMPILED_ROWS and problem.blocked and share_open < 0.3:
        return resolve("sat:native")  # clause learning pays on a large, sparse board
    if n > kernel.MAX_N or (settings.limit and (n > 24 or not problem.plain)):
        return resolve("bitmask:constrained")
    return resolve("bitmask:constrained" if share_open < (0.3 if counting else 0.65) else "bitmask")


def reference(problem: Problem, limit: int | None = None) -> Backend:
    """The hand-written backtracker that suits the problem."""
    chosen = choose(problem, Settings(limit=limit and 2))
    return chosen if chosen.name == "bitmask" else resolve("bitmask:constrained")
