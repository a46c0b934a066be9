"""Saved tables, checkpoints, proofs and pickles."""

import enum
import pickle
import random
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import gymnasium
import networkx
import pyspiel
import pytest
from games import Coins, Domineering, Rerolls, Slides, Subtraction, SymmetricTicTacToe, Table, TicTacToe, same

import perfect_play as pp
from perfect_play import Outcome, Step


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclass(frozen=True)
class Heap:
    size: int
    colour: Colour
    taken: frozenset


class Pair(NamedTuple):
    size: int
    name: str


class Dressed(Subtraction):
    """The same game, in states of one of these forms."""

    def __init__(self, form):
        super().__init__()
        self.form = form

    def dress(self, size):
        heap = Heap(size, Colour(size % 2 + 1), frozenset({"x", "y", size}))
        return [heap, Pair(size, "a"), Pair(size, "long"), "é" * size, size + 2**70, size + 0.5][self.form]

    def size(self, state):
        return next(size for size in range(11) if self.dress(size) == state)

    def start(self):
        return self.dress(10)

    def moves(self, state):
        return super().moves(self.size(state))

    def play(self, state, take):
        return self.dress(self.size(state) - take)


class Tolls(Table):
    def side_to_move(self, state):
        return state[0]


TOLLS = {"a1": [Step("b1", -1), Step("b2", -5)], "b1": [Step("a1", 1), Step("a2", 9)], "b2": 0, "a2": 0}
PROCESS = [[[0.5, 0.5], [0, 1]], [[0, 1], [1, 0]]], [[1, 2], [3, 0.5]]
CASES = {
    "outcomes": lambda: (TicTacToe(), {}),
    "symmetry": lambda: (SymmetricTicTacToe(), {}),
    "no symmetry": lambda: (SymmetricTicTacToe(), {"symmetry": False}),
    "integers": lambda: (Coins([4, 4, 9, 4]), {}),
    "decimals": lambda: (Coins([0.1, 0.25, 3, 0.2]), {}),
    "fractions": lambda: (Coins([Fraction(1, 3), 2, Fraction(2, 7)]), {}),
    "rounded": lambda: (Coins([2**0.5, 3**0.5, 1.0]), {}),
    "chance": lambda: (Rerolls(), {}),
    "discount": lambda: (Coins([4, 4, 9, 4]), {"discount": 0.5}),
    "horizon": lambda: (Coins([4, 4, 9, 4]), {"horizon": 3}),
    "puzzle": lambda: (Slides((3, 1, 2, 4, 0, 5), 3), {}),
    "cycles": lambda: (Table({"a": ["b", "c"], "b": ["a"], "c": ["d"], "d": []}), {}),
    "tolls": lambda: (Tolls(TOLLS), {"must_end": "a"}),
    "networkx": lambda: (pp.from_networkx(networkx.DiGraph([("a", "bb"), ("bb", "a"), ("bb", 3)]), "a"), {}),
    "gymnasium": lambda: (pp.from_gymnasium(gymnasium.make("FrozenLake-v1").unwrapped), {"discount": 0.9}),
    "arrays": lambda: (pp.from_arrays(*PROCESS), {"discount": 0.9}),
    "arrays with a horizon": lambda: (pp.from_arrays(*PROCESS), {"horizon": 3}),
    **{f"form {form}": lambda form=form: (Dressed(form), {}) for form in range(6)},
}


@pytest.mark.parametrize("case", CASES)
def test_a_saved_table_gives_the_same_answers(case, tmp_path):
    game, settings = CASES[case]()
    solution = pp.solve_all(game, **settings)
    solution.save(tmp_path / "table")
    loaded = pp.load(tmp_path / "table", CASES[case]()[0], **settings)
    assert same(loaded, solution)
    assert loaded.verify() == solution.verify()


@pytest.mark.parametrize("case", CASES)
def test_a_pickle_gives_the_same_answers(case):
    game, settings = CASES[case]()
    solution = pp.solve(game, **settings)
    assert same(pickle.loads(pickle.dumps(solution)), solution)


@pytest.mark.parametrize("case", CASES)
def test_a_checkpoint_gives_the_same_answers(case, tmp_path):
    game, settings = CASES[case]()
    for _ in range(2):
        assert same(pp.solve_all(game, checkpoint=tmp_path / "kept", **settings), pp.solve_all(game, **settings))


