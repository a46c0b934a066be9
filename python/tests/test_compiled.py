"""Rules that numba compiles."""

import inspect
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from games import Coins, Domineering, Endless, Rerolls, Subtraction, same

import perfect_play as pp
from perfect_play import Outcome, Step

WALLS = [0, 1, 0, 0, 0, 1, 0, 0, 0]


def is_open(x, y):
    return 0 <= x < 3 and 0 <= y < 3 and not WALLS[3 * y + x]


class Walker(NamedTuple):
    x: int
    y: int
    has_key: bool


class Maze(pp.Game):
    """It has a helper, a global list, a named tuple, a generator, moves that are tuples, and bounds."""

    players = 1

    def start(self):
        return Walker(0, 0, False)

    def payoff(self, at):
        return 0 if at.has_key and at.x + at.y == 0 else None

    def moves(self, at):
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            if is_open(at.x + dx, at.y + dy):
                yield dx, dy

    def play(self, at, move):
        x, y = at.x + move[0], at.y + move[1]
        return Step(Walker(x, y, at.has_key or x + y == 4), reward=-1.5)

    def bounds(self, at):
        return None, -1.5 * (at.x + at.y)


class Nim(pp.Game):
    def start(self):
        return 5, 6

    def payoff(self, heaps):
        return Outcome.LOSS if heaps == (0, 0) else None

    def moves(self, heaps):
        return [(heap, take) for heap in range(2) for take in range(1, heaps[heap] + 1)]

    def play(self, heaps, move):
        return (heaps[0] - move[1], heaps[1]) if move[0] == 0 else (heaps[0], heaps[1] - move[1])

    def canonical(self, heaps):
        return min(heaps), max(heaps)


class Race(pp.Game):
    """Payoffs are one player's, and a step of 2 keeps the turn."""

    payoffs_for = "left"

    def start(self):
        return 9, True

    def payoff(self, state):
        return state[0].bit_count() if state[0] < 2 else None

    def side_to_move(self, state):
        return "left" if state[1] else "right"

    def moves(self, state):
        return [1, 2]

    def play(self, state, step):
        return Step((state[0] - step, state[1] == (step == 2)), step)


class Loaded(Rerolls):
    LEAST = 1

    def odds(self, state, face):
        return face - Loaded.LEAST

    def play(self, state, move):
        return Rerolls.play(self, state, move)


@pytest.mark.parametrize("game", [Domineering(4, 4), Coins([4, 4, 9, 4]), Maze(), Nim(), Race(), Loaded()], ids=type)
def test_compiled_rules_agree_with_python(game, tmp_path):
    fast = pp.compiled(game)
    for solve, settings in [(pp.solve, {}), (pp.solve_all, {"threads": 2}), (pp.solve, {"horizon": 3})]:
        ours, theirs = solve(fast, **settings), solve(game, **settings)
        assert same(ours, theirs)
        assert ours.verify() == theirs.verify()
    pp.solve(fast).save(tmp_path / "table")
    assert same(pp.load(tmp_path / "table", game), pp.solve(game))


def test_the_tools_take_compiled_rules(tmp_path):
    game = pp.compiled(Subtraction(100))
    solution = pp.solve(game)
    solution.prove(tmp_path / "proof")
    assert pp.verify_proof(tmp_path / "proof", game) is pp.solve(game, checkpoint=tmp_path / "kept").value
    assert (pp.grundy(game), pickle.loads(pickle.dumps(solution)).value) == (0, Outcome.LOSS)
    assert pp.check(game)
    with pytest.raises(AttributeError, match="compile it again"):
        game.heap = 5
    with pytest.raises(pp.UnreachableError):
        solution.at((1, 2))


class Wordy(Subtraction):
    def moves(self, heap):
        takes = self.legal(heap)
        return takes

    def legal(self, heap):
        if heap > 100:
            return eval("[1]")
        return [take for take in self.takes if take <= heap]


def test_what_numba_cannot_compile_is_named_with_its_line():
    line = inspect.getsourcelines(Wordy.legal)[1] + 2
    with pytest.raises(pp.CompileError, match=f"`legal`, which `moves` calls, at line {line} of .*eval"):
        pp.compiled(Wordy())


@pytest.mark.parametrize("start", ["a", 2**63, (1, None), 1.5])
def test_states_must_be_words(start):
    with pytest.raises(pp.CompileError, match="cannot be compiled"):
        pp.compiled(Subtraction(start))


class Squares(Subtraction):
    def payoff(self, heap):
        return (heap << 62) % 7 if heap < 4 else None


class Doubling(Endless):
    def play(self, number, step):
        return 2 * number + step


@pytest.mark.parametrize("game", [Squares(), Doubling()], ids=type)
def test_an_overflow_is_refused(game):
    with pytest.raises(pp.CompileError, match=r"in Python, and .* compiled.*64 bits"):
        pp.compiled(game)


class Deep(Endless):
    """Random play does not come as far as the mistake."""

    def payoff(self, number):
        return Outcome.WIN if 1 // (50_000 - number) < 0 else None


def test_an_exception_is_raised_as_python_would():
    with pytest.raises(ZeroDivisionError):
        pp.solve(pp.compiled(Deep()))


def test_limits_stop_compiled_rules():
    game = pp.compiled(Domineering(7, 7))
    for solve in (pp.solve, pp.solve_all):
        for limit in [{"max_states": 10_000}, {"timeout": 0.2}]:
            with pytest.raises(pp.LimitError) as caught:
                solve(game, **limit)
            assert [caught.value.limit] == list(limit)


def test_ctrl_c_stops_compiled_rules():
    program = """
import signal, perfect_play as pp
from games import *
signal.signal(signal.SIGINT, signal.default_int_handler)
pp.solve_all(pp.compiled(Domineering(7, 7)), timeout=60, progress=lambda _: print("begun", flush=True))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(__file__).parent, **pipes) as child:
        assert "begun\n" in child.stdout
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=20)[1].endswith("KeyboardInterrupt\n")
