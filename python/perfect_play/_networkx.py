"""A networkx graph as a game."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from typing import Any

from ._errors import UnreachableError, UnsupportedError, at_state
from ._game import Adapter, Adjacency, Game, Outcome, Value
from ._native import Step

WORDS: dict[str, object] = {str(outcome): outcome for outcome in Outcome}
WORDS |= {"true": True, "false": False, "": None}


def from_networkx(
    graph: Any,
    start: Hashable,
    *,
    players: int = 2,
    payoff: str | Mapping[Any, Value | str] | None = None,
    reward: str | None = None,
    cost: str | None = None,
) -> Game[Any, Any]:
    """A game whose states are the graph's nodes, and whose moves are its edges, both ways if it is undirected.

    A move is named by its target, or by `(target, key)` if the graph has parallel edges. Attributes may be text,
    as they are in a DOT file. An edge may also have `keeps_turn`, and a `probability` if all from its node do.

    Args:
        graph: Any networkx graph. It must not change while the game is in use.
        start: The node where play begins.
        players: 1 or 2.
        payoff: The attribute of the nodes that end the game, by default `"payoff"`, or a mapping from those nodes.
            A payoff is a number, an `Outcome`, or `"win"`, `"loss"` or `"draw"`, for the player to move there.
        reward: The attribute of an edge that its player earns, by default `"reward"`.
        cost: The attribute that its player pays, by default `"cost"`. If you name one, such as `"weight"` for a
            shortest path, every edge must have it.
    """
    if not hasattr(graph, "adjacency"):
        raise TypeError(f"a {type(graph).__name__} is no networkx graph")
    if players not in (1, 2):
        raise UnsupportedError(f"only games for one player or two can be solved, not for {players!r}")
    payoffs = payoffs_of(graph, payoff)
    for node in chain([start], payoffs):
        if node not in graph:
            hint = f", though it has the text {str(node)!r}" if str(node) in graph else ""
            raise UnsupportedError(f"the graph has no node {node!r}{hint}")
    defaults = defaults_of(graph, "edge")
    for setting, name, test in [("reward", reward, any), ("cost", cost, all)]:
        if not isinstance(name, str | None):
            raise TypeError(f"{setting} is {name!r}, and must be the name of an attribute")
        if name and name not in defaults and graph.edges and not test(name in data for *_, data in graph.edges.data()):
            edge = next(tuple(ends) for *ends, data in graph.edges.data() if name not in data)
            raise UnsupportedError(f"{setting} is {name!r}, but the edge {edge!r} has no such attribute")
    game = GraphGame(graph, start, payoffs, reward or "reward", cost or "cost")
    game.players = players
    game.scored = bool(reward or cost) or any(not isinstance(value, Outcome) for value in payoffs.values())
    return game


def defaults_of(graph: Any, kind: str) -> Mapping[str, object]:
    """What a DOT or a GraphML file says of every `"node"` or `"edge"`."""
    found = graph.graph.get(kind) or graph.graph.get(f"{kind}_default")
    return found if isinstance(found, Mapping) else {}


def payoffs_of(graph: Any, payoff: object) -> dict[Any, Value]:
    if isinstance(payoff, Mapping):
        given = payoff
    elif isinstance(payoff, str | None):
        name, defaults = payoff or "payoff", defaults_of(graph, "node")
        given = {node: data[name] for node, data in graph.nodes.data() if name in data}
        if name in defaults:
            given = dict.fromkeys(graph, defaults[name]) | given
        if payoff and not given:
            raise UnsupportedError(f"payoff is {payoff!r}, but no node has such an attribute")
    else:
        raise TypeError(f"payoff is {payoff!r}, and must be the name of an attribute, or a dict from nodes to payoffs")
    parsed = ((node, parse(value, "the payoff of the node", node)) for node, value in given.items())
    return {node: value for node, value in parsed if value is not None}


def parse(value: object, what: str, where: object) -> Any:
    """An attribute's value, which a file may have given as text."""
    if not isinstance(value, str):
        # NumPy's unsigned integers would wrap round when they are negated.
        return value.item() if hasattr(value, "item") else value
    text = value.strip('" ').lower()
    if text in WORDS:
        return WORDS[text]
    try:
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        problem = "and should be a number, or one of win, loss, draw, true and false"
        raise UnsupportedError(f"{what} {where!r} is {value!r}, {problem}") from None


class GraphGame(Adapter):
    def __init__(self, graph: Any, start: Hashable, payoffs: dict[Any, Value], reward: str, cost: str) -> None:
        self.first, self.payoffs, self.reward, self.cost = start, payoffs, reward, cost
        self.defaults = defaults_of(graph, "edge")
        # For each node, the attributes of each of its moves.
        self.edges: dict[Any, Mapping[Any, Mapping[str, Any]]] = dict(graph.adjacency())
        self.has_keys = graph.is_multigraph() and any(
            len(keys) > 1 for targets in self.edges.values() for keys in targets.values()
        )
        if graph.is_multigraph():
            self.edges = {
                node: {
                    (target, key) if self.has_keys else target: data
                    for target, keys in targets.items()
                    for key, data in keys.items()
                }
                for node, targets in self.edges.items()
            }
        attributes = [reward, cost, "keeps_turn", "probability"]
        if not self.has_keys and self.defaults.keys().isdisjoint(attributes):
            self.adjacency = Adjacency(self.edges, payoffs, attributes)

    def kind(self, unseen: list[Any] | None) -> tuple[bool, bool]:
        nodes = (node for node in (self.edges if unseen is None else unseen) if node not in self.payoffs)
        edges = [(node, move) for node in nodes for move, data in self.edges[node].items() if data or self.defaults]
        is_scored = self.scored or any(self.play(node, move).reward for node, move in edges)
        return is_scored, any(self.odds(node, move) is not None for node, move in edges)

    def start(self) -> Hashable:
        return self.first

    def payoff(self, node: Any, /) -> Value | None:
        return self.payoffs.get(node)

    def moves(self, node: Any, /) -> Iterable[Any]:
        return self.edges[node]

    def attribute(self, node: Any, move: Any, name: str) -> Any:
        return parse(self.edges[node][move].get(name, self.defaults.get(name)), f"the {name} of the edge", (node, move))

    def play(self, node: Any, move: Any, /) -> Step[Any]:
        reward, cost = self.attribute(node, move, self.reward), self.attribute(node, move, self.cost)
        keeps_turn = self.attribute(node, move, "keeps_turn")
        return Step(move[0] if self.has_keys else move, (reward or 0) - (cost or 0), keeps_turn)

    def is_chance(self, node: Any, /) -> bool:
        has_one = {self.attribute(node, move, "probability") is not None for move in self.edges[node]}
        if len(has_one) > 1:
            raise UnsupportedError(f"only some edges from the node {node!r} have a probability")
        return True in has_one

    def odds(self, node: Any, move: Any, /) -> Any:
        return self.attribute(node, move, "probability")

    def roots(self) -> Iterable[Any]:
        return self.edges

    def own_state(self, state: object) -> Hashable:
        if state not in self.edges:
            raise at_state(UnreachableError(f"the graph has no node {state!r}"), state)
        return state
