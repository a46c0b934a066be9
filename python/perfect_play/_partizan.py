"""The values of a partizan game."""

from typing import Generic, Unpack

from ._game import Game, Move, State
from ._native import CanonicalForm
from ._settings import Settings
from ._solve import refuse
from ._solver import Solver


class CanonicalForms(Generic[State, Move]):
    """The canonical forms of a game that has `other_to_move`, each found when it is first asked for.

    Left is whoever moves at the start, if `side_to_move` names the players, and otherwise the player to move.
    The limits hold for each question.
    """

    def __init__(self, game: Game[State, Move], **settings: Unpack[Settings]) -> None:
        refuse(settings, "a canonical form", "checkpoint", "engine")
        self._solver = Solver(game, settings)
        if not self._solver.stated.is_partizan:
            raise TypeError("a canonical form needs a game for two with a method `other_to_move`")
        self._solver.freeze()

    def at(self, state: State) -> CanonicalForm:
        """That of a position.

        Raises:
            CycleError: If play can go on for ever, even by one player's moves alone.
            Error: At a draw, a win or an extra turn, with the state.
        """
        return self._solver.canonical_form(state)


def canonical_form(game: Game[State, Move], **settings: Unpack[Settings]) -> CanonicalForm:
    """The value of the start, or of the state `at`. For many states, `CanonicalForms` shares the work."""
    return CanonicalForms(game, **settings).at(settings["at"] if "at" in settings else game.start())
