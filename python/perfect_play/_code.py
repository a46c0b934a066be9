"""Looking into a game's code."""

import dis
import functools
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

from ._game import Game


def attributes(owner: object) -> Iterable[tuple[str, Any]]:
    found: dict[str, Any] = getattr(owner, "__dict__", {})
    return found.items()


def classes_of(game: object) -> list[type]:
    """The game's class, and those that it inherits from before `Game`."""
    return [kind for kind in type(game).__mro__ if kind not in Game.__mro__]


def class_data(game: object) -> dict[str, Any]:
    """What the game's classes hold besides methods."""
    members = {name: member for owner in classes_of(game)[::-1] for name, member in attributes(owner)}
    return {name: member for name, member in members.items() if name[0] != "_" and not hasattr(member, "__get__")}


@functools.lru_cache(maxsize=4096)
def imports_in(code: CodeType) -> tuple[tuple[str, Any, Any], ...]:
    """For each import, also in nested functions: the module, the names that are taken from it, and its level."""
    imports: list[tuple[str, Any, Any]] = []
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if isinstance(step.argval, CodeType):
            imports += imports_in(step.argval)
        elif step.opname == "IMPORT_NAME":
            imports.append((step.argval, steps[place - 1].argval, steps[place - 2].argval))
    return tuple(imports)


@functools.lru_cache(maxsize=4096)
def names_in(code: CodeType, *operations: str) -> tuple[str, ...]:
    """The names and strings that these instructions take, also in nested functions."""
    names: list[str] = []
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            names += names_in(step.argval, *operations)
        elif step.opname in operations and isinstance(step.argval, str):
            names.append(step.argval)
    return tuple(dict.fromkeys(names))


def globals_of(function: FunctionType) -> dict[str, Any]:
    scope = function.__globals__
    return {name: scope[name] for name in names_in(function.__code__, "LOAD_GLOBAL") if name in scope}


def closure_of(function: FunctionType) -> dict[str, Any]:
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        # A variable that has no value yet has an empty cell.
        with suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def functions_in(member: object) -> list[FunctionType]:
    """A function, also through decorators. Nothing for any other object."""
    if inspect.isfunction(member):
        return [member]
    inner = (getattr(member, name, None) for name in ("__wrapped__", "__func__", "fget", "func"))
    return [each for each in inner if inspect.isfunction(each)]


def functions_of(game: object) -> Iterator[FunctionType]:
    """The game's methods, and the functions that they name."""
    work, seen = [member for owner in [*classes_of(game), game] for _, member in attributes(owner)], set()
    while work:
        for function in functions_in(work.pop()):
            if function not in seen:
                seen.add(function)
                work += [*globals_of(function).values(), *closure_of(function).values()]
                yield function
