"""Grundy values, fractions, pictures, play, the explorer and the command line."""

import csv
import io
import json
import subprocess
import sys
import urllib.request
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from games import Coins, Domineering, Rerolls, Subtraction, Table, TicTacToe

import perfect_play as pp

MARKUP = '<script>alert("$x$")</script>'


def test_grundy_values():
    # Winning Ways gives the period of this game.
    solution = pp.solve(Subtraction(20))
    assert [solution.at(heap).grundy() for heap in range(14)] == [0, 1, 0, 1, 2, 3, 2] * 2
    assert pp.grundy(Subtraction(), at=7005) == 3
    for game in (TicTacToe(), Coins([1, 2])):
        with pytest.raises(pp.Error):
            pp.grundy(game)


def test_a_value_with_chance_as_a_fraction():
    solution = pp.solve(Rerolls())
    assert (solution.exact(), solution.at((2, 4)).exact()) == (Fraction(14, 3), Fraction(17, 4))


@pytest.mark.parametrize("game", [TicTacToe(), Coins([0.5, 2, 1.25]), Rerolls(), Table({MARKUP: []})], ids=type)
def test_a_plot_is_a_picture(game, tmp_path):
    plot = pp.solve(game).plot(tmp_path / "plot.svg")
    assert plot._repr_svg_() == (tmp_path / "plot.svg").read_text(encoding="utf-8")
    tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(plot.svg).iter()}
    assert {"svg", "rect", "text"} <= tags
    assert "script" not in tags


def test_an_export_has_the_table(tmp_path):
    pp.solve(Coins([0.5, 2])).export(tmp_path / "table.csv")
    rows = csv.DictReader(io.StringIO((tmp_path / "table.csv").read_text()))
    assert {row["state"]: float(row["value"]) for row in rows}["(0, 2)"] == 1.5
    with pytest.raises(ValueError, match="must be csv"):
        pp.solve(Coins([1])).export(tmp_path / "table.csv", "xlsx")
    assert "(0, 2)" in (tmp_path / "table.csv").read_text()


def test_a_notebook_gets_a_table_of_moves_in_which_text_stays_text():
    game = Table({MARKUP: ["end"] * 20, "end": []})
    game.move_name, game.diagram = lambda *_: MARKUP, lambda _: MARKUP
    page = ElementTree.fromstring(pp.solve(game)._repr_html_())
    assert ["".join(cell.itertext()) for cell in page.findall("table/tr")[1]] == [MARKUP, "win", "1"]
    assert page.find(".//script") is None
    assert "and 8 more" in "".join(page.itertext())


def test_play(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("2\n1\n1\n1\n1\n1\n1\n"))
    pp.play(Subtraction(7))
    assert capsys.readouterr().out.endswith("You lose.\n")


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=20) as response:
        return response.read().decode()


def test_the_explorer_serves_until_it_is_closed():
    with pp.explore(Domineering(3, 3)) as explorer:
        assert f'<iframe src="{explorer.url}"' in explorer._repr_html_()
        assert "<html" in fetch(explorer.url)
    with pytest.raises(OSError, match="refused"):
        fetch(explorer.url)
    with pytest.raises(pp.Error, match="position"):
        pp.explore(Domineering(3, 3), at="none")


def run(game, *arguments, typed=""):
    program = f"import perfect_play as pp, games; pp.main(games.{game})"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parent, input=typed, capture_output=True, text=True, check=False)


def answer(game, *arguments):
    done = run(game, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_script_has_the_common_commands(tmp_path):
    assert answer("Subtraction", "--heap", 14)["value"] == "loss"
    assert answer("Subtraction", "--takes", "1,2", "--position", 4)["best_move"] == "1"
    assert answer("Coins", "--coins", "0.5,2.25")["value"] == 1.75
    assert answer("Rerolls")["value"] == pytest.approx(14 / 3)
    assert answer("TicTacToe", "stats")["states"] == 5478
    assert answer("Subtraction, compiled=True", "--heap", 14)["value"] == "loss"
    assert "--heap" in run("Subtraction", "--help").stdout
    assert run("Subtraction", "check").returncode == 0
    assert run("Subtraction", "sweep", "--vary", "heap=1..3").stdout.count("win") == 2
    assert run("Subtraction", "prove", "--output", tmp_path / "proof").returncode == 0
    assert pp.verify_proof(tmp_path / "proof", Subtraction()) == "win"


def test_a_script_shares_its_files_with_the_library(tmp_path):
    coins, path = ("--coins", "[0.5, 2.25]"), tmp_path / "table"
    assert answer("Coins", *coins, "--save", path)["value"] == answer("Coins", *coins, "--load", path)["value"]
    assert pp.load(path, Coins([0.5, 2.25])).value == 1.75
    assert "other input" in run("Coins", "--coins", "[1, 2]", "--load", path).stderr
    for _ in range(2):
        assert answer("Coins", *coins, "--checkpoint", tmp_path / "kept")["value"] == 1.75


@pytest.mark.parametrize(
    ("game", "arguments", "status", "words"),
    [
        ("Subtraction", ["--heap", "many"], 2, "must be a whole number"),
        ("Subtraction", ["--position", "'a'"], 2, "Write it like the start, 10"),
        ("Subtraction", ["--load", "nowhere"], 2, "nowhere"),
        ("Coins", [], 2, "--coins is required"),
        ("Endless", ["--max-states", "1000"], 3, "1,000"),
        ("Endless", ["--timeout", "0.2"], 3, "time"),
    ],
)
def test_a_script_fails_with_a_message(game, arguments, status, words):
    done = run(game, *arguments)
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (status, True, False), done.stderr


def test_a_scored_game_reads_a_pipe(tmp_path):
    coins = "Coins", "--coins", "4,4,9,4"
    assert json.loads(run(*coins, "--positions", "-", "--json", typed="(1, 3)\n").stdout)["value"] == 5
    assert run(*coins, "verify", "--proof", "-", typed=run(*coins, "prove").stdout).returncode == 0
    value = answer(*coins, "--discount", 0.5, "--save", tmp_path / "table")["value"]
    assert pp.load(tmp_path / "table", Coins((4, 4, 9, 4)), discount=0.5).value == pytest.approx(value)


def test_a_script_does_not_write_over_itself(tmp_path):
    source = (Path(__file__).parent / "games.py").read_text() + "pp.main(Subtraction)"
    (script := tmp_path / "script.py").write_text(source)
    for arguments in (["--save", script], ["prove", f"--output={script}"]):
        assert subprocess.run([sys.executable, script, *arguments], capture_output=True, check=False).returncode == 2
    assert script.read_text() == source


def test_a_discount_that_would_be_rounded_is_refused():
    assert pp.solve(Coins([1, 2]), discount=Fraction(9, 10)).exact() == Fraction(11, 10)
    with pytest.raises(ValueError, match="must be a decimal"):
        pp.solve(Coins([1, 2]), discount=Fraction(1, 3))
