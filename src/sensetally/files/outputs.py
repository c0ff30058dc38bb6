"""The one rule for what a command may replace, and the writing of the files that users ask for.

A file may be replaced if sensetally wrote it and it has not changed since, or with `force`. What
the command reads, and what its tallies were learned from, is never replaced.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from xopen import xopen

from sensetally.errors import OptionError, OverwriteError
from sensetally.files.atomic import replacing, writing
from sensetally.files.cache import cache_folder, digest, file_digest
from sensetally.files.screen import to_standard_output
from sensetally.files.streams import COMPRESSIONS
from sensetally.plain_types import PathLike

STANDARD_OUTPUT = "-"
_OTHER_COMPRESSIONS = (".zip", ".7z", ".rar", ".lz4", ".lzma", ".br", ".z", ".tgz")


@dataclass(frozen=True)
class Outputs:
    """The files that one command writes."""

    force: bool = False
    inputs: Sequence[Path] = ()
    """The files and folders that the command reads."""
    learned_from: Sequence[Path] = ()
    """Its tallies' corpora and dictionaries, as they were named, perhaps in another folder."""
    stored: Callable[[Path], str | None] = lambda _: None
    """Says what a file is, if it holds part of a tally or of an annotation store."""

    def check(self, path: PathLike | None, new_digest: str | None = None) -> None:
        """Raises unless the file may be written. Call it before long work."""
        if path is None or str(path) == STANDARD_OUTPUT:
            return
        path = Path(path)
        if path.suffix.lower() in _OTHER_COMPRESSIONS:
            raise OptionError(
                f"{path}: {path.suffix} cannot be written. Choose from: {', '.join(COMPRESSIONS)}."
            )
        with writing(path):
            if path.is_dir():
                raise OverwriteError(f"{path} is a folder. Name a file.")
            if role := self.stored(path.resolve()):
                raise _never(path, role)
            if path.is_file():
                self._check_existing(path, new_digest)

    def write(self, path: PathLike, content: bytes) -> None:
        """Compresses it if the name says so. `-` is standard output."""
        path = Path(path)
        content = _compressed(content, path.suffix.lower())
        new_digest = hashlib.sha256(content).hexdigest()
        self.check(path, new_digest)
        if str(path) == STANDARD_OUTPUT or _is_standard_output(path):
            to_standard_output(content)
            return
        with replacing(path) as scratch:
            scratch.write_bytes(content)
        with suppress(OSError):  # Without its receipt, a file is only the safer.
            receipt = _receipt(path, new_digest)
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()

    def write_folder(self, folder: PathLike, files: Mapping[str, bytes]) -> list[Path]:
        """Writes none of the files unless all may be written. Other files there stay."""
        check_not_standard_output(folder, "A folder")
        if os.path.isfile(folder):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            raise OverwriteError(f"{folder} is a file, and the output is a folder. Name a folder.")
        contents = {Path(folder, name): content for name, content in files.items()}
        for path, content in contents.items():
            self.check(path, hashlib.sha256(content).hexdigest())
        for path, content in contents.items():
            self.write(path, content)
        return list(contents)

    def _check_existing(self, path: Path, new_digest: str | None) -> None:
        folders = path.resolve().parents
        if _any_same([path, *folders], self.inputs):
            raise _never(path, "an input of this command")
        if any(_any_same([path], _meanings(name, path)) for name in self.learned_from):
            raise _never(path, "what the tally was learned from")
        if not path.stat().st_size or _is_standard_output(path):  # Nothing would be lost.
            return
        old_digest = file_digest(path)
        if old_digest == new_digest or os.path.exists(_receipt(path, old_digest)):  # noqa: PTH110
            return
        for name in self.learned_from:
            if _any_same(folders, [name] if os.path.exists(name) else _meanings(name, path)):  # noqa: PTH110
                raise _never(path, f"in {name.name or name}, which the tally was learned from")
        if not self.force:
            raise OverwriteError(
                f"{path} exists, and sensetally did not write it or it has changed since. Choose "
                "another name, or replace it with --force."
            )


def check_not_standard_output(path: PathLike, what: str) -> None:
    if str(path) == STANDARD_OUTPUT:
        raise OptionError(f"{what} cannot go to standard output (-). Give it a name.")


def is_stream(path: Path) -> bool:
    """Whether the output will be read from somewhere else than a plain file of this name."""
    return str(path) == STANDARD_OUTPUT or path.suffix.lower() in COMPRESSIONS


def _never(path: Path, role: str) -> OverwriteError:
    return OverwriteError(f"{path} is {role}, and is never replaced. Choose another name.")


def _receipt(path: Path, content_digest: str) -> Path:
    """An empty file in the cache that says that we wrote this. It holds if the folder is moved."""
    return cache_folder() / "receipts" / digest(path.resolve().name, content_digest)


def _meanings(name: Path, near: Path) -> list[Path]:
    """Where a name may point, as the folder that it was given in is not known."""
    parts = [part for part in name.parts if part != ".."]
    return [name, *(folder.joinpath(*parts) for folder in near.resolve().parents if parts)]


def _any_same(paths: Iterable[Path], others: Iterable[Path]) -> bool:
    """Sees through links, and through a file system that ignores case."""
    return bool(_identities(paths) & _identities(others))


def _identities(paths: Iterable[Path]) -> set[tuple[int, int]]:
    found = set()
    for path in paths:
        with suppress(OSError, ValueError):
            status = path.stat()
            found.add((status.st_dev, status.st_ino))
    return found


def _is_standard_output(path: Path) -> bool:
    """As /dev/stdout is, even where the shell has pointed it at a file."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except OSError, ValueError:
        return False


def _compressed(content: bytes, suffix: str) -> bytes:
    if suffix not in COMPRESSIONS:
        return content
    packed = BytesIO()
    with xopen(packed, "wb", format=suffix[1:], threads=0) as stream:
        stream.write(content)
    return packed.getvalue()
