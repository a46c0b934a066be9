"""A Gymnasium environment that lists its transitions, as a game for one player."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._errors import Error, UnreachableError, UnsupportedError, at_state
from ._game import Adapter, Game
from ._native import Step
from ._probabilities import weights_of
from ._solve import solve_all

# The wrappers that only watch an episode.
PASSIVE = (
    "AddWhiteNoise",
    "HumanRendering",
    "ObstructView",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
)


def from_gymnasium(env: Any, *, discount: float = 1.0) -> Game[Any, Any]:
    """An environment that lists its transitions in `P`, as FrozenLake, Taxi and CliffWalking do.

    States are observations, and moves are actions. Under a time limit, a state after the first step is
    `(observation, steps taken)`. Chance has states of its own, where the start is drawn and where an action has
    several results. A value is the expected return of an episode, and an endless one keeps its rewards.

    Args:
        env: The environment. Its time limit holds, and `env.unwrapped` has none.
        discount: From 0 to 1: the factor by which each later step's reward counts less.

    Raises:
        UnsupportedError: If the environment does not list its transitions and its starts, if their probabilities do
            not add up to 1, or if a wrapper or a subclass may depart from them.
    """
    if isinstance(env, str):
        raise TypeError(f"pass the environment itself, as in gymnasium.make({env!r})")
    inner = getattr(env, "unwrapped", env)
    require_table(inner)
    limit = time_limit_of(env)
    if not 0 <= discount <= 1:
        raise ValueError(f"discount is {discount!r}, and must be from 0 to 1")
    listed = dict(items_of(inner.initial_state_distrib))
    weights = weights_of(list(listed.values()), "the starts in", "initial_state_distrib")
    starts = {observation: odds for observation, odds in zip(listed, weights, strict=True) if odds}
    table = table_of(inner.P)
    for observation in {*starts, *(result.after for result in results_in(table) if not result.is_over)} - table.keys():
        raise UnsupportedError(f"an episode can come to the observation {observation!r}, which has no actions in P")
    return Environment(table if limit is None else hurried(table), starts, limit, discount)


def is_from(kind: type, module: str) -> bool:
    return kind.__module__.startswith((f"gymnasium.{module}", f"gym.{module}"))


def require_table(env: Any) -> None:
    name = type(env).__name__
    for attribute, what in [("P", "transitions"), ("initial_state_distrib", "starting states")]:
        if not hasattr(env, attribute):
            raise UnsupportedError(f"{name} cannot be solved: it does not list its {what} in {attribute}")
    if getattr(env, "fickle_passenger", False):
        raise UnsupportedError("a fickle passenger cannot be solved: Taxi does not list that in its transitions")
    original = next((kind for kind in type(env).__mro__ if is_from(kind, "envs")), None)
    for method in ("step", "reset") if original else ():
        if getattr(getattr(env, method), "__func__", None) is not getattr(original, method):
            raise UnsupportedError(
                f"{name} has a `{method}` of its own, which its tables may not describe. If they do, pass "
                "types.SimpleNamespace(P=env.P, initial_state_distrib=env.initial_state_distrib)"
            )


def time_limit_of(env: Any) -> int | None:
    """Also refuses every wrapper that could change an episode in another way."""
    limits = []
    while env is not getattr(env, "unwrapped", env):
        name = type(env).__name__
        if not (is_from(type(env), "wrappers") and name in ("TimeLimit", *PASSIVE)):
            raise UnsupportedError(
                f"the wrapper {name} cannot be honoured, since P describes only what is inside it. "
                "Put its effect into P, or pass env.unwrapped to solve without any wrapper"
            )
        if name == "TimeLimit":
            limits.append(env._max_episode_steps)
        env = env.env
    return min(limits, default=None)


class Result(NamedTuple):
    odds: float
    after: int
    reward: float
    is_over: bool


# For each observation and each of its actions, what can happen.
Table = dict[int, dict[int, list[Result]]]


def items_of(listing: Any) -> Iterable[tuple[int, Any]]:
    return listing.items() if isinstance(listing, Mapping) else enumerate(listing)


def results_in(table: Table) -> list[Result]:
    return [result for actions in table.values() for results in actions.values() for result in results]


def table_of(transitions: Any) -> Table:
    """It leaves out an observation that lists no result at all, as one that ends an episode may."""
    return {
        observation: {action: results_of(rows, (observation, action)) for action, rows in items_of(actions)}
        for observation, actions in items_of(transitions)
        if any(len(rows) for _, rows in items_of(actions))
    }


def results_of(rows: Any, where: tuple[int, int]) -> list[Result]:
    weights = weights_of([row[0] for row in rows], "the observation and action", where)
    weighted = zip(weights, rows, strict=True)
    return [Result(odds, int(after), reward, bool(is_over)) for odds, (_, after, reward, is_over) in weighted if odds]


def is_certain(table: Table) -> bool:
    return all(len(results) == 1 for actions in table.values() for results in actions.values())


def hurried(table: Table) -> Table:
    """Puts first the actions that are best without a time limit. Else, with time to spare, the best move may idle."""
    if is_certain(table):
        with suppress(Error):
            free = solve_all(Environment(table, {next(iter(table)): 1}, None, 1), progress=False)
            return {at: {choice.move: table[at][choice.move] for choice in free.at(at).moves()} for at in table}
    return table


def may_prefer_endless_play(table: Table) -> bool:
    """False where it is certain that an episode without chance loses nothing by having to end."""
    results = results_in(table)
    if all(result.is_over or result.reward < 0 for result in results):
        return False
    parents: defaultdict[int | None, list[int]] = defaultdict(list)
    for observation, actions in table.items():
        for (result,) in actions.values():
            parents[None if result.is_over else result.after].append(observation)
    can_end: list[int | None] = [None]
    for child in can_end:
        can_end += parents.pop(child, [])
    return any(result.reward < 0 for result in results) or not table.keys() <= set(can_end)


@dataclass(frozen=True, slots=True)
class Reset:
    """Chance picks the first observation."""


class Acting(NamedTuple):
    """Chance picks the result of an action."""

    observation: int
    action: int
    step: int = 0
    """Only as it is shown. The solver counts the steps itself."""


@dataclass(frozen=True, slots=True)
class Ended:
    """The episode is over."""

    observation: int


class Environment(Adapter):
    """A move of chance is a place in the action's results, or at the reset an observation."""

    players, title = 1, "Environment"

    def __init__(self, table: Table, starts: dict[int, float], limit: int | None, discount: float) -> None:
        self.table, self.starts, self.horizon = table, starts, limit
        self.discount = None if discount == 1 else discount
        # Under a time limit play never comes back to step 0, where users ask about an observation.
        self.always_solves_roots = limit is not None

    def kind(self, unseen: list[Any] | None) -> tuple[bool, bool]:
        # Only a game of chance lets a single player go on for ever. The other kind is exact, and has distances.
        has_chance = len(self.starts) > 1 or not is_certain(self.table)
        return True, has_chance or (self.horizon is None and may_prefer_endless_play(self.table))

    def contents(self) -> object:
        rows = [(at, action, *result) for at, own in self.table.items() for action in own for result in own[action]]
        return rows, self.starts

    def start(self) -> Hashable:
        return next(iter(self.starts)) if len(self.starts) == 1 else Reset()

    def payoff(self, state: Any, /) -> int | None:
        return 0 if type(state) is Ended else None

    def is_chance(self, state: Any, /) -> bool:
        return type(state) in (Reset, Acting)

    def moves(self, state: Any, /) -> Iterable[int]:
        if type(state) is Acting:
            return range(len(self.table[state.observation][state.action]))
        return self.starts if type(state) is Reset else self.table[state]

    def odds(self, state: Any, move: int, /) -> float:
        return self.starts[move] if type(state) is Reset else self.table[state.observation][state.action][move].odds

    def play(self, state: Any, move: int, /) -> Any:
        if type(state) is Reset:
            return move
        if type(state) is Acting:
            return self.step(self.table[state.observation][state.action][move])
        results = self.table[state][move]
        return self.step(results[0]) if len(results) == 1 else Acting(state, move)

    def step(self, result: Result) -> Step[Any]:
        return Step(Ended(result.after) if result.is_over else result.after, result.reward)

    def roots(self) -> Iterable[int]:
        return self.table

    def own_state(self, state: Any) -> tuple[Hashable, int]:
        if isinstance(state, Acting):
            return state._replace(step=0), state.step
        if isinstance(state, Reset | Ended):
            return state, 0
        observation, steps = state if isinstance(state, tuple) and len(state) == 2 else (state, 0)
        if observation not in self.table:
            raise at_state(UnreachableError(f"the environment has no observation {observation!r}"), state)
        if steps not in range((self.horizon or 0) + 1):
            limit = "no time limit" if self.horizon is None else f"a time limit of {self.horizon} steps"
            raise at_state(UnreachableError(f"there is no state after {steps!r} steps, with {limit}"), state)
        return observation, int(steps)

    def shown(self, state: Any, step: int) -> Any:
        if isinstance(state, Acting):
            return state._replace(step=step)
        return state if isinstance(state, Reset | Ended) or not (step and self.horizon) else (state, step)
