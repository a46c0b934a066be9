"""One position, by our search and by one that is written in Python for the same rules."""

import heapq
import random
from collections.abc import Callable
from typing import Any

import games

import perfect_play as pp

Work = Callable[[], object]

# Each with its published value: John Tromp's; Breuker, Uiterwijk and van den Herik's; Uiterwijk and Griebel's.
BOARDS: dict[str, tuple[Callable[..., pp.Game[Any, Any]], tuple[int, int], int]] = {
    "Connect Four 5x4": (games.ConnectFour, (5, 4), 0),
    "Domineering 6x6": (games.Domineering, (6, 6), 1),
    "Clobber 4x5": (games.Clobber, (5, 4), 1),
}
PUZZLE_MOVES, PUZZLES = 40, 10


def winner_by_us(name: str) -> Work:
    kind, size, _ = BOARDS[name]
    return lambda: pp.solve(kind(*size), outcome_only=True).value.value


def winner_by_alpha_beta(name: str) -> Work:
    kind, size, _ = BOARDS[name]
    game = kind(*size, -1, 0) if kind is games.ConnectFour else kind(*size)
    payoff, moves, play, table = game.payoff, game.moves, game.play, {}

    def value(state: Any, alpha: int, beta: int) -> int:
        lower, upper = table.get(state, (-1, 1))
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        if (end := payoff(state)) is not None:
            return end
        alpha, beta, best = max(alpha, lower), min(beta, upper), -1
        for move in moves(state):
            score = -value(play(state, move), -beta, -best if best > alpha else -alpha)
            if score > best:
                best = score
                if best >= beta:
                    break
        table[state] = best if best > alpha else lower, best if best < beta else upper
        return best

    return lambda: value(game.start(), -1, 1)


def puzzles() -> list[games.Tiles]:
    """The first shuffles from a seed whose solutions have the wanted length."""
    found, dice = [], random.Random(1)
    while len(found) < PUZZLES:
        before, tiles = None, games.GOAL
        for _ in range(52):
            gap = tiles.index(0)
            before, tiles = gap, games.slide(tiles, dice.choice([at for at in games.NEIGHBOURS[gap] if at != before]))
        if games.manhattan(tiles) >= 26 and a_star(tiles, PUZZLE_MOVES) == PUZZLE_MOVES:
            found.append(tiles)
    return found


def a_star(start: games.Tiles, most: int = 80) -> int | None:
    """Of equal estimates it takes the deepest first, and it never makes the move that goes back."""
    slide, manhattan, neighbours = games.slide, games.manhattan, games.NEIGHBOURS
    costs, heap = {start: 0}, [(manhattan(start), 0, start, -1)]
    while heap[0][0] <= most:
        _, depth, tiles, before = heapq.heappop(heap)
        if tiles == games.GOAL:
            return -depth
        if costs[tiles] == -depth:
            cost, gap = 1 - depth, tiles.index(0)
            for at in neighbours[gap]:
                if at != before and cost < costs.get(child := slide(tiles, at), 999):
                    costs[child] = cost
                    heapq.heappush(heap, (cost + manhattan(child), -cost, child, gap))
    return None


def puzzles_by_us(starts: list[games.Tiles]) -> Work:
    return lambda: [-pp.solve(games.Puzzle(tiles)).value for tiles in starts]


def puzzles_by_heap(starts: list[games.Tiles]) -> Work:
    return lambda: [a_star(tiles) for tiles in starts]
