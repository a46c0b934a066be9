"""One position by a search, and what is asked of it afterwards."""

import random

import pytest
from games import Coins, Domineering, Endless, Slides, Subtraction, Table

import perfect_play as pp
from perfect_play import Outcome, Step


def answers(position):
    choices = [(choice.move, choice.value, choice.distance, choice.is_best) for choice in position.moves()]
    return position.value, position.distance, position.best_move, position.best_moves, choices


def test_a_board_is_searched():
    # Breuker, Uiterwijk and van den Herik: the second player wins on 5x5.
    solution = pp.solve(Domineering(5, 5), outcome_only=True)
    assert (solution.value, solution.engine) == (Outcome.LOSS, "alpha-beta")
    assert solution.states < 50_000


def test_a_large_puzzle_is_searched():
    solution = pp.solve(Slides((1, 2, 6, 3, 4, 5, 0, *range(7, 16)), 4))
    assert (solution.value, solution.distance, solution.algorithm) == (-3, 3, "A*+IDA*")
    assert [choice.move for choice in solution.line()] == [2, 1, 0]
    assert sorted(choice.value for choice in solution.moves()) == [-5, -5, -5, -3]


def test_a_searched_puzzle_agrees_with_its_table():
    game = Slides((0, 1, 2, 3, 4, 5), 3)
    table = pp.solve_all(Slides((3, 1, 2, 0, 4, 5), 3))
    for tiles in table.to_pandas()["state"][::9]:
        assert answers(pp.solve(game, at=tiles, engine="a-star")) == answers(table.at(tiles))
    assert pp.solve(game, at=(0, 2, 1, 3, 4, 5), engine="a-star").value is None


@pytest.mark.parametrize("seed", range(40))
def test_a_search_agrees_with_a_table(seed):
    dice, is_scored = random.Random(seed), seed % 2
    states = {at: dice.randrange(-5, 5) if is_scored else dice.choice(list(Outcome)) for at in range(40)}
    for at in range(34):
        children = [dice.randrange(at + 1, min(at + 9, 40)) for _ in range(dice.randrange(1, 4))]
        states[at] = [Step(child, dice.randrange(4) * is_scored, dice.random() < 0.2) for child in children]
    table, search = pp.solve_all(Table(states)), pp.solve(Table(states), engine="alpha-beta")
    for at in states:
        assert answers(search.at(at)) == answers(table.at(at))


def test_a_search_gives_the_table_when_that_is_asked_for():
    search, table = pp.solve(Domineering(4, 4), engine="alpha-beta"), pp.solve_all(Domineering(4, 4))
    assert (search.stats(), search.count(), search.verify()) == (table.stats(), table.count(), table.verify())
    assert search.to_pandas().equals(table.to_pandas())


def test_a_search_keeps_the_game_as_it_was_solved():
    game = Coins([4, 4, 9, 4])
    solution = pp.solve(game, engine="alpha-beta")
    game.coins[2] = 100
    assert solution.at((2, 3)).value == 9


def test_a_method_that_is_an_attribute_reads_the_game_as_it_was_solved():
    game = Configured()
    game.is_small = bool
    solution = pp.solve(game, engine="alpha-beta")
    game.limit = 1
    assert solution.at(31 * 3).value == "loss"


def test_a_search_refuses_to_go_on_with_a_changed_variable():
    takes = (1, 2)

    class Enclosing(Subtraction):
        def moves(self, heap):
            return [take for take in takes if take <= heap]

    solution = pp.solve(Enclosing(4), engine="alpha-beta")
    takes = (1,)
    with pytest.raises(pp.Error, match="`takes`, which has changed"):
        solution.at(99)


def test_a_search_outlives_an_exception_in_the_rules():
    class Small(Subtraction):
        def moves(self, heap):
            return super().moves(heap) if heap != 50 else 1 / 0

    solution = pp.solve(Small(10), engine="alpha-beta")
    with pytest.raises(ZeroDivisionError):
        solution.at(50)
    assert [solution.at(heap).value for heap in (14, 15)] == [Outcome.LOSS, Outcome.WIN]


def test_limits_hold_for_each_later_question():
    solution = pp.solve(Subtraction(10), engine="alpha-beta", timeout=0.3)
    with pytest.raises(pp.LimitError):
        solution.at(10**15)
    assert solution.at(7).value is Outcome.LOSS


class Overrated(Slides):
    def bounds(self, tiles):
        return None, 3 * super().bounds(tiles)[1]


def test_false_bounds_are_found():
    game = Overrated((3, 1, 2, 4, 0, 5), 3)
    with pytest.raises(pp.ContractError, match="bound"):
        pp.solve(game)
    assert "bound" in str(pp.check(game))
    assert pp.check(Slides(game.tiles, 3))


@pytest.mark.parametrize("bounds", [5, (1,), ("a", None), (None, True)])
def test_bounds_of_another_form_get_a_message(bounds):
    game = Endless()
    game.players, game.scored, game.bounds = 1, True, lambda _: bounds
    with pytest.raises(TypeError, match=r"bounds\(0\) is"):
        pp.solve(game)


class Setting:
    def __init__(self):
        self.takes, self.extra, self.large = [1, 2], {}, [{} for _ in range(20_000)]


class Configured(Subtraction):
    def __init__(self):
        self.heap, self.setting, self.cache, self.limit = 4, Setting(), {}, 9
        self.is_legal, self.is_small = self.fits, lambda take: take <= self.heap

    def fits(self, take):
        return take <= self.limit

    def moves(self, heap):
        takes = self.cache.setdefault(heap, [*self.setting.takes, *self.setting.extra])
        return [take for take in takes if take <= heap and self.is_legal(take) and self.is_small(take)]


@pytest.mark.parametrize(
    "change",
    ["setting.takes.append(3)", "setting.extra[3] = 1", "setting.takes = [1]", "heap = 1", "setting.large[-1][0] = 1"],
)
def test_a_search_refuses_to_go_on_with_a_changed_object(change):
    solution = pp.solve(game := Configured(), engine="alpha-beta")
    assert [solution.at(heap).value for heap in (30, 31, 60)] == ["loss", "win", "loss"]
    exec(f"game.{change}", {"game": game})
    assert solution.at(30).value == "loss"
    with pytest.raises(pp.Error, match="has changed since the solve"):
        solution.at(99)
