"""`auto`: the fastest backend for a job."""

from queenkit.backends import kernel
from queenkit.backends.backtrack import allowed_columns
from queenkit.backends.bitmask import MAX_SIZE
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


def choose(problem: Problem, settings: Settings) -> Backend:
    wants_variety = settings.seed is not None and problem.n <= 100
    if problem.plain and settings.limit == 1 and problem.n > 3 and not wants_variety:
        return Construction()
    return reference(problem)


def reference(problem: Problem) -> Backend:
    """The hand-written backtracker that suits the problem."""
    return resolve("bitmask:constrained" if is_crowded(problem) else "bitmask")


def is_crowded(problem: Problem) -> bool:
    """Whether so few squares are open that choosing the next line beats raw speed."""
    rows = problem.n - len(problem.queens)
    if problem.plain or problem.n > MAX_SIZE or (rows <= 16 and problem.n <= kernel.MAX_N):
        return False
    return sum(mask.bit_count() for mask in allowed_columns(problem)) < 0.6 * rows * rows
