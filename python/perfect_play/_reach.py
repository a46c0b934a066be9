"""All that a game's rules can read, as it is at one moment: its attributes, its code, and what those refer to.

A saved table goes by this as it was before the solve, and a solution that calls the rules again checks that it has not
changed. The digests in saved tables are made of these parts, so they can never change.
"""

import enum
import functools
import inspect
import operator
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain
from types import FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from ._code import attributes, class_data, closure_of, functions_in, globals_of, imports_in, names_in
from ._game import Adapter, Game, overrides

ATOMS = frozenset([int, bool, float, complex, str, bytes, range, type(None), type(...)])
CONTAINERS = (list, tuple, set, frozenset, dict, deque, bytearray, MappingProxyType)
# A game may hold a whole graph, so only so many objects are recorded singly. Plain containers past those are recorded
# a layer at a time, which is far quicker, and is enough to see a change.
MAX_OBJECTS, MAX_ITEMS = 5000, 2_000_000
PLAIN = frozenset([dict, list, set])

# An object's id, and the name of its part unless it is a container.
Place = tuple[int, str | None]
LAYERS: Place = 0, None


class Parts(NamedTuple):
    kind: str
    items: list[Any]
    names: list[str] | None = None


def named(kind: str, parts: dict[str, Any]) -> Parts:
    names = sorted(parts)
    return Parts(kind, [parts[name] for name in names], names)


class Reach:
    def __init__(self, game: Game[Any, Any]) -> None:
        self.game, self.identity = game, str(game.identity()) if overrides(game, "identity") else None
        self.names: set[str] = set()
        """The attributes that any of the functions reads. A module of the user's own counts by those."""
        self.recorded: dict[int, tuple[object, str, Parts]] = {}
        """Each object, with the name by which it was reached."""
        self.ignored: set[Place] = set()
        self.layers: list[tuple[list[Any], list[Any]]] = []
        """Plain containers, and all their items."""
        self.is_whole = True
        while not isinstance(game, Adapter):
            names = len(self.names)
            self.record()
            if names == len(self.names) or not any(parts.kind == "module" for *_, parts in self.recorded.values()):
                break

    def record(self) -> None:
        work, room = deque[tuple[Any, str]]([(self.game, "self"), (type(self.game), "self")]), MAX_ITEMS
        self.recorded, self.layers = {}, []
        while work and len(self.recorded) < MAX_OBJECTS:
            value, label = work.popleft()
            if id(value) in self.recorded:
                continue
            if (size := size_of(value)) > room:
                self.is_whole = False
            elif parts := self.parts_now(value):
                self.recorded[id(value)], room = (value, label, parts), room - size
                if not ATOMS.issuperset(map(type, parts.items)):
                    labels = parts.names or [label] * len(parts.items)
                    work += (pair for pair in zip(parts.items, labels, strict=True) if type(pair[0]) not in ATOMS)
        self.is_whole &= not work
        items, seen = [value for value, _ in work], set(self.recorded)
        while fresh := {id(item): item for item in items if type(item) in PLAIN and id(item) not in seen}:
            if (room := room - len(fresh) - sum(map(len, layer := list(fresh.values())))) < 0:
                break
            seen.update(fresh)
            self.layers.append((layer, items := items_of(layer)))

    def parts(self, value: object) -> Parts | None:
        return self.recorded[id(value)][2] if id(value) in self.recorded else self.parts_now(value)

    def changes(self) -> Iterator[tuple[Place, str]]:
        """Each place that has changed and is not `ignored`, with its name."""
        for key, (value, label, old) in self.recorded.items():
            if type(value) is tuple or (key, None) in self.ignored:
                continue
            new = self.parts_now(value) or Parts("", [])
            if old.names == new.names and are_same(old.items, new.items):
                continue
            if old.names is None or new.names is None:
                yield (key, None), f"`{label}`"
                continue
            before, after = (dict(zip(each.names or (), each.items, strict=True)) for each in (old, new))
            for name in sorted(before | after):
                is_same = name in before and name in after and are_same([before[name]], [after[name]])
                if not is_same and (key, name) not in self.ignored:
                    yield (key, name), f"`{name}`"
        if (LAYERS not in self.ignored) and not all(are_same(old, items_of(layer)) for layer, old in self.layers):
            yield LAYERS, "a large container"

    def parts_now(self, value: Any) -> Parts | None:
        """It runs none of the object's code. `None` if that would be needed to look into it."""
        kind = type(value)
        if isinstance(value, enum.Enum):
            return Parts(f"member {value.name}", [kind, value._value_])
        if isinstance(value, dict | MappingProxyType):
            return Parts("dict", [*self.class_of(value), *value.keys(), *value.values()])
        if isinstance(value, CONTAINERS):
            is_set = isinstance(value, set | frozenset)
            return Parts("set" if is_set else "sequence", [*self.class_of(value), *value])
        if inspect.ismethod(value):
            return Parts("method", [value.__self__, value.__func__])
        if isinstance(value, type | FunctionType | ModuleType):
            return Parts(value.__name__, []) if self.is_foreign(value) else self.definition(value)
        if isinstance(value, staticmethod | classmethod | functools.cached_property | functools._lru_cache_wrapper):
            return Parts("decorated", functions_in(value))
        if isinstance(value, property):
            return Parts("decorated", [value.fget])
        if is_array(value):
            items = value.ravel().tolist() if value.dtype == object else [value.tobytes()]
            return Parts(f"array of {value.dtype} in {value.shape}", items)
        if value is self.game:
            return named("game", class_data(value) | data_of(value))
        if kind is SimpleNamespace:
            return named("namespace", vars(value))
        if all(
            getattr(kind, name) is getattr(object, name) for name in ("__reduce_ex__", "__reduce__", "__getstate__")
        ):
            # This fails for an object with native contents.
            with suppress(TypeError):
                return named("object", data_of(value) | {"__class__": value.__reduce_ex__(4)[1][0]})
        return None

    def class_of(self, container: object) -> list[Any]:
        """What a container has besides its items."""
        if type(container) in (list, tuple, set, frozenset, dict):
            return []
        return [type(container), getattr(container, "default_factory", None), *data_of(container).values()]

    def definition(self, value: type | FunctionType | ModuleType) -> Parts:
        if isinstance(value, ModuleType):
            return named("module", {name: vars(value)[name] for name in self.names & vars(value).keys()})
        if isinstance(value, type):
            members = {name: member for name, member in attributes(value) if is_written(name, member)}
            return named(f"class {value.__name__}", members | {"__bases__": value.__bases__})
        code = value.__code__
        strings = names_in(code, "LOAD_CONST")
        self.names.update(names_in(code, "LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"), strings)
        parts = globals_of(value) | closure_of(value) | self.imports(value)
        if "globals" in names_in(code, "LOAD_GLOBAL"):
            parts |= {name: value.__globals__[name] for name in strings if name in value.__globals__}
        parts |= {f".{name}": member for name, member in attributes(value) if name == "__wrapped__" or name[0] != "_"}
        own = {"__code__": code, "__defaults__": value.__defaults__, "__kwdefaults__": value.__kwdefaults__}
        return named("function", parts | own)

    def imports(self, function: FunctionType) -> dict[str, ModuleType]:
        """The user's own modules that it imports as it runs."""
        modules = {}
        for name, taken, level in imports_in(function.__code__):
            # The rules will meet the same error, if they come to that line.
            with suppress(Exception):
                package = name.partition(".")[0]
                if level or not self.is_installed(package, getattr(find_spec(package), "origin", "")):
                    modules[f"import {name}"] = __import__(name, function.__globals__, None, taken, level)
        return modules

    def is_foreign(self, value: type | FunctionType | ModuleType) -> bool:
        module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
        return self.is_installed(getattr(module, "__name__", "").partition(".")[0], getattr(module, "__file__", ""))

    def is_installed(self, package: str, path: object) -> bool:
        """Whether it is part of Python, or of an installed package other than the game's."""
        if package == type(self.game).__module__.partition(".")[0] != __package__:
            return False
        is_known = package in sys.stdlib_module_names or package == __package__
        return is_known or "site-packages" in str(path) or "dist-packages" in str(path)


