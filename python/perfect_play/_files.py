"""What files say of the game that they belong to, and writing one safely."""

import json
import os
import pathlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ._errors import FileError
from ._native import saved_identity
from ._settings import Path

FORMAT = r"[a-z]+-?\d*-(?:chance|certain)-\d+"
MAX_CLAIM_BYTES = 16_000_000


def format_of_table(path: Path, fingerprint: str) -> str:
    """Refuses a table of another game. The library does so too, but cannot tell what differs."""
    identity = saved_identity(path)
    if not (found := re.search(rf": ({FORMAT}), (.*)", identity)):
        raise FileError(f"{path} belongs to another game: it is of {identity!r}, and was not saved from Python")
    require_same(found[2], fingerprint, f"{path} belongs to another game: it is of {identity[: found.start()]}")
    return found[1]


def require_same(stored: str, fingerprint: str, refusal: str) -> None:
    # A long identity is cut short.
    for theirs, ours in zip(stored.split(", "), fingerprint.split(", "), strict=False):
        if not ours.startswith(theirs):
            word = theirs.split(" ")[0]
            cause = {"identity": "another identity", "rules": "other rules", "input": "other input"}.get(word, theirs)
            cure = ". If only a cache or the wording of the code differs, give the game an `identity`"
            raise FileError(f"{refusal} with {cause}{cure * (word in ('Python', 'rules', 'input'))}")


def format_of_proof(path: Path) -> str | None:
    """That of the value which a proof claims. If the claim cannot be read, the library will say why."""
    with open(path, "rb") as file, suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        lines = iter(lambda: file.readline(MAX_CLAIM_BYTES), b"")
        claim = json.loads(next((line for line in lines if line.strip()), b""))
        if not isinstance(claim["value"], str):
            fraction, power = (
                re.search(f" in units of 1{sign}([1-9]\\d{{0,17}})$", claim.get("game", "")) for sign in "/e"
            )
            places = -int(power[1]) if power else int(claim.get("decimals", 0))
            return (
                f"{f'fractions{fraction[1]}' if fraction else f'decimals{places}' if places else 'integers'}-certain-8"
            )
    return None


class Checkpoint:
    """A folder that holds the library's checkpoint in a folder for each format, since a wider one begins anew."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.made = pathlib.Path(folder), list[pathlib.Path]()
        if (self.folder / "perfect-play.checkpoint").exists():
            raise FileError(f"{folder} belongs to another game: it was not made from Python")
        begun = [path for path in self.folder.glob("*/") if re.fullmatch(FORMAT, path.name)]
        self.format = max(begun, key=lambda path: path.stat().st_mtime_ns).name if begun else None

    def claim(self, fingerprint: str, is_discounted: bool) -> None:
        """Refuses another game's folder. The library does not see that where the formats differ."""
        path, own = self.folder / "game", f"{fingerprint}, {'a' if is_discounted else 'no'} discount"
        if path.exists():
            require_same(path.read_text("ascii", "replace"), own, f"{self.folder} is the checkpoint of another game,")
        else:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text(own, "ascii")

    def path(self, format: str) -> pathlib.Path:
        """It removes the folders of other formats that it has made itself."""
        path, self.format = self.folder / format, format
        if path not in self.made:
            while self.made:
                shutil.rmtree(self.made.pop(), ignore_errors=True)
            self.made += [path] * (not path.exists())
        return path


@contextmanager
def replacing(path: Path) -> Iterator[str]:
    """Gives a file to write, which takes the place of the old one only when it is whole."""
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        # A pipe or a device has no contents to lose.
        yield target
        return
    with tempfile.TemporaryDirectory(prefix=".saving-", dir=os.path.dirname(target)) as folder:
        yield (draft := os.path.join(folder, "draft"))
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
