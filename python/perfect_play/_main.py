"""The common command line for a script, with the arguments of the game's class as its options."""

import ast
import inspect
import signal
import sys
import typing
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from . import _native
from ._commands import Command
from ._compiled import Compiled
from ._compiled import compiled as compile_game
from ._errors import Error, FileError, LimitError
from ._game import Game, require_game

NO_ANSWER, BAD_INPUT, LIMIT = 1, 2, 3
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def main(game: Game[Any, Any] | Callable[..., Game[Any, Any]], *, compiled: bool = False) -> NoReturn:
    """Carries out the command in `sys.argv`, as the program of a game in Rust does, and exits. `--help` lists all.

    Args:
        game: A game, its class, or a function that makes it. Each of their parameters becomes an option, whose type
            is that of the annotation or the default.
        compiled: Whether to pass the game through `compiled`.
    """
    if not callable(game):
        require_game(game)
    make: Any = (lambda: game) if isinstance(game, Game) else game
    parameters = {
        each.name.replace("_", "-"): each
        for each in inspect.signature(make).parameters.values()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
    hints = {}
    with suppress(NameError, TypeError):
        hints = typing.get_type_hints(make.__init__ if inspect.isclass(make) else make)

    def made(texts: dict[str, str]) -> Game[Any, Any]:
        values = {}
        for name, each in parameters.items():
            if name in texts:
                values[each.name] = value_of(name, texts[name], hints.get(each.name), each.default)
            elif each.default is each.empty:
                raise ValueError(f"--{name} is required")
        return compile_game(make(**values)) if compiled else make(**values)

    options = [
        (name, "Required" if each.default is each.empty else f"[default: {each.default}]", each.default is False)
        for name, each in parameters.items()
    ]
    described = game.game if isinstance(game, Compiled) else game
    about = inspect.cleandoc(described.__doc__ or "Solves a game exactly.").split("\n\n")[0]
    # The library's own handler stops a solve in order, and writes its checkpoint.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        command = Command(sys.argv, made, compiled or isinstance(game, Compiled), about, options)
        command.stop = _native.Stop() if command.is_served else None
        status, message = command.run()
    except (FileError, FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        status, message = BAD_INPUT, f"error: {error}"
    except Error as error:
        status, message = LIMIT if isinstance(error, LimitError) else NO_ANSWER, f"error: {error}"
    if message:
        print(message, file=sys.stderr if status else sys.stdout)
    sys.exit(status)


def value_of(name: str, text: str, hint: Any, default: Any) -> Any:
    """Reads an option as a Python literal. The items of a list need no brackets, and spaces may part them."""
    if hint is None and default not in (None, inspect.Parameter.empty):
        hint = type(default)
    kind = typing.get_origin(hint) or hint
    if kind is typing.Literal:
        choices = {str(choice): choice for choice in typing.get_args(hint)}
        if text not in choices:
            raise ValueError(f"invalid value {text!r} for --{name}: it must be one of {', '.join(choices)}")
        return choices[text]
    if kind is str:
        return text
    value: Any = TRUTHS.get(text.lower(), text) if kind is bool else text
    for literal in (text, ",".join(text.split())) if kind is not bool else ():
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(literal)
            break
    if kind in (list, tuple):
        value = kind(value if isinstance(value, list | tuple) else [value])
        item = next(
            iter(typing.get_args(hint) or map(type, default if isinstance(default, list | tuple) else ())), None
        )
        kind, items = item, value
    else:
        items = [value]
    wanted = {int: "a whole number", float: "a number", bool: "true or false"}
    if kind in wanted and not all(type(each) in ((int, float) if kind is float else (kind,)) for each in items):
        raise ValueError(
            f"invalid value {text!r} for --{name}: {'each item ' if items is value else 'it '}must be {wanted[kind]}"
        )
    return value
