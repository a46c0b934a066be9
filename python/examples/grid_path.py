"""Place a token on the first row of a grid, then move it right or down until it leaves the board.

Every square that it visits scores. Prints the best total, and the path. Each argument is a row:

    python grid_path.py "1 9 2" "5 -3 4"
"""

import argparse

import perfect_play as pp

Square = tuple[int, int]


class GridPath(pp.Game[Square | None, Square]):
    """The state is `None` until the token is placed. A move is the square that it goes to."""

    players = 1

    def __init__(self, grid: list[list[int]]) -> None:
        self.squares = {(r, c): number for r, row in enumerate(grid) for c, number in enumerate(row)}

    def start(self) -> None:
        return None

    def payoff(self, token: Square | None) -> int | None:
        return None if token is None or token in self.squares else 0

    def moves(self, token: Square | None) -> list[Square]:
        if token is None:
            return [square for square in self.squares if square[0] == 0]
        row, column = token
        return [(row, column + 1), (row + 1, column)]

    def play(self, token: Square | None, to: Square) -> pp.Step[Square]:
        return pp.Step(to, reward=self.squares.get(to, 0))


def numbers(row: str) -> list[int]:
    return [int(word) for word in row.split()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=numbers, nargs="+")
    solution = pp.solve(GridPath(parser.parse_args().rows))
    print(solution.value, *(choice.move for choice in solution.line()[:-1]))
