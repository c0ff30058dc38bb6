"""The one reader of tables: CSV, TSV, XLSX, JSON, JSON Lines, Parquet and data frames."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import batched, chain, islice
from typing import TYPE_CHECKING, Any

from sensetally.errors import InputError
from sensetally.files.delimited import delimited_cells
from sensetally.files.frames import FrameSource, TableSource
from sensetally.files.objects import json_objects, parquet_objects
from sensetally.files.streams import kind_of
from sensetally.files.workbooks import ROWS_BEFORE_HEADER, NumberedRows, fitting_sheets

if TYPE_CHECKING:
    import polars as pl

TABLE_KINDS = ("csv", "tsv", "xlsx", "json", "jsonl", "ndjson", "parquet")
_SEPARATORS = "\t,;|"

_Objects = Iterable[tuple[int, Any]]


@dataclass(frozen=True)
class Columns:
    """The columns to read, each with its other accepted names."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def locate(self, header: Sequence[Any]) -> dict[str, int] | None:
        """Where each column stands; None if this is not the header."""
        names = [_column_name(str(cell)) for cell in header]
        found = {}
        for column, aliases in {**self.required, **self.optional}.items():
            spellings = map(_column_name, (column, *aliases))
            if match := next((name for name in spellings if name in names), None):
                found[column] = names.index(match)
        return found if found.keys() >= self.required.keys() else None


class MissingColumnsError(InputError):
    """The table is of another kind."""


@dataclass(frozen=True, slots=True)
class Row:
    source: str
    line: int
    cells: Mapping[str, Any]
    """Only the cells that are not blank."""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.source}, line {self.line}: {problem}")

    def __getitem__(self, column: str) -> Any:
        if column not in self.cells:
            raise self.error(f"the {column} is missing.")
        return self.cells[column]

    def text(self, column: str) -> str:
        value = self[column]
        # Spreadsheets and data frames turn 7 into 7.0.
        return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()

    def optional_text(self, column: str) -> str | None:
        return self.text(column) if column in self.cells else None

    def integer(self, column: str) -> int:
        if not (digits := re.fullmatch(r"(-?\d{1,15})(?:[.,]0+)?", self.text(column))):
            raise self.error(f"{column} should be a whole number, not {self[column]!r}.")
        return int(digits[1])

    def amount(self, column: str) -> float:
        """A number that is not negative, with a point or a comma before its decimals."""
        text = self.text(column)
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise self.error(f"in {text!r} the comma may mark thousands or decimals. Use a point.")
        if not re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text):
            raise self.error(f"{column} should be a number, 0 or more, not {text!r}.")
        return float(text.replace(",", "."))


@dataclass(frozen=True)
class Grid:
    """Cells under a header: a CSV or TSV file, or one sheet of a workbook."""

    name: str
    """Its file, and its sheet where several are read."""
    sheet: str | None
    separator: str | None
    header_line: int
    header: Sequence[Any]
    places: dict[str, int]
    cells: NumberedRows
    above: list[Sequence[Any]]
    """The rows before the header, such as a title."""
    repeated_headers: list[int]
    """The lines that say the header again, as far as `cells` has been read."""

    def rows(self) -> Iterator[Row]:
        picked = ((line, _pick(cells, self.places)) for line, cells in self.cells)
        return (Row(self.name, line, own) for line, own in picked if own)


def read_table(
    source: TableSource,
    columns: Columns,
    *,
    kind: str | None = None,
    lines: Iterable[str] | None = None,
) -> Iterator[Row]:
    """The rows that are not empty. Pass `lines` if the source has already been opened."""
    grids, objects = open_table(source, columns, kind, lines)
    return chain(*(grid.rows() for grid in grids), rows_of(objects, columns, source.name))


def read_frame(source: TableSource, columns: Columns, *, rename: bool = True) -> "pl.DataFrame":
    """Every column as text, with each row's `line` and `source`. Blank cells are null."""
    import polars as pl

    grids, objects = open_table(source, columns)
    if not grids:
        grid = objects_as_grid(objects, columns, source.name)
        grids = [replace(grid, cells=((n, list(map(as_text, own))) for n, own in grid.cells))]
    return pl.concat((_frame(grid, rename) for grid in grids), how="diagonal")


def objects_as_grid(objects: _Objects, columns: Columns, name: str) -> Grid:
    """Its cells keep their types, and a field's first spelling names its column."""
    kept = [one for one in objects if any(rows_of([one], columns, name))]
    keys = list(dict.fromkeys(key for _, item in kept for key in item)) or list(columns.required)
    spellings: dict[str, str] = {}
    first = {key: spellings.setdefault(_column_name(key), key) for key in keys}
    header = list(spellings.values())
    renamed = ((line, {first[key]: item[key] for key in item}) for line, item in kept)
    cells = ((line, list(map(item.get, header))) for line, item in renamed)
    return grid_of(chain([(0, header)], cells), columns, name)


def distinct_names(header: Iterable[Any], taken: Iterable[str] = ()) -> list[str]:
    """A blank or repeated name gets its column's number."""
    names, seen = [], {"", *taken}
    for place, cell in enumerate(header, 1):
        name = str(cell or "").strip()
        names.append(f"{name} ({place})" if name in seen else name)
        seen.add(name)
    return names


