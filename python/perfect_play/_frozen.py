"""Keeping a game as it was when it was solved, since its solution may call the rules again much later."""

import copy
import sys
from contextlib import suppress
from typing import Any, TypeVar

from ._code import attributes, classes_of, closure_of, functions_of, names_in

T = TypeVar("T")

# A game may hold a whole graph, so only this many items of its lists, sets, dictionaries and arrays are copied.
MAX_ITEMS = 100_000


def frozen(game: T) -> T:
    """A copy of the game and its containers. Other objects are shared, since states may be compared with them."""
    copies, room = dict[int, Any](), MAX_ITEMS

    def copied(value: Any, depth: int) -> Any:
        nonlocal room
        is_array = type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)
        if not (is_array or isinstance(value, list | set | dict | bytearray)) or depth == 0:
            return value
        if id(value) not in copies:
            size = value.size if is_array else len(value)
            if size > room:
                return value
            room, own = room - size, copies.setdefault(id(value), copy.copy(value))
            for key in range(size) if type(own) is list else own if isinstance(own, dict) else ():
                if (item := copied(own[key], depth - 1)) is not own[key]:
                    own[key] = item
        return copies[id(value)]

    members = {name: member for owner in classes_of(game)[::-1] for name, member in attributes(owner)}
    data = {name: member for name, member in members.items() if name[0] != "_" and not hasattr(member, "__get__")}
    with suppress(Exception):
        twin = copy.copy(game)
        if twin is not game:
            vars(twin).update({name: copied(value, 8) for name, value in (data | vars(game)).items()})
            return twin
    return game


class Variables:
    """The global and enclosing variables that a game's rules read, and do not assign to."""

    def __init__(self, game: object) -> None:
        functions = list(functions_of(game))
        assigned = {name for each in functions for name in names_in(each.__code__, "STORE_GLOBAL", "STORE_DEREF")}
        self.globals = [
            (each.__globals__, name, each.__globals__[name])
            for each in functions
            for name in names_in(each.__code__, "LOAD_GLOBAL")
            if name in each.__globals__ and name not in assigned
        ]
        self.enclosing = [
            (each, name, value)
            for each in functions
            for name, value in closure_of(each).items()
            if name not in assigned
        ]

    def values(self) -> list[Any]:
        return [value for *_, value in self.globals + self.enclosing]

    def changed(self) -> str | None:
        """The name of one that has been given another value."""
        for scope, name, value in self.globals:
            if scope.get(name) is not value:
                return name
        return next((name for each, name, value in self.enclosing if closure_of(each).get(name) is not value), None)
