"""Values, distances and lines, against published results and plain solvers."""

import math
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cache

import numpy
import pytest
from games import SymmetricTicTacToe, Table, TicTacToe

import perfect_play as pp
from perfect_play import Outcome, Step


def retrograde(states):
    """Decides the states one distance at a time. Those that are left are draws."""
    known = {state: (end, 0) for state, end in states.items() if end in (Outcome.WIN, Outcome.LOSS)}
    known |= {state: (Outcome.LOSS, 0) for state, steps in states.items() if steps == []}
    for distance in range(1, len(states) + 1):
        earlier = dict(known)
        for state, steps in states.items():
            if state not in known and isinstance(steps, list):
                after = [(earlier.get(step.state, (Outcome.DRAW,))[0], step.keeps_turn) for step in steps]
                best = max(value if keeps_turn else -value for value, keeps_turn in after)
                if best is not Outcome.DRAW:
                    known[state] = best, distance
    return {state: known.get(state, (Outcome.DRAW, None)) for state in states}


@pytest.mark.parametrize("seed", range(40))
def test_outcomes_with_cycles_and_extra_turns(seed):
    dice = random.Random(seed)

    def steps():
        return [Step(dice.randrange(25), keeps_turn=dice.random() < 0.2) for _ in range(dice.randrange(4))]

    states = {state: dice.choice(list(Outcome)) if dice.random() < 0.2 else steps() for state in range(25)}
    solution = pp.solve_all(Table(states))
    assert solution.verify() == 25
    for state, wanted in retrograde(states).items():
        position = solution.at(state)
        assert (position.value, position.distance) == wanted
        assert position.distance in (None, len(position.line()))


@pytest.mark.parametrize("players", [1, 2])
@pytest.mark.parametrize("unit", [1, Fraction(1, 21), "chance"])
@pytest.mark.parametrize("seed", range(10))
def test_scores_without_cycles(seed, unit, players):
    dice, scale = random.Random(seed), 1 if unit == "chance" else unit

    def steps(state):
        later = [dice.randint(state + 1, 29) for _ in range(dice.randint(1, 3))]
        return [Step(to, dice.randint(-9, 9) * scale, dice.random() < 0.3) for to in later]

    states = {state: steps(state) if state < 25 else dice.randint(-9, 9) * scale for state in range(30)}
    rolls = range(0, 25, 3) if unit == "chance" else []
    weights = {state: [dice.randint(1, 5) for _ in states[state]] for state in rolls}

    @cache
    def value(state):
        if state >= 25:
            return states[state]
        totals = [s.reward + value(s.state) * (1 if s.keeps_turn or players == 1 else -1) for s in states[state]]
        if state in weights:
            return Fraction(sum(w * t for w, t in zip(weights[state], totals, strict=True)), sum(weights[state]))
        return max(totals)

    solution = pp.solve_all(Table(states, players, weights))
    for state in states:
        position = solution.at(state)
        if weights:
            lower, upper = position.bounds
            assert lower <= value(state) <= upper <= lower + 1e-7
        else:
            assert position.value == value(state)
            assert position.distance == len(position.line())
            assert [choice.value for choice in position.moves()[:1]] in ([], [position.value])


def test_decimals_add_exactly_and_other_floats_have_bounds():
    exact = pp.solve(Table({"a": [Step("b", 0.1)], "b": [Step("c", 0.2)], "c": 0}, players=1))
    assert (exact.value, exact.bounds) == (0.3, (0.3, 0.3))
    for size in (1e-30, 1, 1e30):
        rewards = [size * math.sqrt(2), size * math.pi]
        game = Table({"a": [Step("b", rewards[0])], "b": [Step("c", rewards[1])], "c": 0}, players=1)
        lower, upper = pp.solve(game).bounds
        assert lower < sum(map(Fraction, rewards)) < upper < lower + size * 1e-12


def chain(*scores):
    """One player collects the rewards, and then the last score as a payoff."""
    *rewards, payoff = scores
    return Table({at: [Step(at + 1, reward)] for at, reward in enumerate(rewards)} | {len(rewards): payoff}, players=1)