def is_array(value: object) -> bool:
    return type(value).__module__ == "numpy" and hasattr(value, "tobytes")


def size_of(value: Any) -> int:
    return len(value) if isinstance(value, CONTAINERS) else value.size if is_array(value) else 0


def items_of(containers: list[Any]) -> list[Any]:
    values = (container.values() for container in containers if type(container) is dict)
    return [*map(len, containers), *chain.from_iterable(containers), *chain.from_iterable(values)]


def are_same(old: list[Any] | tuple[Any, ...], new: list[Any] | tuple[Any, ...]) -> bool:
    def is_same(a: Any, b: Any) -> bool:
        return a is b or (type(a) is type(b) and (are_same(a, b) if type(a) is tuple else type(a) in ATOMS and a == b))

    return len(old) == len(new) and (all(map(operator.is_, old, new)) or all(map(is_same, old, new)))


def data_of(value: object) -> dict[str, Any]:
    """Its attributes, apart from those that it caches."""
    state: Any = object.__getstate__(value)
    parts: Iterable[Any] = state if isinstance(state, tuple) else [state]
    kind: type = type(value)
    cached = cached_in(kind)
    return {name: item for part in parts for name, item in (part or {}).items() if name not in cached}


@functools.lru_cache(maxsize=64)
def cached_in(kind: type) -> set[str]:
    members = (member for owner in kind.__mro__[:-1] for member in attributes(owner))
    return {"__networkx_cache__", *(name for name, member in members if type(member) is functools.cached_property)}


def is_written(name: str, member: object) -> bool:
    """Whether it is the user's own, and not what Python, a dataclass, an enum or a named tuple has added to a class."""
    if not (name[0] == name[-1] == "_" or name == "_abc_impl"):
        return True
    if not isinstance(member, FunctionType) or name.startswith("__annotate"):
        return False
    return member.__code__.co_qualname == member.__qualname__
