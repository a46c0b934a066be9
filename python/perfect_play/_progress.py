"""Reports on a running solve, and the bar that shows them."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

# The seconds before the bar appears, and between two drawings of it.
DELAY = 1.0
REDRAW = 0.2
WIDTH = 20


@dataclass(frozen=True, kw_only=True)
class Progress:
    """A report on a running solve."""

    stage: str
    """`"exploring"` while rules in Python are called, and otherwise `"solving"`."""
    done: int
    """The states handled in this stage."""
    total: int | None
    """The states that this stage must handle, where that is known."""
    elapsed: float
    """Seconds since the solve began."""
    memory: int
    """The bytes that the process holds."""

    def __str__(self) -> str:
        count = f"{self.done:,} states"
        if self.total:
            filled = min(WIDTH * self.done // self.total, WIDTH)
            count = f"[{'#' * filled:.<{WIDTH}}] {self.done:,} of {self.total:,}"
        return f"{self.stage} {count}, {self.elapsed:.0f} s, {self.memory / 1e6:,.0f} MB"


class Bar:
    """One line on standard error. Terminals and notebooks both redraw it after a carriage return."""

    def __init__(self) -> None:
        self.due = DELAY
        self.width = 0

    def __call__(self, progress: Progress) -> None:
        if progress.elapsed >= self.due:
            self.due = progress.elapsed + REDRAW
            self.draw(str(progress))

    def draw(self, text: str) -> None:
        print(f"\r{text:{self.width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self.width = len(text)


def is_notebook() -> bool:
    return "ipykernel" in sys.modules


def is_watched() -> bool:
    return is_notebook() or (sys.stderr is not None and sys.stderr.isatty())


class Reporter:
    """What the native code reports to."""

    def __init__(self, progress: bool | Callable[[Progress], object] | None) -> None:
        self.progress, self.bar, self.started = progress, Bar(), time.monotonic()

    def __call__(self, stage: str, done: int, total: int | None, memory: int) -> None:
        if is_watched() if self.progress is None else self.progress:
            observer, elapsed = self.progress if callable(self.progress) else self.bar, time.monotonic() - self.started
            observer(Progress(stage=stage, done=done, total=total, elapsed=elapsed, memory=memory))

    def clear(self) -> None:
        if self.bar.width:
            self.bar.draw("")
