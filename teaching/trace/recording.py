"""One strategy's search, within limits, as the data that the page's script reads."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from queenkit.models.at_most_one import Clause
from queenkit.models.problem import Square
from queenkit.teaching.trace.clauses import UnitPropagation
from queenkit.teaching.trace.search import Node, search
from queenkit.teaching.trace.state import Strategy

MAX_IMPLICATIONS = 500_000  # for one strategy: about 5 MB of page

Ending = Literal["complete", "solution limit", "node limit", "size limit"]


@dataclass
class Recording:
    """A square is stored as row * n + column; a sentence or a clause as its place in a table."""

    strategy: Strategy
    n: int
    ending: Ending = "complete"
    dead_ends: int = 0
    solutions: int = 0
    first_solution: int | None = None  # the number of its node
    implications: int = 0
    _nodes: list[dict[str, Any]] = field(default_factory=list)
    _sentences: dict[Hashable, int] = field(default_factory=dict)
    _clauses: list[tuple[Clause, int]] = field(default_factory=list)
    _clause_places: dict[int, int] = field(default_factory=dict)
    _known: dict[int, int] = field(default_factory=dict)  # literals at each depth of the path

    @property
    def nodes(self) -> int:
        """The root is no choice, so it does not count."""
        return len(self._nodes) - 1

    @property
    def cut_short(self) -> bool:
        return self.ending in ("node limit", "size limit")

    def add(self, node: Node) -> None:
        state = node.state
        data: dict[str, Any] = {
            "depth": node.depth,
            "left": [sum(1 << col for col in domain) for domain in state.domains],
            "queens": self._squares(state.queens),
            "notes": [self._sentence(note) for note in state.notes],
        }
        self._nodes.append(data)
        if node.choice:
            [data["choice"]] = self._squares([node.choice])
        if state.dead_end is not None:
            data["dead"] = self._squares(state.dead_end)
            self.dead_ends += 1
        if node.solved:
            data["solved"] = 1
            self.solutions += 1
            if self.first_solution is None:
                self.first_solution = self.nodes
        if found := state.literals:
            self._known[node.depth] = len(found.reasons)
            new = list(found.reasons.items())[self._known.get(node.depth - 1, 0) :]
            data["implied"] = [[literal, self._clause(reason)] for literal, reason in new]
            data["conflict"] = self._clause(found.conflict)
            self.implications += len(new)

    def as_json(self) -> dict[str, Any]:
        strategy = self.strategy
        data = {
            "title": strategy.title,
            "about": strategy.about,
            "ending": self.ending,
            "nodes": self._nodes,
            "sentences": list(self._sentences),
        }
        if isinstance(strategy, UnitPropagation):
            variables = self._squares(strategy.formula.squares.values())
            return {**data, "variables": variables, "clauses": self._clauses}
        return data

    def _squares(self, squares: Iterable[Square]) -> list[int]:
        return [row * self.n + col for row, col in squares]

    def _sentence(self, text: str) -> int:
        return self._sentences.setdefault(text, len(self._sentences))

    def _clause(self, clause: Clause | None) -> int:
        if clause is None or not isinstance(self.strategy, UnitPropagation):
            return -1
        if id(clause) not in self._clause_places:
            self._clause_places[id(clause)] = len(self._clauses)
            self._clauses.append((clause, self._sentence(self.strategy.origin(clause))))
        return self._clause_places[id(clause)]


def record(
    strategy: Strategy,
    n: int,
    max_nodes: int,
    limit: int | None = None,
    on_progress: Callable[[Recording], None] = lambda recording: None,
) -> Recording:
    """A limit counts as reached only if the search had a further node to visit."""
    recording = Recording(strategy, n)
    for node in search(strategy):
        if recording.solutions == limit:
            recording.ending = "solution limit"
        elif recording.nodes == max_nodes:
            recording.ending = "node limit"
        elif recording.implications > MAX_IMPLICATIONS:
            recording.ending = "size limit"
        if recording.ending != "complete":
            break
        recording.add(node)
        on_progress(recording)
    return recording
