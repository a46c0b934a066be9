"""Rules that both sides of a race use. A baseline gives plain numbers in the place of outcomes."""

from typing import Any

import perfect_play as pp

Board = tuple[int, int]
Tiles = tuple[int, ...]


class ConnectFour(pp.Game[Board, int]):
    """A board is two bitboards: the mover's stones, and all stones."""

    def __init__(self, width: int, height: int, loss: Any = pp.Outcome.LOSS, draw: Any = pp.Outcome.DRAW) -> None:
        self.loss, self.draw, self.gaps = loss, draw, (1, height, height + 1, height + 2)
        self.bottom = sum(1 << column * (height + 1) for column in range(width))
        self.cells = self.bottom * (2**height - 1)
        self.columns = [(2**height - 1) << column * (height + 1) for column in range(width)]

    def start(self) -> Board:
        return 0, 0

    def payoff(self, board: Board) -> Any:
        theirs = board[0] ^ board[1]
        for gap in self.gaps:
            pairs = theirs & theirs >> gap
            if pairs & pairs >> 2 * gap:
                return self.loss
        return self.draw if board[1] == self.cells else None

    def moves(self, board: Board) -> list[int]:
        free = board[1] + self.bottom
        return [free & column for column in self.columns if free & column]

    def play(self, board: Board, cell: int) -> Board:
        return board[0] ^ board[1], board[1] | cell


class Domineering(pp.Game[Board, int]):
    """A board is its free cells, and the step from one half of the mover's domino to the other."""

    def __init__(self, width: int, height: int) -> None:
        self.board = sum(((1 << width) - 1) << 8 * row for row in range(height))

    def start(self) -> Board:
        return self.board, 8

    def payoff(self, board: Board) -> None:
        return None

    def moves(self, board: Board) -> list[int]:
        free, step = board
        pairs, moves = free & free >> step, []
        while pairs:
            moves.append(pairs & -pairs)
            pairs &= pairs - 1
        return moves

    def play(self, board: Board, cell: int) -> Board:
        free, step = board
        return free ^ cell ^ cell << step, 9 - step


class Clobber(pp.Game[Board, tuple[int, int]]):
    """A board is the mover's stones and the opponent's. A move is the stone that takes, and the one that is taken."""

    def __init__(self, width: int, height: int) -> None:
        self.cells = [(row + column, 1 << 8 * row + column) for row in range(height) for column in range(width)]

    def start(self) -> Board:
        first, second = (sum(cell for number, cell in self.cells if number % 2 == side) for side in (0, 1))
        return first, second

    def payoff(self, board: Board) -> None:
        return None

    def moves(self, board: Board) -> list[tuple[int, int]]:
        (mine, theirs), moves = board, []
        for step in (1, 8):
            upwards, downwards = mine & theirs >> step, theirs & mine >> step
            while upwards:
                cell = upwards & -upwards
                moves.append((cell, cell << step))
                upwards ^= cell
            while downwards:
                cell = downwards & -downwards
                moves.append((cell << step, cell))
                downwards ^= cell
        return moves

    def play(self, board: Board, move: tuple[int, int]) -> Board:
        return board[1] ^ move[1], board[0] ^ move[0] ^ move[1]


GOAL = (*range(1, 16), 0)
NEIGHBOURS = [[to for to in range(16) if abs(at // 4 - to // 4) + abs(at % 4 - to % 4) == 1] for at in range(16)]
# For each cell and each tile, how far that is from its place.
DISTANCES = [
    [tile and abs(at // 4 - (tile - 1) // 4) + abs(at % 4 - (tile - 1) % 4) for tile in range(16)] for at in range(16)
]


def slide(tiles: Tiles, at: int) -> Tiles:
    after = list(tiles)
    after[tiles.index(0)], after[at] = tiles[at], 0
    return tuple(after)


def manhattan(tiles: Tiles) -> int:
    return sum(map(list.__getitem__, DISTANCES, tiles))


class Puzzle(pp.Game[Tiles, int]):
    players = 1

    def __init__(self, tiles: Tiles) -> None:
        self.tiles = tiles

    def start(self) -> Tiles:
        return self.tiles

    def payoff(self, tiles: Tiles) -> int | None:
        return 0 if tiles == GOAL else None

    def moves(self, tiles: Tiles) -> list[int]:
        return NEIGHBOURS[tiles.index(0)]

    def play(self, tiles: Tiles, at: int) -> pp.Step[Tiles]:
        return pp.Step(slide(tiles, at), -1)

    def bounds(self, tiles: Tiles) -> tuple[None, int]:
        return None, -manhattan(tiles)
