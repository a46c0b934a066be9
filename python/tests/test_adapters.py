"""Games from networkx, OpenSpiel and Gymnasium."""

import io
import random

import gymnasium
import networkx
import numpy
import pyspiel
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
        (["ab", ("y", "z", {"cost": 1})], {}, None),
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


def test_a_file_may_give_defaults():
    dot = networkx.nx_pydot.read_dot(io.StringIO("digraph { edge [cost=1]; a -> b -> c; c [payoff=0] }"))
    graphml = networkx.DiGraph(["ab", ("b", "c", {"cost": 1})], edge_default={"cost": 1})
    for graph in (dot, networkx.parse_graphml("".join(networkx.generate_graphml(graphml)))):
        assert pp.solve(pp.from_networkx(graph, "a", players=1, payoff={"c": 0})).value == -2


def expectimax(state, known):
    """Player 0's return. The key is the whole history, so no two states can be confused."""
    history = tuple(state.history())
    if history not in known:
        if state.is_terminal():
            known[history] = state.returns()[0]
        elif state.is_chance_node():
            known[history] = sum(odds * expectimax(state.child(a), known) for a, odds in state.chance_outcomes())
        else:
            values = [expectimax(state.child(action), known) for action in state.legal_actions()]
            known[history] = (min if state.current_player() else max)(values)
    return known[history]


@pytest.mark.parametrize(
    "name",
    [
        "breakthrough(rows=4,columns=2)",
        "catch(rows=4,columns=3)",
        "cliff_walking(height=2,width=3,horizon=5)",
        "dots_and_boxes(num_rows=1,num_cols=2)",
        "dots_and_boxes(num_rows=1,num_cols=2,utility_margin=true)",
        "nim(pile_sizes=1;2;3)",
        "pig(winscore=3,diceoutcomes=2,horizon=7)",
    ],
)
def test_openspiel_agrees_with_a_search_of_the_whole_tree(name):
    game, known = pyspiel.load_game(name), {}
    has_horizon = "horizon" in name
    key = (lambda state: tuple(state.history())) if has_horizon else str
    solution, dice = pp.solve(pp.from_openspiel(game, key=key)), random.Random(1)
    for _ in range(30):
        state = game.new_initial_state()
        while not state.is_terminal():
            position = solution.at(state)
            value = position.value.value if isinstance(position.value, Outcome) else position.value
            wanted = expectimax(state, known) - state.returns()[0]
            assert value * (1 - 2 * position.state.player) == pytest.approx(wanted)
            state.apply_action(dice.choice(state.legal_actions()))


def test_openspiel_tic_tac_toe_has_the_published_counts():
    solution = pp.solve_all(pp.from_openspiel("tic_tac_toe"))
    assert solution.stats().values == {Outcome.LOSS: 1574, Outcome.DRAW: 1068, Outcome.WIN: 2836}
    assert solution.line()[-1].state.state.is_terminal()


@pytest.mark.parametrize(
    ("name", "reason"),
    [("kuhn_poker", "hidden information"), ("pig(players=3)", "3 players"), ("matrix_rps", "in turn")],
)
def test_openspiel_games_of_other_kinds_are_refused(name, reason):
    with pytest.raises(pp.UnsupportedError, match=reason):
        pp.from_openspiel(name)


def test_frozen_lake_is_crossed_14_times_in_17():
    lower, upper = pp.solve(pp.from_gymnasium(gymnasium.make("FrozenLake-v1"))).bounds
    assert lower - 1e-12 < 14 / 17 < upper + 1e-12
    firm = pp.solve(pp.from_gymnasium(gymnasium.make("FrozenLake-v1", is_slippery=False)))
    assert (firm.value, firm.distance) == (1, 6)


@pytest.mark.parametrize("discount", [0.9, 1])
@pytest.mark.parametrize("name", ["CliffWalking", "CliffWalkingSlippery", "Taxi"])
def test_gymnasium_agrees_with_value_iteration(name, discount):
    env = gymnasium.make(max(key for key in gymnasium.registry if key.startswith(f"{name}-v"))).unwrapped
    solution = pp.solve(pp.from_gymnasium(env, discount=discount))
    values = [0.0] * len(env.P)
    for _ in range(60 if name == "Taxi" else 1000):
        for state, actions in env.P.items():
            values[state] = max(
                sum(odds * (reward + (0 if over else discount * values[to])) for odds, to, reward, over in results)
                for results in actions.values()
            )
    assert solution.value == pytest.approx(numpy.dot(env.initial_state_distrib, values))


def test_an_environment_without_a_table_is_refused():
    with pytest.raises(pp.UnsupportedError, match="does not list its transitions"):
        pp.from_gymnasium(gymnasium.make("CartPole-v1"))
