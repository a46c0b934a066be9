"""Two players take turns to remove a coin from either end of a row. Prints what the first collects.

python coin_line.py 4 4 9 4
"""

import argparse

import perfect_play as pp

# The first coin that is left, and the one after the last.
Row = tuple[int, int]


class CoinLine(pp.Game[Row, str]):
    def __init__(self, coins: list[int]) -> None:
        self.coins = coins

    def start(self) -> Row:
        return 0, len(self.coins)

    def payoff(self, row: Row) -> int | None:
        return 0 if row[0] == row[1] else None

    def moves(self, row: Row) -> list[str]:
        return ["left", "right"]

    def play(self, row: Row, end: str) -> pp.Step[Row]:
        i, j = row
        if end == "left":
            return pp.Step((i + 1, j), reward=self.coins[i])
        return pp.Step((i, j - 1), reward=self.coins[j - 1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coins", type=int, nargs="+")
    line = pp.solve(CoinLine(parser.parse_args().coins)).line()
    print(sum(choice.reward for choice in line[::2]))
