"""A Gymnasium environment that lists its transitions, as a game for one player."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from ._errors import UnreachableError, UnsupportedError, at_state
from ._game import Adapter, Game
from ._native import Step


def from_gymnasium(env: Any, *, discount: float = 1.0) -> Game[Any, Any]:
    """An environment that lists its transitions in `P`, as FrozenLake, Taxi and CliffWalking do.

    States are observations, and moves are actions. Chance has states of its own, where the start is drawn and where
    an action has several results. A value is the expected return of an episode, with no limit on its length.

    Args:
        env: The environment. Its wrappers are ignored.
        discount: Above 0 and at most 1: the factor by which each later step's reward counts less.

    Raises:
        UnsupportedError: If the environment does not list its transitions and its starts.
    """
    if isinstance(env, str):
        raise TypeError(f"pass the environment itself, as in gymnasium.make({env!r})")
    env = getattr(env, "unwrapped", env)
    for attribute, what in [("P", "transitions"), ("initial_state_distrib", "starting states")]:
        if not hasattr(env, attribute):
            raise UnsupportedError(f"{type(env).__name__} cannot be solved: it does not list its {what} in {attribute}")
    if getattr(env, "fickle_passenger", False):
        raise UnsupportedError("a fickle passenger cannot be solved: Taxi does not list that in its transitions")
    if not 0 < discount <= 1:
        raise ValueError(f"discount is {discount!r}, and must be above 0 and at most 1")
    return Environment(env.P, env.initial_state_distrib, discount)


@dataclass(frozen=True, slots=True)
class Reset:
    """Chance picks the first observation."""


@dataclass(frozen=True, slots=True)
class Acting:
    """Chance picks the result of an action."""

    observation: int
    action: int


@dataclass(frozen=True, slots=True)
class Ended:
    """The episode is over."""

    observation: int


class Environment(Adapter):
    """A move of chance is a place in `results`, or at the reset an observation."""

    players = 1

    def __init__(self, transitions: Any, starts: Iterable[float], discount: float) -> None:
        self.transitions, self.discount = transitions, discount
        self.starts = {observation: float(odds) for observation, odds in enumerate(starts) if odds > 0}

    def results(self, state: Acting) -> list[tuple[float, Step[Any]]]:
        results: list[tuple[float, Step[Any]]] = []
        for odds, after, reward, is_over in self.transitions[state.observation][state.action]:
            # Discounting is the same as a chance that the episode ends after each step.
            going_on = 0 if is_over else self.discount
            results.append((odds * going_on, Step(int(after), reward)))
            results.append((odds * (1 - going_on), Step(Ended(int(after)), reward)))
        return [(odds, step) for odds, step in results if odds]

    def kind(self, unseen: list[Any] | None) -> tuple[bool, bool]:
        actions = (Acting(observation, action) for observation in self.roots() for action in self.moves(observation))
        return True, len(self.starts) > 1 or any(len(self.results(action)) > 1 for action in actions)

    def start(self) -> Hashable:
        return next(iter(self.starts)) if len(self.starts) == 1 else Reset()

    def payoff(self, state: Any, /) -> int | None:
        return 0 if isinstance(state, Ended) else None

    def is_chance(self, state: Any, /) -> bool:
        return isinstance(state, Reset | Acting)

    def moves(self, state: Any, /) -> Iterable[int]:
        if isinstance(state, Acting):
            return range(len(self.results(state)))
        return self.starts if isinstance(state, Reset) else range(len(self.transitions[state]))

    def odds(self, state: Any, move: int, /) -> float:
        return self.starts[move] if isinstance(state, Reset) else self.results(state)[move][0]

    def play(self, state: Any, move: int, /) -> Any:
        if isinstance(state, Reset):
            return move
        if isinstance(state, Acting):
            return self.results(state)[move][1]
        results = self.results(Acting(state, move))
        return results[0][1] if len(results) == 1 else Acting(state, move)

    def roots(self) -> Iterable[int]:
        return range(len(self.transitions))

    def own_state(self, state: Any) -> Any:
        if not isinstance(state, Reset | Acting | Ended) and state not in self.roots():
            raise at_state(UnreachableError(f"the environment has no observation {state!r}"), state)
        return state
