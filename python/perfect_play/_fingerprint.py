"""Digests of a game's rules and of its input, by which a saved table is matched to its game.

Comments, docstrings and the place of a class in its file do not count. A saved table holds these digests, so what they
are made of can never change.
"""

import dis
import enum
import functools
import hashlib
import inspect
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ._code import attributes, closure_of, functions_in, globals_of, names_in
from ._errors import UnsupportedError
from ._game import Adapter, Game, overrides

ATOMS = frozenset([bool, float, complex, str, bytes, range, type(None), type(...)])
# A class has these besides what was written in it.
GENERATED = ("_abc_impl", "__annotate__", "__annotate_func__")


def fingerprint(game: Game[Any, Any]) -> str:
    if isinstance(game, Adapter):
        return f"input {digest(game.contents(), game)}"
    if overrides(game, "identity"):
        return f"identity {digest(str(game.identity()), game)}"
    return f"{rules_fingerprint(game)}, input {digest(data_of(game), game)}"


def rules_fingerprint(game: Game[Any, Any]) -> str:
    """It is of bytecode, since a file of source may have been edited after it was run."""
    return f"Python {sys.version_info.major}.{sys.version_info.minor}, rules {digest(type(game), game)}"


def data_of(game: object) -> list[tuple[str, object]]:
    state: Any = object.__getstate__(game)
    parts: Any = state if isinstance(state, tuple) else [state]
    cached = {
        name for name, member in inspect.getmembers_static(type(game)) if type(member) is functools.cached_property
    }
    return sorted((name, value) for part in parts for name, value in (part or {}).items() if name not in cached)


def digest(root: object, game: object) -> str:
    """The walk has its own stack, since input may be a deep graph."""
    total, work = hashlib.sha256(), [root]
    # The objects are kept, so that no two have one id.
    seen: dict[int, tuple[int, object]] = {id(game): (0, game)}
    while work:
        value: Any = work.pop()
        if type(value) is int or type(value) in ATOMS:
            text = hex(value) if type(value) is int else ascii(value)
        elif type(value) is tuple:
            text = f"tuple of {len(value)}"
            work += value
        elif type(value) in (set, frozenset):
            text = f"set of {sorted(digest(member, game) for member in value)}"
        elif id(value) in seen:
            text = f"again {seen[id(value)][0]}"
        else:
            seen[id(value)] = len(seen), value
            text, parts = parts_of(value, game)
            work.append(tuple(parts))
        total.update(f"{text}\n".encode())
    return total.hexdigest()[:24]


def parts_of(value: Any, game: object) -> tuple[str, Any]:
    """A name for the kind of an object, and all that it consists of."""
    if type(value) in (list, dict):
        return type(value).__name__, value.items() if type(value) is dict else value
    if isinstance(value, enum.Enum):
        return f"member {value.name}", [type(value), value.value]
    if isinstance(value, CodeType):
        return "code", [value.co_argcount, *((step.opname, step.argval) for step in dis.get_instructions(value))]
    if inspect.ismethod(value):
        return "method", [value.__self__, value.__func__]
    if isinstance(value, type | FunctionType | ModuleType):
        return (value.__name__, []) if is_foreign(value, game) else definition_of(value, game)
    if isinstance(value, staticmethod | classmethod | property | functools.cached_property) or hasattr(
        value, "__wrapped__"
    ):
        return "decorated", functions_in(value) or [value.__wrapped__]
    if inspect.isdatadescriptor(value) or inspect.ismethoddescriptor(value):
        return "descriptor", []
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        return f"array of {value.dtype} in {value.shape}", [
            value.tolist() if value.dtype == object else value.tobytes()
        ]
    try:
        reduced = value.__reduce_ex__(4)
    except Exception as error:
        raise UnsupportedError(
            f"the game holds a {type(value).__name__}, which cannot be looked into, so a file cannot be matched to it. "
            "Give the game an `identity` method"
        ) from error
    if isinstance(reduced, str):
        return reduced, []
    return "object", [type(value), *reduced[1:3], *(tuple(items or ()) for items in reduced[3:5])]


def definition_of(value: type | FunctionType | ModuleType, game: object) -> tuple[str, Any]:
    if isinstance(value, FunctionType):
        variables = globals_of(value) | closure_of(value)
        # A module of the user's own counts by the names that the function takes from it.
        names = names_in(value.__code__, "LOAD_ATTR", "LOAD_METHOD")
        modules = [each for each in variables.values() if isinstance(each, ModuleType) and not is_foreign(each, game)]
        taken = tuple(vars(module).get(name) for module in modules for name in names)
        return "function", [value.__code__, value.__defaults__, value.__kwdefaults__, variables, taken]
    if isinstance(value, ModuleType):
        return "module", []
    members = [
        (name, member)
        for name, member in sorted(attributes(value), key=lambda item: item[0])
        if name not in GENERATED and (not name.startswith("__") or is_written(member))
    ]
    return f"class {value.__name__}", [value.__bases__, *members]


def is_written(member: object) -> bool:
    """Whether it is a special method of the user's own, and not one that a dataclass or a named tuple has made."""
    return isinstance(member, FunctionType) and member.__code__.co_qualname == member.__qualname__


def is_foreign(value: type | FunctionType | ModuleType, game: object) -> bool:
    """Whether it is part of Python, or of an installed package other than the game's."""
    module = value if isinstance(value, ModuleType) else sys.modules.get(value.__module__)
    package, path = getattr(module, "__name__", "").partition(".")[0], str(getattr(module, "__file__", ""))
    if package == type(game).__module__.partition(".")[0] != __package__:
        return False
    return package in (*sys.stdlib_module_names, __package__) or "site-packages" in path or "dist-packages" in path
