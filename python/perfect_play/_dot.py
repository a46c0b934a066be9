"""A pydot graph as a networkx graph, with DOT's defaults applied as Graphviz applies them.

A default holds for what is created after it, in its own subgraph. networkx's reader keeps only the first, without its
place, and leaves out subgraphs.
"""

import re
from collections import ChainMap
from collections.abc import Mapping
from itertools import chain, product
from typing import Any

Defaults = dict[str, ChainMap[str, Any]]


def networkx_of(dot: Any) -> Any:
    import networkx

    simple, multiple = {
        "digraph": (networkx.DiGraph, networkx.MultiDiGraph),
        "graph": (networkx.Graph, networkx.MultiGraph),
    }[dot.get_type()]
    reader = Reader(simple() if dot.obj_dict["strict"] else multiple())
    reader.read(dot.obj_dict, {"node": ChainMap(), "edge": ChainMap(), "graph": ChainMap()})
    return reader.graph


def name_of(text: object) -> str:
    """A node's name, without its quotes and its port."""
    quoted = re.match(r'"((?:[^"\\]|\\.)*)"', str(text), re.DOTALL)
    return quoted[1].replace('\\"', '"') if quoted else str(text).split(":")[0]


class Reader:
    """It reads pydot's `obj_dict`, since nothing else there keeps the order of the statements."""

    def __init__(self, graph: Any) -> None:
        self.graph = graph
        # A subgraph that is opened again has the defaults and the nodes that it had.
        self.subgraphs: dict[object, tuple[Defaults, dict[str, None]]] = {}

    def read(self, block: Mapping[str, Any], defaults: Defaults) -> list[str]:
        """Adds the statements of a graph or a subgraph, and gives the nodes that they name."""
        named = []
        groups = chain.from_iterable(block[kind].values() for kind in ("nodes", "edges", "subgraphs"))
        for statement in sorted(chain.from_iterable(groups), key=lambda statement: statement["sequence"]):
            attributes = statement["attributes"]
            if statement["type"] == "edge":
                tails, heads = (self.nodes(end, defaults) for end in statement["points"])
                named += tails + heads
                for ends in product(tails, heads):
                    is_new = self.graph.is_multigraph() or not self.graph.has_edge(*ends)
                    self.graph.add_edges_from([(*ends, {**(defaults["edge"] if is_new else {}), **attributes})])
            elif statement["type"] != "node":
                named += self.nodes(statement, defaults)
            elif statement["name"].lower() in defaults:
                defaults[statement["name"].lower()].update(attributes)
            else:
                named += self.nodes(statement["name"], defaults)
                self.graph.nodes[named[-1]].update(attributes)
        return named

    def nodes(self, end: Any, defaults: Defaults) -> list[str]:
        """The nodes that a name or a subgraph stands for. Those that are new take the defaults."""
        if not isinstance(end, Mapping):
            if (name := name_of(end)) not in self.graph:
                self.graph.add_nodes_from([(name, dict(defaults["node"]))])
            return [name]
        key = id(defaults), name_of(end["name"]) if end["name"] else id(end)
        fresh = {kind: outer.new_child() for kind, outer in defaults.items()}
        inner, members = self.subgraphs.setdefault(key, (fresh, {}))
        members |= dict.fromkeys(self.read(end, inner))
        return list(members)
