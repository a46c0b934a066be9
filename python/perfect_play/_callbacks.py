"""A game's methods as C functions, for `python/src/compiled.rs` to call.

Each takes the words of a state, those of a move, room for words to write, and four numbers. It returns -1 after an
exception, and otherwise:

| Function | Returns | Writes |
|---|---|---|
| `payoff`, `odds` | a tag | the first number |
| `moves` | how many there are, less rolls that cannot happen | as many as fit the words that the first number counts |
| `play` | the reward's tag, plus 8 if the turn is kept | the next state, and the reward as the first number |
| `canonical`, `other_to_move` | 0 | the state |
| `independent_parts` | how many there are | as for `moves` |
| `bounds` | 0 | a tag and a number for each bound |
| `is_chance`, `is_first` | 0 or 1 | |

A tag is 0 for `None`; 1, 2 or 3 for a loss, a draw or a win; 4 for an integer; and 5 for a float.
"""

import itertools
import os
import re
from collections.abc import Callable, Hashable, Iterator
from types import FunctionType
from typing import Any

import numba
from numba import extending, types
from numba.core.errors import TypingError

from ._constants import OPTIONS, Constants
from ._errors import CompileError
from ._game import Game, Outcome, overrides

WORDS = types.CPointer(types.int64)
SIGNATURE = types.int64(WORDS, WORDS, WORDS, WORDS)
FAILED, INT, FLOAT, KEEPS_TURN = -1, 4, 5, 8
SIGN = -(2**63)
# For words in numba's messages.
CURES = {
    "imprecise type": "An empty list has no type, so return the same list or comprehension on every path",
    "yield in a closure": "Write a loop or a list comprehension in the place of the generator expression",
    "'super'": "Name the class in the place of `super()`, as in `Base.moves(self, state)`",
    "No definition for lowering": "The game's attributes are constants, and cannot be set",
    "missing a required argument": "Keyword-only parameters are not supported",
    "'_replace'": "Call the named tuple's class with all its fields",
}


