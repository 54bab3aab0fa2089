"""What a strategy knows at a node of the search, and what a strategy is."""

from dataclasses import dataclass, field
from typing import Protocol

from queenkit.models.problem import Square
from queenkit.teaching.propagation import Propagation


@dataclass
class State:
    domains: list[set[int]]  # the columns left to each row
    queens: list[Square]
    notes: list[str] = field(default_factory=list)  # what happened at this node
    dead_end: list[Square] | None = None  # where it failed, if it did
    literals: Propagation | None = None  # for a strategy that works on clauses

    @property
    def unfilled(self) -> list[int]:
        filled = {row for row, _ in self.queens}
        return [row for row in range(len(self.domains)) if row not in filled]

    @property
    def alive(self) -> bool:
        return self.dead_end is None

    def child(self) -> "State":
        return State([set(domain) for domain in self.domains], list(self.queens))

    def fail(self, note: str, squares: list[Square]) -> None:
        self.notes.append(note)
        self.dead_end = squares


class Strategy(Protocol):
    """How much to deduce. Which queen to try next is the search's business."""

    title: str
    about: str

    def start(self) -> State:
        """The state before any choice."""

    def place(self, state: State, queen: Square) -> State:
        """The state after choosing this queen. `state` is left as it was."""
