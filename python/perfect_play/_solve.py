"""Asking for a solution, within limits."""

import itertools
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

from ._game import Adapter, Game, Move, Outcome, Rules, State, own_state, require_game
from ._native import Solved
from ._near_misses import refuse_near_misses
from ._progress import Progress, Reporter, reporting
from ._solution import Solution
from ._spot_check import SpotCheck

MAX_THREADS = 1024


class Settings(TypedDict, total=False):
    at: Any
    max_states: int | None
    max_memory: int | None
    timeout: float | None
    threads: int | None
    tolerance: float
    check: bool
    progress: bool | Callable[[Progress], object] | None


@dataclass
class Options:
    """The settings, for the native code."""

    max_states: int | None
    max_memory: int | None
    timeout: float | None
    threads: int | None
    tolerance: float
    report: Reporter | None


def solve(game: Game[State, Move], **settings: Unpack[Settings]) -> Solution[State, Move]:
    """Solves the start of a game, and every state that play can reach from it.

    Keyword Args:
        at: Another state to ask about, in place of the start.
        max_states: Raises `LimitError` once more states than this have been found.
        max_memory: The same for the bytes that the whole process holds. It is never above nine tenths of
            what the machine has free.
        timeout: The same for seconds.
        threads: How many may solve, once the rules have been called. One for each core by default.
        tolerance: How far apart the bounds may lie in a game with chance: 1e-9 by default. For a value above 1
            in size it is relative. Without chance, it is how far a float may be rounded.
        check: `False` skips the search for mistakes in the rules: misspelt attributes, and on a sample of the
            states what `check` tries.
        progress: `True` or `False` for a bar, or a function that takes a `Progress`. By default, a solve
            of over a second shows a bar in a terminal or a notebook.

    Raises:
        Error: Why the game has no exact answer, or which limit was reached. An exception in the rules comes
            back as it was raised.
    """
    require_game(game)
    return solve_from(game, game.roots() if isinstance(game, Adapter) and game.always_solves_roots else (), settings)


def solve_all(game: Game[State, Move], **settings: Unpack[Settings]) -> Solution[State, Move]:
    """Like `solve`, but always includes the start, the game's `roots`, and all that they reach."""
    require_game(game)
    start = [game.start()] if "at" in settings else []
    return solve_from(game, itertools.chain(start, game.roots()), settings)


def solve_from(game: Game[State, Move], roots: Iterable[State], settings: Settings) -> Solution[State, Move]:
    for name in settings.keys() - Settings.__annotations__:
        raise TypeError(f"there is no setting {name!r}. These exist: {', '.join(Settings.__annotations__)}")
    states, memory, timeout, threads, tolerance = (
        amount(name, settings.get(name), most)
        for name, most in [
            ("max_states", 2**63),
            ("max_memory", 2**63),
            ("timeout", 2**63),
            ("threads", MAX_THREADS),
            ("tolerance", 1),
        ]
    )
    spot_check = None
    if settings.get("check", True) and not isinstance(game, Adapter):
        refuse_near_misses(game)
        spot_check = SpotCheck(game)
    state = own_state(game, settings["at"]) if "at" in settings else game.start()
    with reporting(settings.get("progress")) as report:
        options = Options(whole(states), whole(memory), timeout, whole(threads), tolerance or 1e-9, report)
        solved = Solved(Rules.of(game, spot_check), itertools.chain([state], roots), list(Outcome), options)
    if spot_check and spot_check.error:
        raise spot_check.error
    return Solution(game, solved, state)


def amount(name: str, value: object, most: float) -> float | None:
    if value is None:
        return None
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} is {value!r}, and must be a number")
    if not 0 < float(value) <= most:
        raise ValueError(f"{name} is {value!r}, and must be above 0 and at most {most:,}")
    return float(value)


def whole(value: float | None) -> int | None:
    return None if value is None else int(value)
