"""Keeping a game as it was when it was solved, since its solution may call the rules again much later."""

import copy
import sys
from contextlib import suppress
from types import MethodType
from typing import Any, TypeVar

from ._code import class_data

T = TypeVar("T")

# A game may hold a whole graph, so only this many items of its lists, sets, dictionaries and arrays are copied.
MAX_ITEMS = 100_000


def frozen(game: T) -> T:
    """A copy of the game and its containers. Other objects are shared, since states may be compared with them."""
    copies, room = dict[int, Any](), MAX_ITEMS

    def copied(value: Any, depth: int) -> Any:
        nonlocal room
        if isinstance(value, MethodType) and value.__self__ is game:
            return MethodType(value.__func__, twin)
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

    with suppress(Exception):
        twin = copy.copy(game)
        if twin is not game:
            vars(twin).update({name: copied(value, 8) for name, value in (class_data(game) | vars(game)).items()})
            return twin
    return game
