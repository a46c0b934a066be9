"""What a state holds, to see whether the rules change it where its hash does not show that."""

import enum
import io
import pickle
import sys
from types import FunctionType, ModuleType

from ._game import Game

ATOMS = (int, str, bytes, float, bool, type(None))
# A state may refer to a whole graph, so only this many parts are looked into, and none of more bytes than this.
MAX_PARTS = 1000
MAX_BYTES = 8192


def snapshot(state: object) -> bytes | None:
    """`None` for a state that cannot change, or that cannot be looked into."""
    if is_immutable(state):
        return None
    contents = io.BytesIO()
    try:
        Recorder(contents).dump(state)
    except Exception:
        return None
    return contents.getvalue()


def is_immutable(state: object, depth: int = 4) -> bool:
    if isinstance(state, tuple | frozenset):
        return depth > 0 and all(type(part) in ATOMS or is_immutable(part, depth - 1) for part in state)
    return type(state) in ATOMS or isinstance(state, enum.Enum)


class Recorder(pickle.Pickler):
    """Pickling reaches into any object, with slots or native arrays too. The result is compared, and never loaded."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        # Without the memo, the bytes do not depend on which equal parts are the same object.
        self.fast = True
        self.parts = 0

    def persistent_id(self, part: object) -> int | None:
        self.parts += 1
        if type(part) in ATOMS:
            return None
        is_shared = isinstance(part, type | FunctionType | ModuleType | Game)
        return 0 if is_shared or self.parts > MAX_PARTS or sys.getsizeof(part) > MAX_BYTES else None
