"""Trying the contracts of a game's rules on a sample of its states, while it is explored."""

import random
from typing import Any

from ._contracts import Broken, Checker, TooWide
from ._errors import ContractError, at_state
from ._game import Game

# The sample may make this many moves at once, which covers a small game, and then one for so many of the solver's.
FIRST_MOVES = 2000
ONE_IN = 500


class SpotCheck:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.checker = Checker(game, max_moves=FIRST_MOVES)
        self.dice = random.Random(1)
        self.error: Exception | None = None
        """What the rules raised. The solver will most likely meet it too, and can often say more of its cause."""

    def __call__(self, state: object, moves: int) -> int:
        """Tries a state and some of its children, and tells after how many of the solver's `moves` to go on."""
        checker = self.checker
        try:
            # The solver keeps one of all equal or symmetric states, so only children can show that they differ.
            steps = checker.examine(state, None).steps
            for step in self.dice.sample(steps, len(steps)):
                checker.examine(step.state, None)
                if checker.moves_made > FIRST_MOVES + moves // ONE_IN:
                    break
        except TooWide:
            pass
        except Broken as broken:
            message = f"At {broken.fault.state!r}: {broken.fault.problem}."
            raise at_state(ContractError(message), broken.fault.state) from None
        except Exception as error:
            self.error = self.error or error
            checker.moves_made += FIRST_MOVES
        return max(checker.moves_made - FIRST_MOVES, 0) * ONE_IN