def test_a_search_and_a_game_of_openspiel_are_pickled():
    search = pickle.loads(pickle.dumps(pp.solve(Domineering(5, 5), outcome_only=True)))
    assert search.value is Outcome.LOSS
    assert search.at(search.moves()[0].state).value is Outcome.WIN
    table = pickle.loads(pickle.dumps(pp.solve_all(pp.from_openspiel(pyspiel.load_game("tic_tac_toe")))))
    assert (table.stats().states, len(table.line())) == (5478, 9)


def test_a_search_saves_the_whole_game(tmp_path):
    pp.solve(Subtraction(30), at=3, engine="alpha-beta").save(tmp_path / "table")
    assert pp.load(tmp_path / "table", Subtraction(30), at=28).value is Outcome.LOSS


def test_a_table_opens_in_another_process(tmp_path):
    pp.solve(Dressed(0)).save(tmp_path / "table")
    program = f"from test_files import *; print(pp.load({str(tmp_path / 'table')!r}, Dressed(0)).value)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parent, text=True) == "win\n"


def written(source):
    scope = {"pp": pp, "Subtraction": Subtraction, "__name__": "rules"}
    exec(source, scope)
    return scope["Rules"]()


RULES = """
LEAST = 0
def left(heap, take):
    return max(heap - take, LEAST)
class Rules(Subtraction):
    def play(self, heap, take):
        return left(heap, take)
"""


def test_a_table_of_other_rules_or_input_is_refused(tmp_path):
    pp.solve(written(RULES)).save(path := tmp_path / "table")
    assert pp.load(path, written(f"# A comment moves every line.\n{RULES}")).value is Outcome.WIN
    for old, new in [("heap - take", "heap - 2 * take"), ("= 0", "= 1"), ("left(heap, take)\n", "heap - 1\n")]:
        with pytest.raises(pp.FileError, match="other rules"):
            pp.load(path, written(RULES.replace(old, new)))
    game = written(RULES)
    game.takes = (1, 3, 5)
    with pytest.raises(pp.FileError, match="other input"):
        pp.load(path, game)
    for settings in [{"horizon": 3}, {"discount": 0.5}]:
        with pytest.raises(pp.FileError):
            pp.load(path, written(RULES), **settings)


def test_a_checkpoint_of_other_input_is_refused_and_kept(tmp_path):
    pp.solve(Coins([1, 2, 3]), checkpoint=tmp_path)
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    with pytest.raises(pp.FileError):
        pp.solve(Coins([1, 2, 4.5]), checkpoint=tmp_path)
    assert files == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


def test_a_damaged_table_never_gives_another_answer(tmp_path):
    solution, dice = pp.solve_all(Subtraction(200)), random.Random(1)
    solution.save(path := tmp_path / "table")
    whole, refused = path.read_bytes(), 0
    for trial in range(60):
        at = dice.randrange(len(whole))
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << trial % 8]) + whole[at + 1 :] * (trial % 3 > 0))
        try:
            assert same(pp.load(path, Subtraction(200)), solution)
        except pp.FileError:
            refused += 1
    assert refused > 50
    with pytest.raises(FileNotFoundError):
        pp.load(tmp_path / "none", Subtraction())


def test_a_name_in_a_file_is_never_run(tmp_path):
    marker = tmp_path / "marker"

    class Named(Table):
        def identity(self):
            return "the same"

    game = Named({"start": []})
    game.state_name, game.parse_state = lambda _: f"open({str(marker)!r}, 'w')", lambda _: "start"
    pp.solve(game).save(tmp_path / "table")
    with pytest.raises(pp.Error):
        pp.load(tmp_path / "table", Named({("start",): []})).verify()
    assert not marker.exists()


def test_states_without_names_are_refused_and_the_old_file_stays(tmp_path):
    (path := tmp_path / "table").write_text("old")
    game = Table({object(): []})
    game.identity = lambda: "mine"
    with pytest.raises(pp.UnsupportedError, match="state_name"):
        pp.solve(game).save(path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("table", "old")]


@pytest.mark.parametrize(
    "case", ["outcomes", "symmetry", "integers", "decimals", "fractions", "puzzle", "cycles", "form 0"]
)
@pytest.mark.parametrize("solve", [pp.solve, pp.solve_all])
def test_a_proof_gives_the_value(case, solve, tmp_path):
    solution = solve(CASES[case]()[0])
    assert solution.prove(tmp_path / "proof") > 0
    assert pp.verify_proof(tmp_path / "proof", CASES[case]()[0]) == solution.value