@pytest.mark.parametrize(
    ("scores", "total"),
    [
        ([Fraction(1, 3), Fraction(1, 7), 2], Fraction(52, 21)),
        ([1, Fraction(1, 3), 0.0], Fraction(4, 3)),
        ([2**55 + 1, Fraction(1, 3), 0], Fraction(3 * 2**55 + 4, 3)),
        ([Decimal("0.1"), Decimal("1e-18")], Fraction(10**17 + 1, 10**18)),
        ([0.000001, 1e8], 100000000.000001),
        ([1e-9, *[1] * 5000, 1000], 6000.000000001),
    ],
)
def test_fractions_and_small_decimals_stay_exact(scores, total):
    solution = pp.solve(chain(*scores))
    assert (solution.value, solution.bounds, type(solution.value)) == (total, (total, total), type(total))
    assert [choice.reward for choice in solution.line()] == scores[:-1]
    assert solution.to_pandas()["value"][0] == total


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        ([*[1] * 50, -1e-9, 1e12], "beside which -1e-9 cannot be added"),
        ([*[1] * 50, 1234.5678, 1e12], "beside which 1.2345678e3 cannot be added"),
        ([Fraction(1, 3), 0.1], "1/3 cannot stay exact beside floats"),
        ([2**60 + 1, 0.5, 0], "1152921504606846977 cannot stay exact"),
        ([Fraction(1, 2**40 + 1), Fraction(1, 2**40 - 1)], "do not fit 64 bits"),
        ([Fraction(1, 2**70)], "does not fit 64 bits"),
    ],
)
def test_no_score_is_rounded_away(scores, words):
    with pytest.raises((ValueError, OverflowError), match=words):
        pp.solve(chain(*scores))


def test_floats_give_up_digits_only_for_long_lines_or_a_loose_tolerance():
    lower, upper = pp.solve(chain(*[math.pi / 4] * 20_000, 0)).bounds
    assert lower < 5000 * math.pi < upper < lower + 1e-8
    assert pp.solve(chain(1234.5678, 1e12), tolerance=1e-6).at(0).value == pytest.approx(1e12 + 1234.5678, abs=0.01)


def test_fractions_are_exact_as_odds_and_refused_as_scores_with_chance():
    states, rare = {"roll": ["won", "lost"], "won": 1, "lost": 0}, Fraction(1, 3**30)
    lower, upper = pp.solve(Table(states, 1, {"roll": [rare, 1 - rare]})).bounds
    assert lower <= rare <= upper < lower * 1.000001
    assert pp.solve(Table(states | {"won": Fraction(1, 4)}, 1, {"roll": [1, 1]})).value == 0.125
    for won, odds in [(Fraction(1, 3), 1), (2**60 + 1, 1), (1, Fraction(1, 3))]:
        with pytest.raises(ValueError, match="cannot stay exact"):
            pp.solve(Table(states | {"won": won}, 1, {"roll": [odds, 0.1]}))


@pytest.mark.parametrize(("players", "value"), [(1, 0.8), (2, -0.8)])
def test_whoever_cannot_move_loses_with_chance_too(players, value):
    states = {"roll": ["won", "stuck"], "won": Outcome.WIN, "stuck": []}
    assert pp.solve(Table(states, players, {"roll": [9, 1]})).value == pytest.approx(value)


def test_a_single_player_who_meets_no_payoff_must_say_what_kind_it_would_be():
    game = Table({"a": ["a", "b"], "b": []}, players=1)
    with pytest.raises(pp.Error, match="scored = True"):
        pp.solve(game)
    for game.scored, value in [(True, None), (False, Outcome.DRAW)]:
        assert pp.solve(game).value is value


def test_an_outcome_equals_its_name():
    frame = pp.solve(TicTacToe()).to_pandas()
    assert (frame.value == "win").sum() == (frame.value == Outcome.WIN).sum() == 2836
    assert (frame.value != "win").sum() == frame.value.isin(["loss", "draw"]).sum() == 2642
    assert len(frame.query("value == 'draw'")) == frame.groupby("value").size()["draw"] == 1068
    assert frame.value.value_counts()["loss"] == 1574
    assert frame.value.max() is frame.sort_values("value").value.iloc[-1] is Outcome.WIN


def test_a_single_player_must_reach_an_end_with_floats_too():
    for cost in (-2, -2.5):
        solution = pp.solve(Table({"a": ["a", "trap", Step("end", cost)], "trap": [], "end": 0}, players=1))
        assert (solution.value, solution.best_move, solution.distance) == (cost, 2, 1)
        assert (solution.at("trap").value, solution.at("trap").best_move) == (None, None)
        assert solution.stats().no_path == 1
        assert solution.to_pandas()["value"].isna().tolist() == [False, True, False]


def test_large_integers_and_numpy_numbers_stay_exact():
    game = Table({"a": [Step("b", numpy.int64(2**62)), "trap"], "b": 1, "trap": []}, players=1)
    assert pp.solve(game).value == pp.solve(game).to_pandas()["value"][0] == 2**62 + 1
    assert pp.solve(Table({"a": numpy.float32(0.5)})).value == 0.5


