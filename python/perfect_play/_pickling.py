"""A solution as a pickle: its game, its settings, and its table if it has one."""

import pathlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ._errors import UnsupportedError
from ._fingerprint import rules_fingerprint
from ._game import Adapter, Game
from ._reach import Reach
from ._settings import Settings
from ._solver import Solver

FINGERPRINT = "pickled"


def code_of(game: Game[Any, Any]) -> str | None:
    """A pickle names a class, whose code may be another by the time that it is read."""
    with suppress(UnsupportedError):
        return None if isinstance(game, Adapter) else rules_fingerprint(Reach(game))
    return None


@dataclass(frozen=True)
class Pickled:
    game: Game[Any, Any]
    code: str | None
    settings: Settings
    is_all: bool
    has_searched: bool
    table: bytes | None
    """As a saved table."""
    states: list[Any]
    """Those of the table that are not plain data."""

    @staticmethod
    def of(solver: Solver[Any, Any]) -> "Pickled":
        solver.require_unchanged()
        game, table = solver.compiled or solver.game, None
        if solver.table or not solver.has_searched:
            with tempfile.TemporaryDirectory() as folder:
                path = pathlib.Path(folder, "table")
                solver.with_table(lambda whole: whole.save(path, FINGERPRINT, True))
                game, table = solver.game, path.read_bytes()
        settings: Settings = {**solver.settings, "progress": None, "checkpoint": None}
        states = solver.notation.listed
        return Pickled(game, code_of(solver.game), settings, solver.is_all, solver.has_searched, table, states)


def restored(kind: Any, pickled: Pickled, known: dict[str, Any]) -> Any:
    """A position of this `kind`, of which `known` holds what has been asked. Changed rules are solved again."""
    solver, position = Solver(pickled.game, pickled.settings, pickled.is_all), object.__new__(kind)
    solver.freeze()
    if code_of(solver.game) != pickled.code:
        vars(position).update(
            {name: known[name] for name in ("engine", "algorithm", "states", "plan") if name in known}
        )
        kind.__init__(position, solver, *known["_at"])
        return position
    solver.has_searched = pickled.has_searched
    if pickled.table is not None:
        solver.notation.list_states(pickled.states)
        # The table stays in its file, which is open and so outlives its name.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (path := pathlib.Path(folder, "table")).write_bytes(pickled.table)
            solver.load(path, FINGERPRINT, is_listed=True)
    vars(position).update(known, _solver=solver)
    return position
