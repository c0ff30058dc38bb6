"""The encodings that the user has named. Text is otherwise UTF-8, and nothing is guessed."""

import io
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from types import MappingProxyType

from sensetally.errors import OptionError

type Encodings = str | Sequence[str] | None
"""Each is `NAME`, for every text file, or `PATH=NAME`, for one file or folder."""

_EVERY_FILE = ""
_named: ContextVar[Mapping[str, str]] = ContextVar("encodings", default=MappingProxyType({}))
_remembered: dict[tuple[str, int], str | None] = {}


@contextmanager
def decoding(encodings: Encodings) -> Iterator[None]:
    r"""Names the encodings of the text files that sensetally opens inside the `with` block.

    Args:
        encodings: `NAME` for every text file, `PATH=NAME` for one file or folder, or a list of
            these. The names are Python's, such as `cp1252`, `utf-16` and `shift_jis`.

    Raises:
        OptionError: There is no such encoding, or no such file.

    Examples:
        >>> _ = Path("labels.csv").write_text("usage,annotator,label\n1,zoë,money", "cp1252")
        >>> with sensetally.decoding("labels.csv=cp1252"):
        ...     sensetally.read_judgments("labels.csv").rows["annotator"].item()
        'zoë'
    """
    given = dict(map(_parse, [encodings] if isinstance(encodings, str) else encodings or ()))
    if given:
        _remembered.clear()
    token = _named.set({**_named.get(), **given})
    try:
        yield
    finally:
        _named.reset(token)


def encoding_of(path: Path) -> str | None:
    """None for a file of which nothing was said."""
    named = _named.get()
    if named.keys() - {_EVERY_FILE}:
        for place in map(_place, (path, *path.absolute().parents)):
            if place in named:
                return named[place]
    if _remembered and (version := _version(path)) in _remembered:
        return _remembered[version]
    return named.get(_EVERY_FILE)


def remember_encoding(path: Path, encoding: str | None) -> None:
    """Of a file that a tally was learned from. It holds until the file changes."""
    _remembered[_version(path)] = encoding


def _parse(text: str) -> tuple[str, str]:
    path, _, name = text.rpartition("=")
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except LookupError:
        raise OptionError(
            f"--encoding cannot be {name!r}. Give one of Python's names for an encoding, such as "
            "cp1252, latin-1, utf-16, cp1251, shift_jis or gb18030."
        ) from None
    if path not in (_EVERY_FILE, "-") and "://" not in path and not os.path.exists(_place(path)):  # noqa: PTH110
        raise OptionError(f"--encoding names {path}, which does not exist. Check the path.")
    return path and _place(path), name


def _place(path: object) -> str:
    name = str(path)
    return name.rstrip("/") if "://" in name else os.path.realpath(Path(name).expanduser())


def _version(path: Path) -> tuple[str, int]:
    return _place(path), path.stat().st_mtime_ns if path.is_file() else 0