def _frame(grid: Grid, rename: bool) -> "pl.DataFrame":
    import polars as pl

    known = {place: name for name, place in grid.places.items() if rename}
    header = (known.get(place, cell) for place, cell in enumerate(grid.header))
    names = distinct_names(header, ("line", "source"))
    schema = {**dict.fromkeys(names, pl.String), "line": pl.Int64}
    blanks, width = [None] * len(names), len(names)
    padded = ([*cells[:width], *blanks[len(cells) :], line] for line, cells in grid.cells)
    parts = batched(padded, 50_000)
    frame = pl.concat(pl.DataFrame(part, schema, orient="row") for part in chain([[]], parts))
    frame = frame.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    filled = pl.any_horizontal(pl.col(pl.String).is_not_null())
    return frame.filter(filled).with_columns(source=pl.lit(grid.name))


def as_text(value: Any) -> str | None:
    if isinstance(value, list):
        return " | ".join(map(str, value))
    return (
        None
        if value is None
        else str(int(value) if isinstance(value, float) and value.is_integer() else value)
    )


def open_table(
    source: TableSource,
    columns: Columns,
    kind: str | None = None,
    lines: Iterable[str] | None = None,
) -> tuple[list[Grid], _Objects]:
    """Its grids; or for JSON, Parquet and frames, which have none, its numbered objects."""
    if isinstance(source, FrameSource):
        return [], source.objects()
    kind, name = kind or kind_of(source.path), source.name
    if kind == "parquet":
        return [], parquet_objects(source)
    if kind == "xlsx":
        sheets, other = fitting_sheets(source, columns.locate)
        if not sheets:
            raise missing_columns(name, columns, other)
        return [
            grid_of(rows, columns, f"{name}, sheet {sheet!r}" if len(sheets) > 1 else name, sheet)
            for sheet, rows in sheets.items()
        ], ()
    rest = iter(source.lines() if lines is None else lines)
    head = list(islice(rest, ROWS_BEFORE_HEADER))
    opening = "".join(head).lstrip()
    if not opening:
        raise InputError(f"{name} is empty.")
    if kind in ("json", "jsonl", "ndjson") or (kind not in TABLE_KINDS and opening[0] in "[{"):
        return [], json_objects(chain(head, rest), opening, name)
    separator, width = _layout(head, columns, name)
    cells = delimited_cells(chain(head, rest), separator, width, name)
    return [grid_of(cells, columns, name, separator=separator)], ()


def rows_of(objects: _Objects, columns: Columns, name: str) -> Iterator[Row]:
    """Rows from numbered mappings."""
    locate = lru_cache(maxsize=64)(columns.locate)
    for line, item in objects:
        if not isinstance(item, Mapping):
            raise InputError(f"{name}, line {line}: expected an object with named fields.")
        if not item:
            continue
        places = locate(tuple(item))
        if places is None:
            raise missing_columns(f"{name}, line {line},", columns, list(item))
        if cells := _pick(list(item.values()), places):
            yield Row(name, line, cells)


@lru_cache(maxsize=1024)
def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "", cell.casefold())


def _is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _pick(cells: Sequence[Any], places: Mapping[str, int]) -> dict[str, Any]:
    return {
        column: cells[place]
        for column, place in places.items()
        if place < len(cells) and not _is_blank(cells[place])
    }


def missing_columns(where: str, columns: Columns, found: Sequence[Any]) -> InputError:
    shown = ", ".join(str(cell).strip() for cell in found if cell)[:200]
    return MissingColumnsError(
        f"{where} needs the columns {', '.join(columns.required)}. Found: {shown}"
    )


def grid_of(
    table: NumberedRows,
    columns: Columns,
    name: str,
    sheet: str | None = None,
    separator: str | None = None,
) -> Grid:
    rows = iter(table)
    above: list[Sequence[Any]] = []
    repeats: list[int] = []
    for header_line, header in rows:  # noqa: B007
        if places := columns.locate(header):
            break
        above.append(header)
    else:
        raise missing_columns(name, columns, above[0])

    def body() -> NumberedRows:
        for line, cells in rows:
            if len(cells) > len(header) and not all(map(_is_blank, cells[len(header) :])):
                raise InputError(
                    f"{name}, line {line}: {len(cells)} cells under a header of {len(header)}. "
                    "Put quotes around a cell that holds the separator."
                )
            if cells == header:
                repeats.append(line)
            else:
                yield line, cells

    return Grid(name, sheet, separator, header_line, header, places, body(), above, repeats)


def _layout(head: Sequence[str], columns: Columns, name: str) -> tuple[str, int]:
    """The separator, and the header's number of cells."""
    for line in head:
        splits = {mark: next(csv.reader([line[:100_000]], delimiter=mark)) for mark in _SEPARATORS}
        fits = [mark for mark, cells in splits.items() if columns.locate(cells)]
        if fits:
            # A lone column has no separator to show, and is nearly always saved as CSV.
            separator = max(fits, key=lambda mark: (len(splits[mark]), mark == ","))
            return separator, len(splits[separator])
    raise missing_columns(name, columns, [next(line for line in head if line.strip())])
