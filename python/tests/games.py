"""Games that several tests share."""

import re

import perfect_play as pp


def same(one, other):
    """Whether two solutions answer alike. With chance, the last digits depend on the order of the states."""

    def answers(solution):
        asked = solution.value, solution.bounds, solution.moves(), solution.line(), solution.stats().states
        frame = solution.to_pandas().to_dict("list")
        return re.sub(r"\d+\.\d+(e-\d+)?", lambda number: f"{float(number[0]):.7f}", repr((asked, frame)))

    return answers(one) == answers(other)


class Table(pp.Game):
    """A game given by a dict from each state to its payoff, or to a list of what `play` returns.

    Where there are `weights`, chance moves.
    """

    def __init__(self, states, players=2, weights=None):
        self.states, self.players = states, players
        if weights:
            self.is_chance = weights.__contains__
            self.odds = lambda state, move: weights[state][move]

    def start(self):
        return next(iter(self.states))

    def payoff(self, state):
        return None if isinstance(self.states[state], list) else self.states[state]

    def moves(self, state):
        return range(len(self.states[state]))

    def play(self, state, move):
        return self.states[state][move]

    def roots(self):
        return self.states


class TicTacToe(pp.Game):
    """1 is the mover's mark, and -1 the opponent's."""

    LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))

    def start(self):
        return (0,) * 9

    def payoff(self, board):
        if any(board[a] + board[b] + board[c] == -3 for a, b, c in self.LINES):
            return pp.Outcome.LOSS
        return pp.Outcome.DRAW if all(board) else None

    def moves(self, board):
        return [cell for cell in range(9) if not board[cell]]

    def play(self, board, cell):
        return tuple(-1 if at == cell else -mark for at, mark in enumerate(board))


class SymmetricTicTacToe(TicTacToe):
    def canonical(self, board):
        images = []
        for _ in range(4):
            board = tuple(board[at] for at in (6, 3, 0, 7, 4, 1, 8, 5, 2))
            images += [board, board[6:] + board[3:6] + board[:3]]
        return min(images)


class Endless(pp.Game):
    def start(self):
        return 0

    def payoff(self, number):
        return None

    def moves(self, number):
        return [1]

    def play(self, number, step):
        return number + step


class Subtraction(pp.Game):
    """Players take some of a heap, and whoever cannot move loses."""

    def __init__(self, heap=10, takes=(1, 3, 4)):
        self.heap, self.takes = heap, takes

    def start(self):
        return self.heap

    def payoff(self, heap):
        return None

    def moves(self, heap):
        return [take for take in self.takes if take <= heap]

    def play(self, heap, take):
        return heap - take


class Coins(pp.Game):
    def __init__(self, coins):
        self.coins = coins

    def start(self):
        return 0, len(self.coins)

    def payoff(self, row):
        return 0 if row[0] == row[1] else None

    def moves(self, row):
        return [0, 1]

    def play(self, row, end):
        i, j = row
        if end == 0:
            return pp.Step((i + 1, j), reward=self.coins[i])
        return pp.Step((i, j - 1), reward=self.coins[j - 1])


class Rerolls(pp.Game):
    """A die may be rolled three times, and its last face counts. The face is 0 while it rolls."""

    players = 1

    def start(self):
        return 3, 0

    def payoff(self, state):
        return state[1] if state[0] == 0 else None

    def is_chance(self, state):
        return state[1] == 0

    def moves(self, state):
        return range(1, 7) if self.is_chance(state) else range(2)

    def play(self, state, move):
        rolls, face = state
        if self.is_chance(state):
            return rolls - 1, move
        return (0, face) if move == 0 else (rolls, 0)


class Slides(pp.Game):
    """A sliding puzzle, whose goal has the tiles in order and the gap first."""

    players = 1

    def __init__(self, tiles, width):
        self.tiles, self.width = tiles, width

    def start(self):
        return self.tiles

    def payoff(self, tiles):
        return 0 if tiles == tuple(range(len(tiles))) else None

    def moves(self, tiles):
        return [at for at in range(len(tiles)) if self.apart(at, tiles.index(0)) == 1]

    def play(self, tiles, at):
        return pp.Step(tuple(0 if tile == tiles[at] else tile or tiles[at] for tile in tiles), -1)

    def apart(self, a, b):
        return abs(a // self.width - b // self.width) + abs(a % self.width - b % self.width)

    def bounds(self, tiles):
        return None, -sum(self.apart(at, tile) for at, tile in enumerate(tiles) if tile)


class Domineering(pp.Game):
    """A board is its free cells, and the step from one half of the mover's domino to the other."""

    def __init__(self, width, height):
        self.board = sum(((1 << width) - 1) << 8 * row for row in range(height))

    def start(self):
        return self.board, 8

    def payoff(self, board):
        return None

    def moves(self, board):
        pairs = board[0] & board[0] >> board[1]
        return [cell for cell in range(56) if pairs >> cell & 1]

    def play(self, board, cell):
        return board[0] ^ 1 << cell ^ 1 << cell + board[1], 9 - board[1]