def test_a_false_proof_is_refused(tmp_path):
    pp.solve(Subtraction(10)).prove(path := tmp_path / "proof")
    with pytest.raises(pp.VerificationError):
        pp.verify_proof(path, Subtraction(10, (1, 2, 3, 4)))
    with pytest.raises(pp.Error):
        pp.verify_proof(path, Subtraction(11))
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(pp.VerificationError):
        pp.verify_proof(path, Subtraction(10))
    path.write_bytes(b"\xff no proof")
    with pytest.raises(pp.FileError, match="line 1"):
        pp.verify_proof(path, Subtraction(10))


def test_rounded_floats_and_chance_have_no_proof(tmp_path):
    with pytest.raises(ValueError, match="rounded"):
        pp.solve(CASES["rounded"]()[0]).prove(tmp_path / "proof")
    with pytest.raises(ValueError, match="chance"):
        pp.solve(Rerolls()).prove(tmp_path / "proof")
    assert not list(tmp_path.iterdir())


class Known(Dressed):
    def identity(self):
        return f"form {self.form}"


@pytest.mark.parametrize("form", [0, 1])
def test_a_table_of_an_earlier_release_opens(form):
    path = Path(__file__).parents[2] / "tests" / "fixtures" / "python" / f"form-{form}.table"
    assert same(pp.load(path, Known(form)), pp.solve_all(Known(form)))


@pytest.mark.parametrize(
    "reading",
    [
        "return heap - own_package.config.LEAST - take",
        "return heap - self.module.LEAST - take",
        "from own_package.config import LEAST; return heap - LEAST - take",
        "return heap - own_package.config.least() - take",
        "return heap - own_package.config.fixed.args[0] - take",
    ],
)
def test_a_table_goes_by_the_users_own_modules(reading, tmp_path):
    (tmp_path / "own_package").mkdir()
    (tmp_path / "own_package" / "__init__.py").touch()
    program = f"""
import sys, perfect_play as pp, own_package.config
sys.path.append({str(Path(__file__).parent)!r})
from games import Subtraction
class Rules(Subtraction):
    module = own_package.config
    def play(self, heap, take):
        {reading}
pp.solve(Rules()).save("table") if sys.argv[1] == "save" else pp.load("table", Rules())
"""
    errors = []
    for least, unread, action in [(0, 0, "save"), (0, 1, "load"), (1, 0, "load")]:
        config = f"LEAST, UNREAD = {least}, {unread}\nleast = lambda: LEAST\n"
        config += "import functools\nfixed = functools.partial(int, LEAST)"
        (tmp_path / "own_package" / "config.py").write_text(config)
        command = [sys.executable, "-B", "-c", program, action]
        errors.append(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stderr)
    assert errors[:2] == ["", ""]
    assert "other rules" in errors[2]


class OnGraph(Subtraction):
    def __init__(self):
        self.heap, self.graph, self.cache = 3, networkx.DiGraph([(3, 2), (2, 1), (1, 0)]), {}

    def moves(self, heap):
        return self.cache.setdefault(heap, [heap - to for _, to in self.graph.out_edges(heap)])


def test_a_table_is_of_the_game_as_it_was_before_the_solve(tmp_path):
    solution = pp.solve_all(game := OnGraph())
    game.graph.add_edge(2, 0)
    solution.save(tmp_path / "table")
    assert pp.load(tmp_path / "table", OnGraph()).at(2).value == "loss"
    (game := OnGraph()).graph.add_edge(2, 0)
    with pytest.raises(pp.FileError, match="other input"):
        pp.load(tmp_path / "table", game)


class Turns(Subtraction):
    def start(self):
        return Pair(6, False)

    def moves(self, state):
        return super().moves(state[0])

    def play(self, state, take):
        return Pair(state[0] - take, not state[1] if take == 1 else 1 - state[1])


def test_a_file_finds_equal_states_of_other_types(tmp_path):
    (solution := pp.solve_all(Turns())).save(tmp_path / "table")
    for size, turn in solution.to_pandas()["state"]:
        for state in [(size, int(turn)), Pair(size, bool(turn))]:
            assert pp.load(tmp_path / "table", Turns()).at(state).best_moves == solution.at(state).best_moves


def test_a_checkpoint_is_not_taken_over_by_a_discount(tmp_path):
    pp.solve(Coins([1, 2, 3]), checkpoint=tmp_path)
    with pytest.raises(pp.FileError, match="no discount"):
        pp.solve(Coins([1, 2, 3]), checkpoint=tmp_path, discount=0.5)
    assert pp.solve(Coins([1, 2, 3]), checkpoint=tmp_path).value == 2
