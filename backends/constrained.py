"""`bitmask:constrained`: the backtracker for crowded boards, where row order is hopeless."""

from queenkit.backends.backtrack import most_constrained_first
from queenkit.backends.bitmask import MAX_SIZE
from queenkit.backends.interface import Context, OnSolution, Traits, refuse_parameters, refuse_size
from queenkit.backends.settings import Settings
from queenkit.models.problem import Problem


class Constrained:
    name = "bitmask:constrained"

    def search(self, problem: Problem, on_solution: OnSolution, context: Context) -> bool:
        return most_constrained_first(problem, on_solution, context.stopped, context.settings.seed)

    def vet(self, problem: Problem, settings: Settings) -> Traits:
        refuse_parameters(self.name, settings)
        refuse_size(self.name, problem, MAX_SIZE)
        return Traits(trusted=True)
