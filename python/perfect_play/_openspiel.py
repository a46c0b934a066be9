"""An OpenSpiel game as a game."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from ._errors import UnsupportedError
from ._game import Adapter, Game, Outcome, Value
from ._native import Step


def from_openspiel(game: Any, *, key: Callable[[Any], Hashable] = str, outcomes: bool | None = None) -> Game[Any, int]:
    """An OpenSpiel game of perfect information, for one player or two opponents, with or without chance.

    Moves are OpenSpiel's actions. A state holds OpenSpiel's own as `.state`, and in `.player` the one for whom its
    value is given. `Solution.at` takes either.

    Args:
        game: A `pyspiel.Game`, or a name for `pyspiel.load_game`.
        key: What tells states apart, beside the player to move and the legal actions. Where rules depend on
            history that `str(state)` leaves out, such as a count of moves, give a function that includes it.
        outcomes: Whether returns of 1, 0 and -1 are a win, a draw and a loss. By default they are, for two
            players without chance, where OpenSpiel says that returns range from -1 to 1.

    Raises:
        UnsupportedError: With the reason, for a game of any other kind.
    """
    import pyspiel

    if isinstance(game, str):
        game = pyspiel.load_game(game)
    if not isinstance(game, pyspiel.Game):
        raise TypeError(f"a {type(game).__name__} is no OpenSpiel game")
    kind, kinds, players = game.get_type(), pyspiel.GameType, game.num_players()
    opposed = (kinds.Utility.ZERO_SUM, kinds.Utility.CONSTANT_SUM)
    for is_refused, reason in [
        (kind.dynamics != kinds.Dynamics.SEQUENTIAL, "its players do not move in turn"),
        (kind.information != kinds.Information.PERFECT_INFORMATION, "it has hidden information"),
        (players > 2, f"it has {players} players"),
        (players == 2 and kind.utility not in opposed, "it is not zero-sum"),
        (kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC, "it does not list the outcomes of chance"),
    ]:
        if is_refused:
            raise UnsupportedError(f"{kind.short_name} cannot be solved: {reason}")
    has_rewards = kind.reward_model == kinds.RewardModel.REWARDS
    if outcomes is None:
        is_plain = players == 2 and kind.chance_mode == kinds.ChanceMode.DETERMINISTIC and not has_rewards
        outcomes = is_plain and (game.min_utility(), game.max_utility()) == (-1, 1)
    return SpielGame(game, key, outcomes, has_rewards and not outcomes)


@dataclass(frozen=True, slots=True)
class SpielState:
    key: Hashable
    player: int
    """The player to move. Chance moves within the turn of whoever moved last, and an end passes the turn."""
    actions: tuple[int, ...] = field(repr=False)
    phase: int = field(repr=False)
    """What OpenSpiel calls the current player, which also tells chance and ends."""
    result: float | None = field(repr=False)
    state: Any = field(repr=False, compare=False)


class SpielGame(Adapter):
    def __init__(self, game: Any, key: Callable[[Any], Hashable], outcomes: bool, has_rewards: bool) -> None:
        self.game, self.key, self.outcomes, self.has_rewards = game, key, outcomes, has_rewards
        self.players = game.num_players()

    def kind(self, unseen: list[Any] | None) -> tuple[bool, bool]:
        kind = self.game.get_type()
        return not self.outcomes, kind.chance_mode != kind.ChanceMode.DETERMINISTIC

    def margin(self, state: Any, player: int) -> float:
        """The player's returns so far. In a constant-sum game, how far they are above an equal share."""
        returns: list[float] = state.returns()
        return returns[0] if self.players == 1 else (returns[player] - returns[1 - player]) / 2

    def wrap(self, state: Any, last_player: int) -> SpielState:
        phase = state.current_player()
        if state.is_terminal():
            player = self.players - 1 - last_player
            result = 0 if self.has_rewards else self.margin(state, player)
            return SpielState(self.key(state), player, (), phase, result, state)
        player = phase if phase >= 0 else last_player
        return SpielState(self.key(state), player, tuple(state.legal_actions()), phase, None, state)

    def start(self) -> SpielState:
        return self.wrap(self.game.new_initial_state(), 0)

    def payoff(self, state: SpielState, /) -> Value | None:
        if state.result is None or not self.outcomes:
            return state.result
        if state.result not in (-1, 0, 1):
            raise UnsupportedError(f"a game ends with a return of {state.result}. Pass outcomes=False")
        return Outcome(state.result)

    def moves(self, state: SpielState, /) -> Iterable[int]:
        return state.actions

    def play(self, state: SpielState, action: int, /) -> Step[SpielState]:
        player = state.player
        child = self.wrap(state.state.child(action), player)
        reward = self.margin(child.state, player) - self.margin(state.state, player) if self.has_rewards else 0
        return Step(child, reward, child.player == player)

    def is_chance(self, state: SpielState, /) -> bool:
        return state.phase < 0

    def odds(self, state: SpielState, action: int, /) -> float:
        odds: dict[int, float] = dict(state.state.chance_outcomes())
        return odds.get(action, 0)

    def own_state(self, state: Any) -> SpielState:
        if isinstance(state, SpielState):
            return state
        if not hasattr(state, "full_history"):
            raise TypeError(f"{state!r} is no OpenSpiel state")
        moves = [step.player for step in state.full_history() if step.player >= 0]
        return self.wrap(state.clone(), moves[-1] if moves else 0)
