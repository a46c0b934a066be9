"""Games from networkx and pydot."""

import io
import random
from fractions import Fraction

import networkx
import numpy
import pandas
import pydot
import pytest

import perfect_play as pp
from perfect_play import Outcome


@pytest.mark.parametrize("kind", [networkx.DiGraph, networkx.Graph, networkx.MultiDiGraph, networkx.MultiGraph])
@pytest.mark.parametrize("seed", range(5))
def test_shortest_paths_agree_with_dijkstra(kind, seed):
    dice, graph = random.Random(seed), kind()
    graph.add_nodes_from(range(40))
    for _ in range(90):
        graph.add_edge(dice.randrange(40), dice.randrange(40), weight=dice.choice([0, dice.random()]))
    solution = pp.solve_all(pp.from_networkx(graph, 1, players=1, payoff={0: 0}, cost="weight"))
    lengths = networkx.shortest_path_length(graph, target=0, weight="weight")
    for node in graph:
        wanted = pytest.approx(-lengths[node], abs=1e-12) if node in lengths else None
        assert solution.at(node).value == wanted


def test_a_graph_without_attributes_is_a_game_of_outcomes():
    graph = networkx.DiGraph(["ab", "ba", "bc", "de", "ed"])
    solution = pp.solve_all(pp.from_networkx(graph, "a"))
    assert [choice.move for choice in solution.line()] == ["b", "c"]
    assert (solution.value, solution.at("d").value) == (Outcome.LOSS, Outcome.DRAW)
    assert pp.solve(pp.from_networkx(graph.subgraph("ab"), "a")).value is Outcome.DRAW
    with pytest.raises(pp.UnreachableError, match="no node 'z'"):
        solution.at("z")


def test_dot_and_graphml_give_their_attributes_as_text():
    dot = 'digraph { a -> b [reward=3]; a -> c [keeps_turn=true]; b [payoff="-1"]; c [payoff=4.5] }'
    graph = networkx.nx_pydot.read_dot(io.StringIO(dot))
    for read in (graph, networkx.parse_graphml("".join(networkx.generate_graphml(graph)))):
        moves = pp.solve(pp.from_networkx(read, "a")).moves()
        assert [(choice.move, choice.value) for choice in moves] == [("c", 4.5), ("b", 4)]


def test_probabilities_make_chance_move():
    graph = networkx.DiGraph([("a", "b", {"probability": 0.25}), ("a", "c", {"probability": "0.75"})])
    assert pp.solve(pp.from_networkx(graph, "a", payoff={"b": "Win", "c": "loss"})).value == 0.5
    graph.add_edge("a", "d")
    with pytest.raises(pp.UnsupportedError, match="only some edges"):
        pp.solve(pp.from_networkx(graph, "a"))
    with pytest.raises(pp.UnsupportedError, match="payoff of the node 'b' is 'won'"):
        pp.from_networkx(graph, "a", payoff={"b": "won"})


@pytest.mark.parametrize(
    ("edges", "payoff", "value"),
    [
        (["ab", "ba", "yz"], {"z": 0}, None),
        (["ab", ("y", "z", {"cost": 1})], {"z": 0}, None),
        (["aa", "az", ("c", "a", {"probability": 1})], {"z": -5}, 0),
        ([("a", "z", {"cost": numpy.uint8(5)})], {"z": 0}, -5),
    ],
)
def test_a_value_is_the_same_whatever_else_is_solved(edges, payoff, value):
    game = pp.from_networkx(networkx.DiGraph(edges), "a", players=1, payoff=payoff)
    assert pp.solve(game).value == pp.solve_all(game).value == value


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"cost": "weight"}, r"the edge \('b', 'c'\) has no such"),
        ({"reward": "wieght"}, "no such attribute"),
        ({"cost": len}, "name of an attribute"),
        ({"payoff": "result"}, "no node has"),
        ({"payoff": ["c"]}, "a dict from nodes"),
    ],
)
def test_attributes_that_are_named_must_exist(settings, words):
    with pytest.raises((TypeError, pp.UnsupportedError), match=words):
        pp.from_networkx(networkx.DiGraph([("a", "b", {"weight": 1}), "bc"]), "a", **settings)


