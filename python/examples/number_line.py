"""Players take turns to move a token towards 0 by one of the steps. Whoever lands on 0 wins.

Prints the result for the first player. The first argument is the position, and the others are the steps:

    python number_line.py 10 1 3 4
"""

import argparse

import perfect_play as pp


class NumberLine(pp.Game[int, int]):
    def __init__(self, position: int, steps: list[int]) -> None:
        self.position, self.steps = position, steps

    def start(self) -> int:
        return self.position

    def payoff(self, position: int) -> pp.Outcome | None:
        return pp.Outcome.LOSS if position == 0 else None

    def moves(self, position: int) -> list[int]:
        return [step for step in self.steps if 0 < step <= position]

    def play(self, position: int, step: int) -> int:
        return position - step


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("position", type=int)
    parser.add_argument("steps", type=int, nargs="+")
    solution = pp.solve(NumberLine(**vars(parser.parse_args())))
    print(f"{solution.value} in {solution.distance}")
