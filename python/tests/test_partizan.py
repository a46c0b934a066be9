"""Canonical forms, and sums."""

import pickle
from fractions import Fraction

import pytest
from games import Domineering, Subtraction, Table

import perfect_play as pp
from perfect_play import CanonicalForm as Form


class Regions(Domineering):
    def side_to_move(self, board):
        return "upright" if board[1] == 8 else "flat"

    def other_to_move(self, board):
        return board[0], 9 - board[1]

    def independent_parts(self, board):
        free = board[0]
        while free:
            region, before = free & -free, 0
            while region != before:
                before, region = region, (region | region << 1 | region >> 1 | region << 8 | region >> 8) & free
            free ^= region
            yield region, board[1]


@pytest.mark.parametrize("prepare", [lambda game: game, pp.compiled], ids=["python", "compiled"])
def test_published_values_of_domineering(prepare):
    forms = pp.CanonicalForms(game := prepare(Regions(5, 4)))
    for width, height, value in [(1, 2, "1"), (2, 2, "+-1"), (3, 2, "{2|-1/2}"), (4, 3, "-3/2"), (4, 2, "Miny(2)")]:
        board = Regions(width, height).start()
        assert forms.at(board) == forms.at(game.other_to_move(board)) == Form(value)
    boards = game.start()[0] | 0b11 << 48, 8
    assert forms.at(boards) == 0
    solution = pp.solve(game, at=(boards[0] | 0b1_0000_0001 << 44, 8), outcome_only=True)
    assert (solution.value, solution.algorithm) == ("win", "alpha-beta over sums")
    assert solution.at(game.play(solution.state, solution.best_move)).value == "loss"


def test_arithmetic():
    up, star, switch = map(Form, ["^", "*", "{2|-1/2}"])
    assert (str(up + star), -up, up - up, 1 - switch) == ("^*", Form("v"), 0, Form("{3/2|-1}"))
    assert [0 < up < Fraction(1, 1024), up <= star, up >= star, up != star] == [True, False, False, True]
    assert (switch.temperature, switch.mean, switch.stops, switch.outcome) == (1.25, 0.75, (2, -0.5), "N")
    assert switch.thermograph == ([(0, 2), (1.25, 0.75)], [(0, -0.5), (1.25, 0.75)])
    assert Form.from_options(*switch.options) == pickle.loads(pickle.dumps(switch)) == switch
    assert {Form("{0|1}"), Fraction(1, 2)} == {Form(Fraction(1, 2)).number}
    assert Form(0.5) == 0.5
    assert "<svg" in switch.plot().svg
    with pytest.raises(ValueError, match="character 4"):
        Form("{1|x}")


class Kayles(pp.Game):
    def start(self):
        return (100,)

    def payoff(self, rows):
        return None

    def moves(self, rows):
        return [
            (at, left, row - left - take)
            for at, row in enumerate(rows)
            for take in (1, 2)
            for left in range(row - take + 1)
        ]

    def play(self, rows, move):
        return rows[: move[0]] + move[1:] + rows[move[0] + 1 :]

    def independent_parts(self, rows):
        return [(row,) for row in rows]


def test_an_impartial_game_is_solved_part_by_part():
    # Guy and Smith: from 72 on, the values repeat 4 1 2 8 1 4 7 2 1 8 2 7.
    assert pp.grundy(Kayles()) == 1
    assert pp.solve(Kayles(), at=(100, 97), outcome_only=True).value == "loss"


def test_other_games_are_refused():
    with pytest.raises(TypeError, match="other_to_move"):
        pp.canonical_form(Subtraction())
    for states in [{"s": ["s"]}, {"s": pp.Outcome.DRAW}, {"s": [pp.Step("e", keeps_turn=True)], "e": []}]:
        game = Table(states)
        game.other_to_move = lambda state: state
        for check in (True, False):
            with pytest.raises(pp.Error, match="'s'"):
                pp.canonical_form(game, check=check)


def test_false_parts_are_found():
    game = Regions(3, 3)
    assert pp.check(game)
    game.independent_parts = lambda board: [(board[0] & 0xFF << 8 * row, board[1]) for row in range(3)]
    assert "no move in a part" in str(pp.check(game))
    with pytest.raises(pp.ContractError):
        pp.solve(game, outcome_only=True)


def test_opposite_parts_with_a_cycle_do_not_cancel():
    game = Table({(0, 0): [(0, 0)] * 42, (0,): [(0,)] * 21})
    game.other_to_move, game.independent_parts = lambda state: state, lambda state: [(part,) for part in state]
    assert pp.solve(game, outcome_only=True).value == "draw"