def alone(edges, **settings):
    """One player's value, from "a" to "z"."""
    graph = networkx.DiGraph(edges) if isinstance(edges, list) else edges
    return pp.solve(pp.from_networkx(graph, "a", **{"players": 1, "payoff": {"z": 0}} | settings)).value


@pytest.mark.parametrize("gap", [float("nan"), numpy.float32("nan"), pandas.NA, None, "NaN", ""])
def test_a_gap_is_an_absent_attribute(gap):
    graph = networkx.DiGraph(
        [("a", "z", dict.fromkeys(["keeps_turn", "probability", "reward", "cost", "weight"], gap))]
    )
    networkx.set_node_attributes(graph, gap, "payoff")
    assert pp.solve(pp.from_networkx(graph, "a")).value is Outcome.WIN
    with pytest.raises(pp.UnsupportedError, match="has no such attribute"):
        alone(graph, cost="weight")


def test_a_frame_of_edges_may_have_gaps():
    rows = [{"source": "a", "target": "b", "keeps_turn": True}, {"source": "b", "target": "c", "reward": 2}]
    for frame in (pandas.DataFrame(rows), pandas.DataFrame(rows).convert_dtypes()):
        graph = networkx.from_pandas_edgelist(frame, edge_attr=True, create_using=networkx.DiGraph)
        assert pp.solve(pp.from_networkx(graph, "a", payoff={"c": 5})).value == -3


@pytest.mark.parametrize(
    ("attributes", "settings", "value"),
    [
        ({"cost": 2}, {"reward": "cost"}, 2),
        ({"reward": 2}, {"cost": "reward"}, -2),
        ({"reward": 2, "cost": 5}, {"reward": "cost", "cost": "reward"}, 3),
        ({"probability": 0.5}, {"reward": "probability"}, 0.5),
        ({"reward": 0.3, "cost": 0.1}, {}, 0.2),
        ({"reward": "1/3"}, {}, Fraction(1, 3)),
        ({"reward": numpy.float32(0.5), "cost": numpy.uint8(2)}, {}, -1.5),
        ({"weight": 2, "cost": 3}, {"cost": False}, 0),
        ({"costs": 2, "label": "x", 7: 7}, {"cost": "costs"}, -2),
    ],
)
def test_an_attribute_is_used_as_it_is_named(attributes, settings, value):
    assert alone([("a", "z", attributes)], **settings) == value


@pytest.mark.parametrize(
    ("attributes", "settings", "words"),
    [
        ({"weight": 1}, {}, "cost='weight'"),
        ({"weight": 2}, {"players": 2}, "cost='weight'"),
        ({"prob": 1}, {}, "Did you mean 'probability'"),
        ({"Cost": 1}, {}, "Did you mean 'cost'"),
        ({"keep_turn": True}, {"players": 2}, "Did you mean 'keeps_turn'"),
        ({"keeps_turn": 2}, {}, "not true or false"),
        ({"reward": "true"}, {}, "not a number"),
        ({"toll": 1}, {"reward": "toll", "cost": "toll"}, "both the reward and the cost"),
        ({"reward": 2}, {"payoff": None}, "no node has a payoff"),
        ({"probability": 1}, {"payoff": None}, "'z', which has no move and no payoff"),
    ],
)
def test_nothing_that_matters_is_ignored(attributes, settings, words):
    with pytest.raises(pp.UnsupportedError, match=words):
        alone([("a", "b", {"label": 1}), ("b", "z", attributes)], **settings)


def test_a_misspelt_payoff_is_refused():
    graph = networkx.DiGraph(["az"])
    graph.nodes["z"]["Payoff"] = "win"
    with pytest.raises(pp.UnsupportedError, match="payoff='Payoff'"):
        pp.from_networkx(graph, "a")