def compile_rules(game: Game[Any, Any], start: object, a_move: object, first: Hashable) -> tuple[dict[str, Any], bool]:
    """The functions by name, and whether the payoff can be an outcome. `first` is the side that moves at the start."""
    constants, returned = Constants(), set[Any]()
    rules, owner, is_turned = constants.of(game), game.payoffs_for, game.payoffs_for is not None
    state_type, move_type = numba.typeof(start), numba.typeof(a_move)
    load_state, load_move, width = loader(state_type), loader(move_type), len(form_of(move_type, flat=True))
    store_state, store_move = storer(state_type, "a state", start), storer(move_type, "a move", a_move)
    state_width = len(form_of(state_type, flat=True))
    tagged, has_odds = tagger(returned), overrides(game, "odds")

    def payoff(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            own = load_state(state)
            tag = tagged(numbers, 0, rules.payoff(own))
            if is_turned:  # noqa: SIM102
                if rules.side_to_move(own) != owner:
                    return negated(tag, numbers)
            return tag
        except Exception:
            return FAILED

    def moves(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            count, room, own = 0, numbers[0], load_state(state)
            for each in rules.moves(own):
                if has_odds:  # noqa: SIM102
                    if rules.is_chance(own) and rules.odds(own, each) == 0:
                        continue
                if (count + 1) * width <= room:
                    store_move(out, count * width, each)
                count += 1
            return count
        except Exception:
            return FAILED

    def play(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            own = load_state(state)
            child, reward, keeps_turn, _ = as_step(rules.play(own, load_move(move)))
            store_state(out, 0, child)
            tag = tagged(numbers, 0, reward)
            if is_turned:
                keeps_turn = rules.side_to_move(child) == rules.side_to_move(own)
                if rules.side_to_move(own) != owner:
                    tag = negated(tag, numbers)
            return tag + KEEPS_TURN * keeps_turn
        except Exception:
            return FAILED

    def canonical(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            store_state(out, 0, rules.canonical(load_state(state)))
            return 0
        except Exception:
            return FAILED

    def other_to_move(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            store_state(out, 0, rules.other_to_move(load_state(state)))
            return 0
        except Exception:
            return FAILED

    def independent_parts(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            count = 0
            for part in rules.independent_parts(load_state(state)):
                if (count + 1) * state_width <= numbers[0]:
                    store_state(out, count * state_width, part)
                count += 1
            return count
        except Exception:
            return FAILED

    def is_chance(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            return 1 if rules.is_chance(load_state(state)) else 0
        except Exception:
            return FAILED

    def odds(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            return tagged(numbers, 0, rules.odds(load_state(state), load_move(move)))
        except Exception:
            return FAILED

    def bounds(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            at_least, at_most = rules.bounds(load_state(state))
            numbers[0], numbers[2] = tagged(numbers, 1, at_least), tagged(numbers, 3, at_most)
            return 0
        except Exception:
            return FAILED

    def is_first(state: Any, move: Any, out: Any, numbers: Any) -> Any:
        try:
            return 1 if rules.side_to_move(load_state(state)) == first else 0
        except Exception:
            return FAILED

    optional = [canonical, other_to_move, independent_parts, is_chance, odds, *[bounds] * (not is_turned)]
    needed = [payoff, moves, play, *(each for each in optional if overrides(game, each.__name__))]
    functions = {}
    for function in needed + [is_first] * (first is not None):
        try:
            functions[function.__name__] = numba.cfunc(SIGNATURE, **OPTIONS)(function)
        except Exception as error:
            method = getattr(game, "side_to_move" if function is is_first else function.__name__)
            raise CompileError(complaint(error, getattr(method, "__func__", method), list(constants.copies))) from error
    return functions, Outcome in returned


def complaint(error: Exception, method: Any, functions: list[FunctionType]) -> str:
    """Names the user's line that numba's message names, which is the first of the method if there is none."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    code = getattr(method, "__code__", compile_rules.__code__)
    place = code, code.co_firstlineno
    for file, line in reversed(re.findall(r'File "(.*?)", line (\d+)|$', text)[:-1]):
        for function in functions:
            own = function.__code__
            last = max(number or 0 for each in codes_in(own) for *_, number in each.co_lines())
            if os.path.basename(own.co_filename) == os.path.basename(file) and own.co_firstlineno <= int(line) <= last:
                place = own, int(line)
    noise = (
        "Failed in",
        "- Resolution failure",
        "With argument",
        "There are",
        "- Of which",
        "Overload in",
        "Rejected as",
    )
    # The message of a method's overload wraps that of its body.
    text = text.rpartition("Constants.method")[2].partition("raised a specific error:")[2] or text
    lines = (re.sub(r"^\w*Error: (Failed in.*)?", "", line.strip()) for line in text.splitlines())
    reasons = [line for line in lines if line.strip("-") and not line.startswith(noise)]
    reason = " ".join(reasons[: 1 + (reasons or [""])[0].endswith(":")])
    cure = next((f". {cure}" for sign, cure in CURES.items() if sign in reason), "")
    name, caller = place[0].co_name, "" if place[0] is code else f", which `{code.co_name}` calls"
    return f"numba cannot compile `{name}`{caller}, at line {place[1]} of {place[0].co_filename}: {reason}{cure}"


def codes_in(code: Any) -> Iterator[Any]:
    yield code
    for constant in code.co_consts:
        if hasattr(constant, "co_lines"):
            yield from codes_in(constant)


@numba.njit
def negated(tag: int, numbers: Any) -> int:
    numbers[0] = numbers[0] ^ SIGN if tag == FLOAT else -numbers[0]
    return 4 - tag if 0 < tag < INT else tag


def as_step(played: Any) -> Any:
    raise NotImplementedError


@extending.overload(as_step, strict=False)
def compiled_as_step(played: Any) -> Callable[[Any], Any]:
    is_step = isinstance(played, types.BaseTuple) and len(played) == 4 and played[3] == types.none
    return (lambda played: played) if is_step else lambda played: (played, 0, False, None)


def form_of(kind: Any, flat: bool = False) -> list[Any]:
    """The types of the words, nested as the tuples are unless it is `flat`."""
    if not isinstance(kind, types.BaseTuple):
        return [int if isinstance(kind, types.Integer) else bool if isinstance(kind, types.Boolean) else kind]
    parts = [form_of(each, flat) for each in kind.types]
    return [word for part in parts for word in part] if flat else [parts]


def loader(kind: Any) -> Any:
    @extending.intrinsic
    def load(_: object, words: Any) -> Any:
        def generate(context: Any, builder: Any, signature: object, arguments: Any) -> Any:
            places = itertools.count()

            def build(kind: Any) -> Any:
                if isinstance(kind, types.BaseTuple):
                    return context.make_tuple(builder, kind, [build(each) for each in kind.types])
                word = builder.load(builder.gep(arguments[0], [context.get_constant(types.intp, next(places))]))
                return context.cast(builder, word, types.int64, kind)

            return build(kind)

        return kind(WORDS), generate

    return load


def storer(wanted: Any, what: str, example: object) -> Any:
    @extending.intrinsic
    def store(_: object, words: Any, first: Any, value: Any) -> Any:
        if form_of(value) != form_of(wanted):
            raise TypingError(f"it gives {what} of the type {value}, and that must have the form of {example!r}")

        def generate(context: Any, builder: Any, signature: object, arguments: Any) -> Any:
            start, places = builder.gep(arguments[0], [arguments[1]]), itertools.count()

            def write(kind: Any, part: Any) -> None:
                if isinstance(kind, types.BaseTuple):
                    for place, each in enumerate(kind.types):
                        write(each, builder.extract_value(part, place))
                else:
                    word = builder.gep(start, [context.get_constant(types.intp, next(places))])
                    builder.store(context.cast(builder, part, kind, types.int64), word)

            write(value, arguments[2])
            return context.get_dummy_value()

        return types.none(WORDS, types.intp, value), generate

    return store


def tagger(returned: set[Any]) -> Any:
    """It notes in `returned` whether it is ever given an outcome."""

    @extending.intrinsic
    def tagged(_: object, numbers: Any, place: Any, value: Any) -> Any:
        kind = value.type if isinstance(value, types.Optional) else value
        is_outcome = isinstance(kind, types.EnumMember) and kind.instance_class is Outcome
        if not (is_outcome or isinstance(kind, types.Integer | types.Float | types.NoneType)):
            raise TypingError(f"it gives a value of the type {kind}, and that must be None, an Outcome or a number")
        returned.update([Outcome] * is_outcome)

        def generate(context: Any, builder: Any, signature: object, arguments: Any) -> Any:
            def constant(number: int) -> Any:
                return context.get_constant(types.int64, number)

            data, is_given = arguments[2], None
            if isinstance(value, types.Optional):
                optional = context.make_helper(builder, value, value=data)
                data, is_given = optional.data, builder.trunc(optional.valid, numba.core.cgutils.bool_t)
            if isinstance(kind, types.NoneType):
                return constant(0)
            if is_outcome:
                tag = builder.add(context.cast(builder, data, kind.dtype, types.int64), constant(2))
            else:
                is_float = isinstance(kind, types.Float)
                word = context.cast(builder, data, kind, types.float64 if is_float else types.int64)
                builder.store(builder.bitcast(word, constant(0).type), builder.gep(arguments[0], [arguments[1]]))
                tag = constant(FLOAT if is_float else INT)
            return tag if is_given is None else builder.select(is_given, tag, constant(0))

        return types.int64(WORDS, types.intp, value), generate

    return tagged