def test_endless_play_is_worth_nothing_between_two():
    solution = pp.solve(Table({"a": ["b", "lost"], "b": ["a"], "lost": 5}))
    assert (solution.value, solution.distance) == (0, None)
    assert [choice.state for choice in solution.line()] == ["b", "a"]


def test_outcomes_count_as_numbers_with_chance():
    states = {"toss": ["won", "lost", "never"], "won": Outcome.LOSS, "lost": Outcome.WIN}
    solution = pp.solve(Table(states, weights={"toss": [3, 1, 0]}))
    assert (solution.value, solution.best_move, solution.line()) == (0.5, None, [])
    assert [(roll.move, roll.probability) for roll in solution.moves()] == [(0, 0.75), (1, 0.25)]
    assert list(solution.to_pandas()) == ["state", "value", "distance", "best_move", "lower", "upper"]


def test_tic_tac_toe_has_the_published_counts():
    stats = pp.solve_all(TicTacToe()).stats()
    assert stats.values == {Outcome.LOSS: 1574, Outcome.DRAW: 1068, Outcome.WIN: 2836}
    assert (stats.states, stats.distances[Outcome.LOSS][0]) == (5478, 942)
    assert pp.solve_all(SymmetricTicTacToe()).stats().states == 765


def test_symmetry_changes_no_answer():
    plain, symmetric = pp.solve(TicTacToe()), pp.solve(SymmetricTicTacToe())
    for row in plain.to_pandas().sample(300, random_state=1).itertuples():
        assert plain.at(row.state).best_move == row.best_move == symmetric.at(row.state).best_move
        assert plain.at(row.state).moves() == symmetric.at(row.state).moves()
        assert plain.at(row.state).line() == symmetric.at(row.state).line()


def test_each_state_is_expanded_once_whatever_is_asked():
    calls = Counter()

    class Counted(TicTacToe):
        def payoff(self, board):
            calls["payoff", board] += 1
            return super().payoff(board)

        def moves(self, board):
            calls["moves", board] += 1
            return super().moves(board)

        def play(self, board, cell):
            calls["play", board, cell] += 1
            return super().play(board, cell)

    solution = pp.solve(Counted(), check=False)
    solution.moves(), solution.line(), solution.verify(), solution.to_pandas()
    assert set(calls.values()) == {1}


def test_states_and_moves_come_back_as_they_were_given():
    class Odd(pp.Game):
        def start(self):
            return None

        def payoff(self, state):
            return state

        def moves(self, state):
            yield from [1, True, [3], None]

        def play(self, state, move):
            return -1 if move == 1 else -2

    assert repr([choice.move for choice in pp.solve(Odd()).moves()]) == "[[3], None, 1, True]"


def test_solve_all_includes_the_roots_and_solve_only_what_is_reached():
    game = Table({"a": ["b"], "b": Outcome.LOSS, "c": ["a"]})
    assert pp.solve(game).stats().states == 2
    assert pp.solve(game, at="c").distance == pp.solve_all(game).at("c").distance == 2
    assert pp.solve_all(game, at="b").to_pandas()["state"].tolist() == ["b", "a", "c"]


def test_equal_numbers_are_one_state_and_equal_hashes_are_not():
    same = [5, 5.0, numpy.int64(5), Fraction(5)]
    others = [5 + 2**61 - 1, 5 + 2**31, 2**70, -1, -2]
    assert pp.solve(Table({"a": same + others} | dict.fromkeys([5, *others], 0))).stats().states == 7


def test_the_kind_of_a_game_does_not_depend_on_the_position():
    game = Table({"roll": ["a"], "a": ["a", "end"], "end": -5}, players=1, weights={"roll": [1]})
    assert pp.solve(game, at="a").value == pp.solve(game).at("a").value == 0
    game = Table({"a": ["a"], "end": 0}, players=1)
    game.scored = True
    assert pp.solve(game).value is pp.solve_all(game).value is None


def test_rounding_makes_no_cycle_gain():
    third = 1 / 3
    states = {"a": [Step("b", -third), Step("z", -1)], "b": [Step("c", -third)], "c": [Step("a", 2 * third)], "z": 0}
    assert pp.solve(Table(states, players=1)).value == -1


def test_a_deep_game_needs_no_recursion():
    states = {state: [Step(state + 1, 1)] for state in range(100_000)} | {100_000: 0}
    solution = pp.solve(Table(states, players=1))
    assert solution.value == solution.distance == len(solution.line()) == 100_000
