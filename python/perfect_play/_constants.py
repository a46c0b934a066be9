"""Passing a game's methods through numba as they were written.

numba knows no objects, so the game becomes a type of its own, whose attributes are constants and whose methods are
overloads. The functions that the rules call are compiled with them, and lists become arrays or tuples.
"""

import builtins
import enum
import functools
import inspect
import itertools
import sys
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
import numpy
from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.core.typing.templates import AttributeTemplate

from ._code import closure_of, globals_of
from ._native import Step

OPTIONS = {"boundscheck": True}
# numba takes long to compile a longer tuple.
LONGEST_TUPLE = 64
NUMBERS = itertools.count()


class ObjectType(types.Dummy):
    """Each object gets a subclass of its own."""


lower_constant(ObjectType)(lambda context, *_: context.get_dummy_value())


class StandIn:
    """An object as numba sees it."""

    def __init__(self, kind: ObjectType) -> None:
        self._numba_type_ = kind


class Constants:
    def __init__(self) -> None:
        self.known: dict[int, tuple[object, Any]] = {}
        self.copies: dict[FunctionType, FunctionType] = {}

    def of(self, value: Any) -> Any:
        """What stands for the value in compiled code. What has no such form stays as it is, for numba to refuse."""
        if id(value) in self.known:
            return self.known[id(value)][1]
        if isinstance(value, functools._lru_cache_wrapper):
            return self.of(value.__wrapped__)
        if isinstance(value, FunctionType) and is_own(value):
            return self.function(value)[0]
        if isinstance(value, list) or type(value) is tuple:
            return self.sequence(value)
        if isinstance(value, numpy.ndarray):
            return self.keep(value, value.copy())
        if isinstance(value, type) and not issubclass(value, tuple | enum.Enum | BaseException) and is_own(value):
            return value if value is Step else self.stand_in(value)
        is_object = hasattr(value, "__dict__") or hasattr(value, "__slots__")
        if is_object and not isinstance(value, type | enum.Enum | ModuleType | tuple) and is_own(type(value)):
            return self.stand_in(value)
        return value

    def keep(self, value: object, constant: Any) -> Any:
        self.known[id(value)] = value, constant
        return constant

    def sequence(self, items: Any) -> Any:
        if isinstance(items, list) or len(items) > LONGEST_TUPLE:
            kinds = set(map(type, items))
            if kinds <= {int} or kinds <= {bool} or kinds <= {int, float} or len(items) > LONGEST_TUPLE:
                try:
                    if (array := numpy.array(items, dtype=None if items else int)).dtype.kind in "bif":
                        return self.keep(items, array)
                except ValueError:
                    # The rows differ in length.
                    pass
        return tuple(map(self.of, items))

    def function(self, function: FunctionType) -> tuple[Any, FunctionType]:
        """A dispatcher, and the copy of the function that it compiles, whose variables are constants."""
        if function not in self.copies:
            scope: dict[str, Any] = {"__name__": function.__module__, "__builtins__": vars(builtins)}
            cells = [CellType() for _ in function.__code__.co_freevars]
            copy = self.copies[function] = FunctionType(
                function.__code__, scope, None, function.__defaults__, tuple(cells)
            )
            self.keep(function, numba.njit(**OPTIONS)(copy))
            scope |= {name: self.of(value) for name, value in globals_of(function).items()}
            enclosing = closure_of(function)
            for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
                cell.cell_contents = self.of(enclosing.get(name))
        return self.known[id(function)][1], self.copies[function]

    def stand_in(self, value: object) -> StandIn:
        own: Any = type(type(value).__name__, (ObjectType,), {})
        extending.register_model(own)(extending.models.OpaqueModel)
        stand_in: StandIn = self.keep(value, StandIn(own(f"{type(value).__name__}#{next(NUMBERS)}")))
        methods = set()
        for name in dir(value):
            if not name.startswith("__") and is_method(value, name):
                methods.add(name)
                extending.overload_method(own, name, strict=False, jit_options=OPTIONS)(self.method(value, name))

        @functools.cache
        def attribute(name: str) -> Any:
            return self.of(getattr(value, name))

        @extending.infer_getattr
        class Attributes(AttributeTemplate):
            key = own

            def generic_resolve(self, _: object, name: str) -> Any:
                return None if name in methods else self.context.resolve_value_type(attribute(name))

        def lower(context: Any, builder: Any, kind: object, _: object, name: str) -> Any:
            constant = attribute(name)
            constant_type = context.typing_context.resolve_value_type(constant)
            lowered = context.get_constant_generic(builder, constant_type, constant)
            context.nrt.incref(builder, constant_type, lowered)
            return lowered

        extending.lower_getattr_generic(own)(lower)
        return stand_in

    def method(self, value: object, name: str) -> Any:
        function = getattr(value, name).__func__

        def overload(*_: object, **__: object) -> FunctionType:
            return self.function(function)[1]

        # numba binds the arguments of a call by the overload's signature.
        vars(overload)["__signature__"] = inspect.signature(function, follow_wrapped=False)
        return overload


def is_method(value: object, name: str) -> bool:
    """It runs no property, since the rules may never read that."""
    member = inspect.getattr_static(value, name, None)
    return isinstance(member, FunctionType | classmethod) and inspect.ismethod(getattr(value, name))


def is_own(definition: Any) -> bool:
    """Whether it is not one of those that numba knows by themselves."""
    return str(definition.__module__).partition(".")[0] not in (*sys.stdlib_module_names, "numba", "numpy")


@extending.overload(Step, strict=False)
def step(state: Any, reward: Any = 0, keeps_turn: Any = False) -> Any:
    """The `None` tells a step from a state."""
    return lambda state, reward=0, keeps_turn=False: (state, reward + 0, bool(keeps_turn), None)


@extending.overload_method(types.Integer, "bit_count", strict=False)
def bit_count(number: Any) -> Any:
    return lambda number: count_ones(abs(number))


@extending.overload_method(types.Integer, "bit_length", strict=False)
def bit_length(number: Any) -> Any:
    return lambda number: 64 - count_leading_zeros(abs(number))


@extending.intrinsic
def count_ones(_: object, number: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@extending.intrinsic
def count_leading_zeros(_: object, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: object, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), generate
