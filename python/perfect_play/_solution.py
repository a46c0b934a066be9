"""A solved game, and what can be made of its table."""

import pathlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ._display import Plot, plotted
from ._files import replacing
from ._game import Move, Outcome, State, Value, own_state, shown
from ._position import Position
from ._settings import Path

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, kw_only=True)
class Stats:
    """Counts of a game's states, finished ones too, up to symmetry."""

    states: int
    values: dict[Value, int]
    """The states of each value. With chance, values are rounded so that about 200 at most differ."""
    no_path: int
    """The states from which a single player can reach no end."""
    distances: dict[Outcome, dict[int, int]]
    """For a win and for a loss, the states at each distance. Empty for a scored game."""


class Solution(Position[State, Move]):
    """A solved game. As a `Position`, it speaks of the start, or of the state that was asked about.

    What a search has left out is solved when it is asked for, each time within the limits of the solve.
    """

    engine: str
    """The name of the engine that solved it."""
    algorithm: str
    states: int
    """How many states that worked through."""
    plan: list[str]
    """The planner's decisions: the algorithm, and why each faster one was passed over."""

    def at(self, state: State, step: int | None = None) -> Position[State, Move]:
        """Any state that the position leads to, or that `solve_all` has included, by default at the first step.

        A table raises `UnreachableError` for any other.
        """
        (own, own_step), question = own_state(self._solver.game, state), self._solver.question
        last = int(question.discount is not None) if question.horizon is None else question.horizon
        if step is not None and step not in range(last + 1):
            raise ValueError(f"step is {step!r}, and must be a whole number from 0 to {last}")
        return Position(self._solver, own, own_step if step is None else step)

    def stats(self) -> Stats:
        """Counts the states by value and by distance."""
        values, no_path, distances = self._solver.with_table(lambda table: table.counts())
        counts: dict[Value, int] = {}
        for value, states in values:
            counts[value] = counts.get(value, 0) + states
        total = no_path + sum(counts.values())
        return Stats(states=total, values=counts, no_path=no_path, distances=dict(distances))

    def verify(self) -> int:
        """Checks, by separate arithmetic, every value and distance against the moves that the rules gave.

        Returns the number of states, or raises `VerificationError`. It trusts `canonical`, which `check` tries.
        """
        return self._solver.with_table(lambda table: table.verify())

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each state, up to symmetry, in breadth-first order from the position.

        The columns are `state`, `value`, `distance` and `best_move`, and with chance also `lower` and `upper`.
        Under a horizon there is a row for each state and `step`.
        """
        import pandas

        solver = self._solver
        has_chance, lists = solver.with_table(lambda table: (table.has_chance, table.columns()))
        states, steps, values, distances, best_moves, lowers, uppers = lists
        states = [shown(solver.game, state, step) for state, step in zip(states, steps, strict=True)]
        # Left to itself, pandas would turn integers into floats wherever one is missing.
        kinds = set(map(type, values))
        columns: dict[str, Any] = {
            "state": pandas.Series(states, dtype=object),
            **({} if solver.question.horizon is None else {"step": steps}),
            "value": pandas.Series(values, dtype="Int64" if kinds == {int, type(None)} else None),
            "distance": pandas.Series(distances, dtype="Int64"),
            "best_move": pandas.Series(best_moves, dtype=object),
        }
        if has_chance:
            columns |= {"lower": lowers, "upper": uppers}
        return pandas.DataFrame(columns)

    def save(self, path: Path) -> None:
        """Saves the table of the whole game, for `load`. An older file stays whole until the new one is."""
        self._solver.save(path)

    def prove(self, path: Path) -> int:
        """Writes a strategy that proves the value, for `verify_proof`, and returns the number of its decisions."""
        solver = self._solver
        with replacing(path) as draft:
            # Best play may meet a score that has to be rounded, so that is known only afterwards.
            decisions, is_rounded = solver.ask(
                self._at, lambda solved, at: (solved.prove(at, draft), solved.is_rounded)
            )
            if is_rounded:
                raise ValueError("the game's floats had to be rounded, so its value has no proof. Use short decimals")
        return decisions

    def plot(self, path: Path | None = None) -> Plot:
        """A picture of the states by value and by distance, which a notebook shows. With a path, it is also saved."""
        return plotted(self._solver.with_table(lambda table: table.plot()), path)

    def export(self, path: Path, format: Literal["csv", "jsonl", "dot", "edges"] | None = None) -> None:
        """Writes the table as CSV or JSON Lines, the graph for Graphviz, or the rules as a list of edges.

        By default a path that ends in `.jsonl` or `.dot` gets that format, and any other CSV.
        """
        chosen = format or {".jsonl": "jsonl", ".dot": "dot"}.get(pathlib.Path(path).suffix, "csv")
        with replacing(path) as draft:
            self._solver.with_table(lambda table: table.export(draft, chosen))
