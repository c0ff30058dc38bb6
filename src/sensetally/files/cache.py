"""The cache folder: everything in it can be made again."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

from sensetally.errors import StorageError
from sensetally.files.atomic import replacing
from sensetally.files.streams import reading

_CACHE_ADVICE = "Free some space, delete that file, or set SENSETALLY_CACHE to another folder."


def cache_folder() -> Path:
    return Path(os.environ.get("SENSETALLY_CACHE") or user_cache_path("sensetally"))


def digest(*parts: object) -> str:
    """A short fingerprint of plain values."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum(path: Path) -> int:
    """Finds accidental damage, several times as fast as `file_digest`."""
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            value = zlib.crc32(block, value)
    return value


def is_whole(path: Path) -> bool:
    """Whether a file is as `caching` left it."""
    try:
        found = path.stat()
        stamp = found.st_ino, found.st_size, found.st_mtime_ns
        return int(_checksum_file(path).read_bytes()) == _checksum_once(path, stamp)
    except OSError, ValueError:
        return False


@contextmanager
def caching(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path`, with its checksum beside it."""
    with replacing(path) as scratch:
        yield scratch
        with replacing(_checksum_file(path)) as note:
            note.write_text(str(checksum(scratch)))


def _checksum_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.crc32")


@lru_cache(maxsize=64)
def _checksum_once(path: Path, _stamp: object) -> int:
    return checksum(path)


@contextmanager
def using_database(path: Path, advice: str = _CACHE_ADVICE) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StorageError(f"Cannot write or read {path}: {error}. {advice}") from error


class SelfClosing(sqlite3.Connection):
    """For a database of the cache, which stays open for as long as anything may read it."""

    def __del__(self) -> None:
        self.close()
