"""Running the library's command line on a Python game."""

import codecs
import itertools
import os
import pathlib
import re
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from . import _native
from ._check import check
from ._compiled import random_play
from ._errors import FileError, Restart, UnsupportedError
from ._files import Checkpoint, format_of_proof, format_of_table
from ._game import Game
from ._progress import is_notebook
from ._settings import Limits, Question
from ._solver import Solver

# The states that are tried for their payoffs before a person's time is taken.
PROBED = 400


@dataclass
class Command:
    """It runs again from its beginning if the format of the game's payoffs has to be widened.

    It then gets the same lines of input, and does not print again what it has printed.
    """

    words: list[str]
    make: Callable[[dict[str, str]], Game[Any, Any]]
    """Makes the game from the text of its options."""
    is_compiled: bool
    about: str = "Solves a game exactly."
    options: list[tuple[str, str, bool]] = field(default_factory=list)
    output: Callable[[str], object] = lambda text: print(text, end="", flush=True)
    stop: _native.Stop | None = None
    """With this, the command leaves the process alone."""

    def __post_init__(self) -> None:
        self.is_echoed = is_notebook() or (sys.stdin is not None and sys.stdin.isatty())
        self.is_served = "explore" in self.words
        self.is_interactive = self.is_served or "play" in self.words
        self.is_threaded = self.is_compiled or self.is_served or self.value_of("threads") is not None
        self.formats: dict[tuple[tuple[str, str], ...], str] = {}
        self.latest: tuple[dict[str, str], Solver[Any, Any]] | None = None
        self.checkpoint = None if (folder := self.value_of("checkpoint")) is None else Checkpoint(folder)
        self.is_discounted = not re.fullmatch(r"1\.?0*", self.value_of("discount") or "1")
        self.typed: list[bytes] = []
        self.printed = 0
        self.must_restart = False

    def option(self, name: str) -> str:
        """A common option gives way to the game's own."""
        return f"--solver-{name}" if any(own == name for own, *_ in self.options) else f"--{name}"

    def value_of(self, name: str) -> str | None:
        option = self.option(name)
        values = [self.words[at + 1] for at, word in enumerate(self.words[:-1]) if word == option]
        values += [word.removeprefix(f"{option}=") for word in self.words if word.startswith(f"{option}=")]
        return values[-1] if values else None

    def run(self) -> tuple[int, str]:
        """The exit status, and the error or the help."""
        self.protect_sources()
        with tempfile.TemporaryDirectory() as folder:
            for name in ("positions", "proof"):
                self.keep_input(name, os.path.join(folder, ""))
            status, message = self.repeat()
            return status, message.replace(os.path.join(folder, ""), "")

    def protect_sources(self) -> None:
        sources = [self.words[0], *(getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values())]
        for path in filter(None, map(self.value_of, ("save", "output"))):
            if os.path.realpath(path) in (os.path.realpath(source) for source in sources if isinstance(source, str)):
                raise FileError(f"{path} is the program's own source, and would be lost. Name another file")

    def keep_input(self, name: str, folder: str) -> None:
        """A pipe can be read only once, so a file takes its place."""
        path, option = self.value_of(name), self.option(name)
        if path == "-" or (path and pathlib.Path(path).is_fifo()):
            kept = folder + ("stdin" if path == "-" else name)
            with open(0 if path == "-" else path, "rb", closefd=path != "-") as source, open(kept, "wb") as copy:
                shutil.copyfileobj(source, copy)
            self.words = [
                kept if (before, word) == (option, path) else f"{option}={kept}" if word == f"{option}={path}" else word
                for before, word in itertools.pairwise(["", *self.words])
            ]

    def repeat(self) -> tuple[int, str]:
        try:
            while True:
                self.arguments = [
                    self.words[0],
                    *[self.option("threads"), "1"] * (not self.is_compiled),
                    *self.words[1:],
                ]
                if self.checkpoint and self.checkpoint.format:
                    self.arguments += [self.option("checkpoint"), str(self.checkpoint.path(self.checkpoint.format))]
                self.replayed, self.repeated = self.typed.copy(), self.printed
                self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
                try:
                    ended = _native.run_command(self)
                except Restart:
                    continue
                if not self.must_restart:
                    return ended
                self.must_restart, self.stop = False, _native.Stop()
        finally:
            if self.latest:
                self.latest[1].native.end()

    def build(self, texts: dict[str, str], is_checking: bool) -> tuple[_native.Solver, Question]:
        if self.latest is None or self.latest[0] != texts:
            if self.latest:
                self.formats[tuple(self.latest[0].items())] = self.latest[1].native.format
                self.latest[1].native.end()
            self.latest = texts, self.solver_of(texts, is_checking)
            self.digest = None
        solver = self.latest[1]
        if self.digest is None and any(self.value_of(name) for name in ("save", "load", "checkpoint")):
            self.digest = solver.fingerprint()
            if self.checkpoint:
                self.checkpoint.claim(self.digest, self.is_discounted)
        if (path := self.value_of("load")) is not None:
            solver.native.adopt(format_of_table(path, str(self.digest)), True)
        if solver.native.format.startswith(("fractions", "decimals-", "rounded-")):
            raise UnsupportedError("commands print scores as decimals of up to 15 digits, so they take no `Fraction`")
        if self.checkpoint and self.checkpoint.format != solver.native.format:
            self.checkpoint.format = solver.native.format
            raise Restart
        question = replace(
            solver.question,
            start=solver.own(solver.game.start()),
            roots=[solver.own(root) for root in solver.game.roots()],
            fingerprint=self.digest,
            reads_names=solver.notation.can_read(),
            side_names=side_names(solver),
        )
        solver.native.begin(Limits(on_failure=self.fail if self.is_served else None))
        return solver.native, question

    def solver_of(self, texts: dict[str, str], is_checking: bool) -> Solver[Any, Any]:
        game = self.make(texts)
        if is_checking:
            check(game).assert_ok()
        solver = Solver(game, {"progress": False})
        proof = self.value_of("proof")
        known = self.formats.get(tuple(texts.items())), self.checkpoint and self.checkpoint.format
        if format := known[0] or known[1] or (proof and format_of_proof(proof)):
            solver.native.adopt(format, False)
        solver.declare()
        solver.native.declare(False, self.is_discounted)
        solver.declare_all()
        if self.is_interactive:
            solver.run(lambda: solver.native.check(solver.here(solver.question), PROBED, 1))
            solver.freeze()
        return solver

    def fail(self, error: BaseException) -> None:
        if isinstance(error, Restart) and self.stop:
            self.must_restart = True
            self.stop.set()
        else:
            traceback.print_exception(error)

    def write(self, data: bytes) -> None:
        if self.latest:
            self.latest[1].compare_with_python()
            self.latest[1].raise_from_spot_check()
            if not self.is_interactive and "sweep" not in self.words and self.value_of("load") is None:
                self.latest[1].require_kind()
        for line in (
            self.decoder.decode(data).splitlines(keepends=True) if self.repeated else [self.decoder.decode(data)]
        ):
            if self.repeated:
                self.repeated -= line.count("\n")
            else:
                self.printed += line.count("\n")
                self.output(line)

    def read_line(self) -> bytes:
        if not self.replayed:
            try:
                self.replayed.append(f"{input()}\n".encode(errors="replace"))
            except EOFError:
                return b""
            self.typed += self.replayed
        return self.replayed.pop(0)


def side_names(solver: Solver[Any, Any]) -> tuple[str, str] | None:
    if solver.first is None:
        return None
    names = (solver.game.side_to_move(state) for state in random_play(solver.rules)[0])
    return str(solver.first), str(next((name for name in names if name != solver.first), "the second player"))