def test_an_adjacency_matrix_is_a_game_of_outcomes():
    graph = networkx.from_numpy_array(numpy.array([[0, 1], [0, 0]]), create_using=networkx.DiGraph)
    assert pp.solve(pp.from_networkx(graph, 0)).value is Outcome.WIN


def chance_of_the_first(probabilities):
    edges = [("a", at, {"probability": probability}) for at, probability in enumerate(probabilities)]
    return alone(edges, payoff={at: int(at == 0) for at in range(len(edges))})


@pytest.mark.parametrize(
    ("probabilities", "first"),
    [
        ([0.333333] * 3, 1 / 3),
        (["0.333333", "0.666667"], 1 / 3),
        ([0.333333, 0.666666, 0], 1 / 3),
        ([0.167, 0.167, 0.167, 0.5], 1 / 6),
        ([0.027778, 0.027778, 0.944444], 0.027778),
        ([0.027778] * 36, 1 / 36),
        ([0.333, 0.667], 0.333),
        ([0.500001, 0.499999], 0.500001),
        ([1e-20, 1.0], 1e-20),
        ([0.1] * 10, 0.1),
        (["1/7", Fraction(6, 7)], 1 / 7),
        (numpy.float32([0.25, 0.35, 0.4]), 0.25 / sum(map(float, numpy.float32([0.25, 0.35, 0.4])))),
    ],
)
def test_probabilities_are_read_as_they_were_meant(probabilities, first):
    assert chance_of_the_first(probabilities) == pytest.approx(first, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    "probabilities",
    [[0.6, 0.6], [0.5], [1, 1], [0.33] * 3, [0.499, 0.5], [0.314159, 0.68584], [-0.5, 1.5], ["inf"], ["1/3"] * 2],
)
def test_probabilities_must_add_up(probabilities):
    with pytest.raises(pp.UnsupportedError, match="edges from 'a'"):
        chance_of_the_first(probabilities)


def test_a_default_of_graphml_holds_for_every_edge():
    graph = networkx.DiGraph(["ab", ("b", "z", {"cost": 3})], edge_default={"cost": 1})
    assert alone(networkx.parse_graphml("".join(networkx.generate_graphml(graph)))) == -4
    with pytest.raises(pp.UnsupportedError, match="has a weight"):
        alone(networkx.DiGraph(["az"], edge_default={"weight": 2}))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("digraph { edge [cost=1]; a -> b -> z; z [payoff=0] }", -2),
        ("digraph { a -> b; edge [cost=1]; b -> z; z [payoff=0] }", -1),
        ("digraph { edge [cost=1]; a -> b; edge [cost=5]; b -> c; edge [color=red]; c -> z; z [payoff=0] }", -11),
        ('digraph { edge [cost=1]; a -> b [cost=""]; b -> z [cost=4]; z [payoff=0] }', -4),
        ("digraph { a -> b; node [payoff=7]; a; b -> z }", 7),
        ("digraph { edge [reward=10]; { edge [cost=1]; a -> b } b -> z; z [payoff=0] }", 19),
        ("digraph { subgraph s { edge [cost=1] } a -> b; subgraph s { b -> z } z [payoff=0] }", -1),
        ('digraph { a:n -> {b "c"} -> z; edge [reward=2]; "c":e -> z; z [payoff=0] }', 2),
        ("strict digraph { edge [cost=1]; a -> z; edge [cost=5]; a -> z [reward=3]; z [payoff=0] }", 2),
        ("graph { z [payoff=0]; edge [cost=3]; z -- a }", -3),
    ],
)
def test_a_default_of_dot_holds_for_what_follows_it(text, value):
    assert alone(pydot.graph_from_dot_data(text)[0], payoff=None) == value


@pytest.mark.parametrize("default", ["edge [cost=1]", "node [payoff=1]"])
def test_a_default_whose_place_was_lost_is_refused(default):
    graph = networkx.nx_pydot.read_dot(io.StringIO(f"digraph {{ a -> b; {default}; b -> z; z [payoff=0] }}"))
    with pytest.raises(pp.UnsupportedError, match="Pass pydot"):
        alone(graph, payoff=None)
