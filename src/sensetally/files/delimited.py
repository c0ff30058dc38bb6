"""The cells of CSV and TSV files, and the guard that keeps a cell from being run as a formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sensetally.errors import InputError
from sensetally.files.streams import MAX_LINE_CHARACTERS

LIKE_A_FORMULA = r"^('*\s*[=+\-@])"
"""Such a cell is written after an apostrophe. So is one that had its own, or that would be lost."""
_LIKE_A_FORMULA = re.compile(LIKE_A_FORMULA)
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')
_LEFT_OPEN = re.compile(r'"[^"]*(?:""[^"]*)*')

_Lines = Iterator[tuple[int, str]]


class Unquoted(str):
    """A cell that lost its outer quotes in TSV, or its guard. Either may really be text."""

    written: str


def guarded(cell: str) -> str:
    return f"'{cell}" if _LIKE_A_FORMULA.match(cell) else cell


def delimited_cells(
    lines: Iterable[str], separator: str, width: int, name: str
) -> Iterator[tuple[int, Sequence[str]]]:
    """Each row, with the line on which it begins. `width` is the header's number of cells."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    rows = _tsv(lines, width) if separator == "\t" else _csv(lines, separator, name)
    for number, cells in rows:
        yield number, list(map(_unguarded, cells)) if "'" in "".join(cells) else cells


def delimited_line(cells: Iterable[object], separator: str) -> str:
    """What `delimited_cells` reads back as these. TSV is quoted only where it has to be."""
    return separator.join(_written(cell, separator) for cell in cells) + "\n"


def _written(cell: object, separator: str) -> str:
    if isinstance(cell, float):
        return f"{cell:.8f}".rstrip("0").rstrip(".")
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = guarded(cell)
    has_quotes = (
        '"' in text if separator != "\t" else _QUOTED.fullmatch(text) or _LEFT_OPEN.fullmatch(text)
    )
    was_quoted = isinstance(cell, Unquoted) and cell.written[0] == '"'
    is_plain = not (has_quotes or was_quoted or separator in text or "\n" in text)
    return text if is_plain else '"{}"'.format(text.replace('"', '""'))


def _csv(lines: Iterable[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {number}: broken quotes or a truncated file ({error})."
        ) from None


def _tsv(lines: Iterable[str], width: int) -> Iterator[tuple[int, list[str]]]:
    """Spreadsheets quote a cell that holds a tab or a line end; other programs never quote."""
    unread: _Lines = enumerate(lines, 1)
    rest = unread
    while first := next(rest, None):
        number, line = first
        cells = line.rstrip("\n").split("\t")
        if '"' not in line:
            yield number, cells
            continue
        if any(map(_LEFT_OPEN.fullmatch, cells)):
            ahead = _until_quotes_close(rest) if line.count('"') % 2 else []
            if whole := _one_row([line, *(text for _, text in ahead)], width):
                yield number, whole
                continue
            # Only the last of these has an odd quote, so none is read ahead twice.
            rest = chain(ahead, unread) if ahead else rest
        yield number, list(map(_unquoted, cells))


def _until_quotes_close(lines: _Lines) -> list[tuple[int, str]]:
    ahead, size = [], 0
    for number, line in lines:
        ahead.append((number, line))
        size += len(line)
        if line.count('"') % 2 or size > MAX_LINE_CHARACTERS:
            break
    return ahead


def _one_row(lines: list[str], width: int) -> list[str] | None:
    """The cells, if the lines are one quoted row, and not rows that merely hold quotation marks."""
    if width > 1 and all(line.count("\t") == width - 1 for line in lines):
        return None
    try:
        [cells] = csv.reader(lines, delimiter="\t", strict=True)
    except csv.Error, ValueError:
        return None
    return cells if len(cells) == width or "\t" not in "".join(cells) else None


def _unquoted(cell: str) -> str:
    return _instead_of(cell, cell[1:-1].replace('""', '"')) if _QUOTED.fullmatch(cell) else cell


def _unguarded(cell: str) -> str:
    return _instead_of(cell, cell[1:]) if cell[:1] == "'" and _LIKE_A_FORMULA.match(cell) else cell


def _instead_of(written: str, text: str) -> Unquoted:
    cell = Unquoted(text)
    cell.written = written
    return cell
