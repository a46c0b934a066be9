"""A game that names its players, as the solver sees it."""

from collections.abc import Hashable, Iterable
from numbers import Number
from typing import Any

from ._errors import ContractError, at_state
from ._game import SUMS, Game, Move, Outcome, State, Value, overrides, step_of
from ._native import Step


def for_mover(game: Game[State, Move], must_end: Hashable = None) -> Game[State, Move]:
    """The game with its payoffs for the player to move. A symmetry might swap the players, so `must_end` drops it."""
    if must_end is not None and not overrides(game, "side_to_move"):
        raise ValueError("must_end needs a game whose `side_to_move` names the players")
    return game if game.payoffs_for is None and must_end is None else ForMover(game, must_end)


class ForMover(Game[State, Move]):
    def __init__(self, game: Game[State, Move], must_end: Hashable) -> None:
        self.game, self.players, self.scored = game, game.players, game.scored
        self.names = [name for name in dict.fromkeys([game.payoffs_for, must_end]) if name is not None]
        for method in ["is_chance", "odds", "roots", *["canonical", *SUMS] * (must_end is None)]:
            setattr(self, method, getattr(game, method))

    def side_to_move(self, state: State, /) -> Hashable:
        name = self.game.side_to_move(state)
        if name not in self.names:
            self.names.append(name)
        if len(self.names) > 2:
            names = ", ".join(map(repr, self.names))
            message = f"At {state!r}: `side_to_move`, `payoffs_for` and `must_end` name more than two players: {names}."
            raise at_state(ContractError(message), state)
        return name

    def turned(self, state: State, amount: Any) -> Any:
        """What is no amount stays as it is, for the solver to refuse."""
        is_amount = isinstance(amount, Number | Outcome) and not isinstance(amount, bool)
        is_theirs = is_amount and self.game.payoffs_for not in (None, self.side_to_move(state))
        return -amount if is_theirs else amount

    def start(self) -> State:
        return self.game.start()

    def payoff(self, state: State, /) -> Value | None:
        payoff: Value | None = self.turned(state, self.game.payoff(state))
        return payoff

    def moves(self, state: State, /) -> Iterable[Move]:
        return self.game.moves(state)

    def play(self, state: State, move: Move, /) -> State | Step[State]:
        if self.game.payoffs_for is None:
            return self.game.play(state, move)
        step = step_of(self.game, state, move)
        keeps_turn = self.side_to_move(step.state) == self.side_to_move(state)
        return Step(step.state, self.turned(state, step.reward), keeps_turn)
