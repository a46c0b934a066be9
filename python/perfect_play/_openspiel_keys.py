"""Which states of an OpenSpiel game may be merged.

A state's text leaves out whatever the rules keep in its history, such as a count of moves or the positions that may not
be repeated. So a key has a second part, the tally, which is carried along from move to move. For a game that is not
listed here it is the whole history, and nothing is merged. List a game only after reading its source: every field that
its rules read must follow from the text, the player, the legal actions and the tally.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Tally:
    start: Hashable
    after: Callable[[Any, int, int], Hashable]
    """The next tally, from the last one, the player (below 0 for chance) and the action."""
    text: Callable[[Any], Hashable] = str


def text_of_2048(state: Any) -> Hashable:
    """Tiles that have just merged look like others, but may not merge next. The actions after the roll show them."""
    rolls = state.legal_actions() if state.is_chance_node() else ()
    return str(state), *(tuple(state.child(roll).legal_actions()) for roll in rolls)


NOTHING = Tally(None, lambda tally, player, action: None)
DECISIONS = Tally(0, lambda count, player, action: count + (player >= 0))
HISTORY = Tally((), lambda history, player, action: (*history, action))

TALLIES = {
    "2048": Tally(0, lambda moves, player, action: moves + 1, text_of_2048),
    "amazons": NOTHING,
    "breakthrough": NOTHING,
    "catch": NOTHING,
    # The moves since the last capture. Captures are the odd actions.
    "checkers": Tally(0, lambda moves, player, action: 0 if action % 2 else moves + 1),
    "cliff_walking": DECISIONS,
    "clobber": NOTHING,
    "connect_four": NOTHING,
    "dots_and_boxes": NOTHING,
    "einstein_wurfelt_nicht": NOTHING,
    "gomoku": NOTHING,
    "havannah": NOTHING,
    "hex": NOTHING,
    "mancala": NOTHING,
    "mnk": NOTHING,
    "nim": NOTHING,
    "othello": NOTHING,
    "pentago": NOTHING,
    "pig": DECISIONS,
    "quoridor": DECISIONS,
    "tic_tac_toe": NOTHING,
    "ultimate_tic_tac_toe": NOTHING,
    "y": NOTHING,
    # The action that chose which dice are about to be rolled.
    "yacht": Tally(None, lambda tally, player, action: action if player >= 0 else None),
}

# These transforms of a game add no state of their own.
TRANSPARENT = ("misere", "start_at", "zerosum")


def tally_of(game: Any) -> Tally:
    # A game that is written in Python can take any name.
    is_built_in = type(game).__module__.startswith("pyspiel")
    return TALLIES.get(name_of(game), HISTORY) if is_built_in else HISTORY


def name_of(game: Any) -> str:
    """The name of the game whose rules it has."""
    name, parameters = game.get_type().short_name, game.get_parameters()
    while name in TRANSPARENT and "game" in parameters:
        parameters = parameters["game"]
        name = parameters.get("name")
    return str(name)
