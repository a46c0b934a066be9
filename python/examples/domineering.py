"""Players take turns to lay a domino, the first upright and the second flat. Whoever cannot, loses.

It has the common command line, and its rules are compiled by numba:

    python domineering.py --width 6 --height 6 --outcome-only
    python domineering.py play --width 4 --height 4
"""

import perfect_play as pp

# The free cells, 8 to a row, and the step from one half of the mover's domino to the other.
Board = tuple[int, int]


class Domineering(pp.Game[Board, int]):
    """Solves Domineering."""

    def __init__(self, width: int = 5, height: int = 5) -> None:
        if not (0 < width < 8 and 0 < height <= 8):
            raise ValueError("the board must have 1 to 7 columns and 1 to 8 rows")
        self.width, self.height = width, height

    def start(self) -> Board:
        return sum((1 << self.width) - 1 << 8 * row for row in range(self.height)), 8

    def payoff(self, board: Board) -> None:
        return None

    def moves(self, board: Board) -> list[int]:
        free, step = board
        pairs = free & free >> step
        return [cell for cell in range(pairs.bit_length()) if pairs >> cell & 1]

    def play(self, board: Board, cell: int) -> Board:
        free, step = board
        return free ^ 1 << cell ^ 1 << cell + step, 9 - step

    def move_name(self, board: Board, cell: int) -> str:
        return f"{'abcdefg'[cell % 8]}{cell // 8 + 1}"

    def diagram(self, board: Board) -> str:
        rows = [" ".join("#."[board[0] >> 8 * row + at & 1] for at in range(self.width)) for row in range(self.height)]
        return "\n".join([*rows, "upright to move" if board[1] == 8 else "flat to move"])


if __name__ == "__main__":
    pp.main(Domineering, compiled=True)
