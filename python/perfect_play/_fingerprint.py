"""Digests of a game's rules and of its input, by which a saved table is matched to its game.

Comments, docstrings and the place of a class in its file do not count. A saved table holds these digests, so what they
are made of can never change.
"""

import copyreg
import dis
import hashlib
import inspect
import sys
from types import CodeType
from typing import Any

from ._errors import UnsupportedError
from ._game import Adapter
from ._reach import ATOMS, Parts, Reach


def fingerprint(reach: Reach) -> str:
    if isinstance(reach.game, Adapter):
        return f"input {digest(reach.game.contents(), reach)}"
    if reach.identity is not None:
        return f"identity {digest(reach.identity, reach)}"
    return f"{rules_fingerprint(reach)}, input {digest(reach.game, reach)}"


def rules_fingerprint(reach: Reach) -> str:
    """It is of bytecode, since a file of source may have been edited after it was run."""
    return f"Python {sys.version_info.major}.{sys.version_info.minor}, rules {digest(type(reach.game), reach)}"


def digest(root: object, reach: Reach, within: tuple[int, ...] = ()) -> str:
    """The walk has its own stack, since input may be a deep graph. `within` are the ids of the sets around the root."""
    total, work = hashlib.sha256(), [root]
    # The objects are kept, so that no two have one id.
    seen: dict[int, tuple[int, object]] = {}
    while work:
        value: Any = work.pop()
        if type(value) in ATOMS:
            text = hex(value) if type(value) is int else ascii(value)
        elif id(value) in seen:
            text = f"again {seen[id(value)][0]}"
        else:
            # Whether equal tuples are one object differs from run to run.
            if not isinstance(value, tuple | frozenset):
                seen[id(value)] = len(seen), value
            kind, items, names = reach.parts(value) or parts_by_its_code(value)
            if kind == "set" and id(value) in within:
                kind, items = f"outer set {within.index(id(value))}", []
            elif kind == "set":
                items = sorted(digest(item, reach, (*within, id(value))) for item in items)
            text = f"{kind} of {names or len(items)}"
            work += items
        total.update(f"{text}\n".encode(errors="replace"))
    return total.hexdigest()[:24]


def parts_by_its_code(value: Any) -> Parts:
    if isinstance(value, CodeType):
        return Parts("code", [value.co_argcount, *((step.opname, step.argval) for step in dis.get_instructions(value))])
    if hasattr(value, "__wrapped__"):
        return Parts("decorated", [value.__wrapped__])
    if inspect.isdatadescriptor(value) or inspect.ismethoddescriptor(value):
        return Parts("descriptor", [])
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception as error:
        raise UnsupportedError(
            f"the game holds a {type(value).__name__}, which cannot be looked into, so a file cannot be matched to it. "
            "Give the game an `identity` method"
        ) from error
    if isinstance(reduced, str):
        return Parts(reduced, [])
    return Parts("reduced", [type(value), *reduced[1:3], *(tuple(items or ()) for items in reduced[3:5])])
