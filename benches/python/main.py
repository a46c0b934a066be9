"""The Python package against solvers in Python: `python benches/python/main.py [NAME...]`.

Each run has a process of its own, so that its memory can be told. It needs the package's extra `test`, and cvxpy.
"""

import multiprocessing
import random
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter, deque
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import decisions
import searches
from games import Board, ConnectFour

import perfect_play as pp

# A run prepares its input, and gives the work that is timed. That gives an answer.
Run = Callable[[], Callable[[], object]]

SIDE = 4
# John Tromp's counts of Connect Four's positions.
STATES = {4: 161_029, 5: 3_945_711}


def rules_by_us(width: int, is_compiled: bool) -> Callable[[], object]:
    game = pp.compiled(ConnectFour(width, SIDE)) if is_compiled else ConnectFour(width, SIDE)

    def work() -> object:
        stats = (solution := pp.solve_all(game, threads=2)).stats()
        return solution.value is pp.Outcome.DRAW, stats.states

    return work


def rules_by_cache(width: int) -> Callable[[], object]:
    game = ConnectFour(width, SIDE, loss=-1, draw=0)
    payoff, moves, play = game.payoff, game.moves, game.play

    @cache
    def value(board: Board) -> int:
        end: int | None = payoff(board)
        return end if end is not None else max([-value(play(board, cell)) for cell in moves(board)])

    return lambda: (value(game.start()) == 0, value.cache_info().currsize)


def compiling() -> Callable[[], object]:
    return lambda: pp.compiled(ConnectFour(5, SIDE)).players


def spiel_game() -> Any:
    import pyspiel

    return pyspiel.load_game("connect_four", {"rows": SIDE, "columns": SIDE})


def spiel_by_us() -> Callable[[], object]:
    game = spiel_game()
    return lambda: {value.value: n for value, n in pp.solve_all(pp.from_openspiel(game)).stats().values.items()}[0]


def spiel_by_iteration() -> Callable[[], object]:
    from open_spiel.python.algorithms.value_iteration import value_iteration

    game = spiel_game()
    # Without `cyclic_game` it walks the whole tree to find the states, which takes minutes.
    return lambda: Counter(value_iteration(game, -1, threshold=0.01, cyclic_game=True).values())[0]


def random_graph() -> Any:
    """A tenth of its nodes have no edge out."""
    import networkx

    dice, nodes, graph = random.Random(1), 200_000, networkx.DiGraph()
    graph.add_nodes_from(range(nodes))
    while (missing := 1_000_000 - graph.number_of_edges()) > 0:
        graph.add_edges_from((dice.randrange(nodes * 9 // 10), dice.randrange(nodes)) for _ in range(missing))
    return graph


def graph_by_us() -> Callable[[], object]:
    graph = random_graph()

    def work() -> object:
        distances = pp.solve_all(pp.from_networkx(graph, 0)).stats().distances
        return {distance: n for counts in distances.values() for distance, n in counts.items()}

    return work


def graph_by_counters() -> Callable[[], object]:
    graph = random_graph()

    def work() -> object:
        """A state is lost if its distance is even."""
        undecided, parents = dict(graph.out_degree), graph.pred
        distances = {node: 0 for node, moves in undecided.items() if moves == 0}
        queue = deque(distances)
        while queue:
            child = queue.popleft()
            distance = distances[child] + 1
            for parent in parents[child]:
                if parent not in distances:
                    undecided[parent] -= 1
                    if distance % 2 == 1 or undecided[parent] == 0:
                        distances[parent] = distance
                        queue.append(parent)
        return dict(Counter(distances.values()))

    return work


def measure(run: Run) -> tuple[float, float, object]:
    """The seconds, how many MB the peak of memory rose, and the answer."""
    work = run()
    before, started = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    answer = work()
    seconds = time.perf_counter() - started
    return seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / 1e6, answer


def apart(runs: list[Run]) -> list[tuple[float, float, object]]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return pool.map(measure, runs, chunksize=1)


def race(name: str, repeats: int, ours: Run, baseline: Run, wanted: object = None) -> tuple[float, float]:
    """Gives our seconds, and the baseline's."""
    results = apart([ours, baseline] * repeats)
    assert all(answer == (results[0][2] if wanted is None else wanted) for *_, answer in results), results
    (seconds, memory, _), (their_seconds, their_memory, _) = min(results[::2]), min(results[1::2])
    print(
        f"{name}: {seconds:.3f} s and {memory:.1f} MB, against {their_seconds:.3f} s and {their_memory:.1f} MB: "
        f"{seconds / their_seconds:.3f}x its time"
    )
    return seconds, their_seconds


def winners() -> None:
    times = [
        race(name, 3, partial(searches.winner_by_us, name), partial(searches.winner_by_alpha_beta, name), value)
        for name, (*_, value) in searches.BOARDS.items()
    ]
    print(f"winners: {statistics.geometric_mean(ours / theirs for ours, theirs in times):.3f}x in the geometric mean")


def puzzles() -> None:
    # A process inherits its parent's peak of memory, so another one finds the puzzles.
    ((*_, starts),) = apart([partial(partial, searches.puzzles)])
    runs = (partial(run, starts) for run in (searches.puzzles_by_us, searches.puzzles_by_heap))
    race("puzzles", 3, *runs, [searches.PUZZLE_MOVES] * searches.PUZZLES)


def compiled() -> None:
    command = ["cargo", "bench", "--quiet", "--bench", "rules", "--", "beside-python"]
    rust = float(subprocess.run(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, check=True).stdout)
    seconds, _ = race("compiled", 3, partial(rules_by_us, 5, True), partial(rules_by_cache, 5), (True, STATES[5]))
    print(f"compiled, against our Rust with no facts, {rust:.3f} s: {seconds / rust:.2f}x its time")
    print(f"compiling, with the import of numba: {min(apart([compiling] * 3))[0]:.2f} s")


BENCHMARKS: dict[str, Callable[[], object]] = {
    "rules": partial(race, "rules", 5, partial(rules_by_us, 4, False), partial(rules_by_cache, 4), (True, STATES[4])),
    "winners": winners,
    "puzzles": puzzles,
    "compiled": compiled,
    "openspiel": partial(race, "openspiel", 1, spiel_by_us, spiel_by_iteration),
    "networkx": partial(race, "networkx", 3, graph_by_us, graph_by_counters),
    "walk": partial(race, "walk", 5, decisions.walk_by_us, decisions.walk_by_spsolve),
    "rental": partial(race, "rental", 5, decisions.rental_by_us, decisions.rental_by_policies),
    "gains": partial(race, "gains", 1, decisions.gains_by_us, decisions.gains_by_networkx),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
