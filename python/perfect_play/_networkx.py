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
    payoff: str | Mapping[Any, Value] = "payoff",
    reward: str = "reward",
    cost: str = "cost",
) -> Game[Any, Any]:
    """A game whose states are the graph's nodes, and whose moves are its edges, both ways if it is undirected.

    A move is named by its target, or by `(target, key)` if the graph has parallel edges. Attributes may be text,
    as they are in a DOT file. An edge may also have `keeps_turn`, and a `probability` if all from its node do.

    Args:
        graph: Any networkx graph. It must not change while the game is in use.
        start: The node where play begins.
        players: 1 or 2.
        payoff: The attribute of the nodes that end the game, or a mapping from those nodes. A payoff is
            a number, an `Outcome`, or `"win"`, `"loss"` or `"draw"`, for the player to move there.
        reward: The attribute of an edge that its player earns.
        cost: The attribute that its player pays, such as `"weight"` for a shortest path.
    """
    if not hasattr(graph, "adjacency"):
        raise TypeError(f"a {type(graph).__name__} is no networkx graph")
    if players not in (1, 2):
        raise UnsupportedError(f"only games for one player or two can be solved, not for {players!r}")
    if isinstance(payoff, str):
        payoff = {node: data[payoff] for node, data in graph.nodes.data() if payoff in data}
    for node in chain([start], payoff):
        if node not in graph:
            raise UnsupportedError(f"the graph has no node {node!r}")
    payoffs = {node: parse(value, "the payoff of the node", node) for node, value in payoff.items()}
    return GraphGame(graph, start, players, payoffs, reward, cost)


def parse(value: object, what: str, where: object) -> Any:
    """An attribute's value, which a file may have given as text."""
    if not isinstance(value, str):
        return value
    text = value.strip('" ').lower()
    if text in WORDS:
        return WORDS[text]
    try:
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        problem = "and should be a number, or one of win, loss, draw, true and false"
        raise UnsupportedError(f"{what} {where!r} is {value!r}, {problem}") from None


class GraphGame(Adapter):
    def __init__(
        self, graph: Any, start: Hashable, players: int, payoffs: dict[Any, Value], reward: str, cost: str
    ) -> None:
        self.first, self.players, self.payoffs, self.reward, self.cost = start, players, payoffs, reward, cost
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
        if not self.has_keys:
            self.adjacency = Adjacency(self.edges, payoffs, [reward, cost, "keeps_turn", "probability"])

    def start(self) -> Hashable:
        return self.first

    def payoff(self, node: Any, /) -> Value | None:
        return self.payoffs.get(node)

    def moves(self, node: Any, /) -> Iterable[Any]:
        return self.edges[node]

    def attribute(self, node: Any, move: Any, name: str) -> Any:
        return parse(self.edges[node][move].get(name), f"the {name} of the edge", (node, move))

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
