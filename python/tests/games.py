"""Games that several tests share."""

import perfect_play as pp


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
