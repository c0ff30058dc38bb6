"""Opens input files, compressed or not, and names the cause when one cannot be read."""

import io
import lzma
import re
import shlex
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast
from xml.etree import ElementTree

from xopen import xopen

from sensetally.errors import InputError
from sensetally.files.encodings import encoding_of
from sensetally.plain_types import PathLike

STANDARD_INPUT, _STANDARD_INPUT_NAME = "-", "standard input"
MAX_LINE_CHARACTERS = 64_000_000
_URL = re.compile(r"\w{2,}://")
MAX_WHOLE_BYTES = 1_000_000_000
_BYTE_ORDER_MARK = "\ufeff"
_BLOCK = 1 << 16
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


def kind_of(path: Path) -> str:
    """`csv` for `a.CSV` and `a.csv.gz`."""
    suffixes = [suffix.lower() for suffix in path.suffixes if suffix.lower() not in COMPRESSIONS]
    return suffixes[-1][1:] if suffixes else ""


def as_path(name: PathLike) -> Path:
    """A local path, or a URL on any file system that fsspec knows."""
    if not _URL.match(str(name)):
        return Path(name)
    from upath import UPath

    try:
        path = UPath(str(name))
        path.fs  # noqa: B018 (loads the file system's own package)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot open {name}: {error}") from error
    return cast(Path, path)


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Turns the failures of reading a file into errors that name it."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the path.") from None
    except UnicodeDecodeError:
        raise _not_text(name) from None
    except EOFError:
        raise InputError(f"{name} is truncated. Copy or download it again.") from None
    except (OSError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise InputError(f"Cannot read {name}: {reason}.") from error


class Source:
    """A file, or standard input, to be read once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_standard_input = str(path) == STANDARD_INPUT
        self.name = _STANDARD_INPUT_NAME if self.is_standard_input else str(path)
        self.encoding = encoding_of(path)
        """As the user named it."""
        self._raw: IO[bytes] | None = None

    @property
    def position(self) -> int:
        """How many of the file's stored bytes have been read, where that can be known."""
        raw = self._raw
        return raw.tell() if raw and not raw.closed and raw.seekable() else 0

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with reading(self.name), ExitStack() as stack:
            if self.is_standard_input:
                self._raw = sys.stdin.buffer
            else:
                self._raw = stack.enter_context(self.path.open("rb"))
            yield xopen(self._raw, "rb", threads=0)

    def whole(self) -> Iterator[bytes]:
        """The blocks of a file that will be held in memory."""
        for number, block in enumerate(self.blocks()):
            self.check_size(number * _BLOCK)
            yield block

    def check_size(self, size: int) -> None:
        if size > MAX_WHOLE_BYTES:
            raise InputError(f"{self.name} expands past the limit of {MAX_WHOLE_BYTES:,} bytes.")

    def xml(self) -> ElementTree.Element:
        deque(self.whole(), maxlen=0)  # Parsing takes many times the size, so measure it first.
        try:
            with self.open() as stream:
                return ElementTree.parse(stream).getroot()
        except ElementTree.ParseError as error:
            raise InputError(f"{self.name} is not well-formed XML: {error}.") from None

    def blocks(self) -> Iterator[bytes]:
        with self.open() as stream:
            yield from iter(partial(stream.read, _BLOCK), b"")

    def lines(self) -> Iterator[str]:
        """Each line of text, with `\\n` for any line end."""
        with (
            self.open() as stream,
            _decoding(self.name, self.encoding),
            io.TextIOWrapper(stream, encoding=self.encoding or "utf-8") as text,
        ):
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE_CHARACTERS), ""), 1):
                if "\0" in line:
                    raise _not_text(self.name, self.encoding)
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{self.name}, line {number}: longer than the limit of "
                        f"{MAX_LINE_CHARACTERS:,} characters. Break it into paragraphs."
                    )
                yield line if number > 1 else line.removeprefix(_BYTE_ORDER_MARK)


def decode(content: bytes, name: str, encoding: str | None) -> str:
    with _decoding(name, encoding):
        text = content.decode(encoding or "utf-8")
    if "\0" in text:
        raise _not_text(name, encoding)
    return text.removeprefix(_BYTE_ORDER_MARK)


@contextmanager
def _decoding(name: str, encoding: str | None) -> Iterator[None]:
    try:
        yield
    except UnicodeError, LookupError:
        raise _not_text(name, encoding) from None


def _not_text(name: object, encoding: str | None = None) -> InputError:
    one = "cp1252" if name == _STANDARD_INPUT_NAME else shlex.quote(f"{name}=cp1252")
    return InputError(
        f"{name} is not {encoding or 'UTF-8'} text: it is binary, or in another encoding. Save it "
        f"as UTF-8, or name its encoding, as in: --encoding {one} (or utf-16, shift_jis...)"
    )
