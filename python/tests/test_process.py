"""A solution in its process: after `fork`, under a limit on address space, and as garbage."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from games import Table

import perfect_play as pp

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork, /proc and a limit on address space")


def printed(program):
    command = [sys.executable, "-c", f"import perfect_play as pp\nfrom games import *\n{program}"]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@only_linux
def test_a_forked_child_can_verify():
    program = """
import os, signal
size = 100_000
states = {at: [pp.Step(min(2 * at + side, size), side) for side in (1, 2)] for at in range(size)}
solution = pp.solve_all(Table(states | {size: 0}), threads=2)
solution.verify()
if os.fork() == 0:
    signal.alarm(20)
    os._exit(solution.verify() != size + 1)
print(os.wait()[1])
"""
    assert printed(program) == "0"


@only_linux
@pytest.mark.parametrize("spare", [4, 7])
@pytest.mark.parametrize(
    ("moves", "step"), [(20_000, "to"), (20_000, "pp.Step(to, 0.5, True)"), (20_000, "at + to + 1"), (300, "to")]
)
def test_a_limit_on_address_space_is_an_error(moves, step, spare):
    program = f"""
import resource
game = Endless()
game.moves, game.play = lambda at: range({moves}), lambda at, to: {step}
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + ({spare} << 20), resource.RLIM_INFINITY))
try:
    pp.solve(game)
except (pp.LimitError, MemoryError) as error:
    print(getattr(error, "limit", "max_memory"))
"""
    assert printed(program) == "max_memory"


class Holder:
    pass


@pytest.mark.parametrize("through", ["state", "move", "game"])
def test_a_solution_in_a_cycle_is_freed(through):
    state, move = Holder(), Holder()
    game = Table({state: ["end"], "end": 0})
    game.moves, game.play = lambda _, move=move: [move], lambda *_: "end"
    holder = {"state": state, "move": move, "game": game}[through]
    holder.solution = pp.solve(game)
    reference = weakref.ref(holder)
    del state, move, game, holder
    gc.collect()
    assert reference() is None
