"""Usage tables: a row for each usage, with its span."""

import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from sensetally.corpus.sense_marks import UNKNOWN, SenseMark, marks_in
from sensetally.corpus.tagged import read_conllu, word_rows
from sensetally.errors import InputError
from sensetally.files.delimited import Unquoted
from sensetally.files.frames import table_source
from sensetally.files.streams import Source, as_path, kind_of
from sensetally.files.table_reader import Columns, Row, read_table, rows_of
from sensetally.inventory.inventory import Inventory
from sensetally.inventory.lookup import unknown_lemmas
from sensetally.inventory.word_classes import read_pos
from sensetally.plain_types import (
    PARTS_OF_SPEECH,
    Frame,
    Lemma,
    PathLike,
    Table,
    Tag,
    Usage,
    fold,
    token_span,
)

type UsageTable = Table | Iterable[Mapping[str, Any]]
_WITHIN_A_WORD = re.compile(r"(?<=[A-Za-z\u00c0-\u024f])[A-Za-z\u00c0-\u024f]")
COLUMNS = Columns(
    {"lemma": [], "pos": ["part of speech"], "context": [], "start": [], "end": []},
    {"id": [], "group": [], "gold": [], "document": []},
)


_THESIS_FILE = re.compile(r"(.+)\.([nvar])\.[a-z]{2}\.txt(\.\w+)?")


def read_usages(table: UsageTable, group_by: str | None = None) -> list[Usage]:
    """From a file, a folder of the thesis's usage files, a frame, or a mapping for each row."""
    columns = replace(
        COLUMNS, required={**COLUMNS.required, **({group_by: []} if group_by else {})}
    )
    rows: Iterator[Row]
    if isinstance(table, str | os.PathLike):
        path = as_path(table)
        if is_conllu(table):
            if marked := [usage for usage, _ in marked_words(path)]:
                return marked
            raise InputError(f"No word of {path} has Sense= in its last column. Is it a corpus?")
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        if named := [(f, found) for f in files if (found := _THESIS_FILE.fullmatch(f.name))]:
            rows = (row for file, found in named for row in _thesis_rows(file, *found.groups()[:2]))
        else:
            rows = read_table(Source(path), columns)
        name = str(table)
    elif isinstance(table, Frame):
        source = table_source(table, "usages")
        name, rows = source.name, read_table(source, columns)
    else:
        name, rows = "usages", rows_of(enumerate(table, 1), columns, "usages")
    usages = [_usage(row, number, group_by) for number, row in enumerate(rows, 1)]
    if not usages:
        raise InputError(f"{name} has no usages.")
    return usages


def is_conllu(table: object) -> TypeGuard[PathLike]:
    return isinstance(table, str | os.PathLike) and kind_of(as_path(table)) == "conllu"


def lemma_numbers(usages: Sequence[Usage], inventory: Inventory) -> list[int]:
    unknown = {u.lemma: u for u in reversed(usages) if inventory.number_of(u.lemma) is None}
    if unknown:
        firsts = sorted(unknown.values(), key=lambda usage: (usage.source, usage.line))
        places = [f"{usage.source}, line {usage.line}" for usage in firsts]
        raise unknown_lemmas(inventory, [str(usage.lemma) for usage in firsts], places)
    return [number for usage in usages if (number := inventory.number_of(usage.lemma)) is not None]


def read_weights(row: Row, column: str) -> dict[str, float] | None:
    """`{sense: weight}`, as an object, as JSON text, or as sense ids with `;` between."""
    value = row.cells.get(column)
    try:
        if isinstance(value, str) and value.lstrip().startswith("{"):
            value = json.loads(value)
        elif isinstance(value, str | int | float):
            value = [sense.strip() for sense in row.text(column).split(";")]
        pairs = dict.fromkeys(value, 1) if isinstance(value, list) else value or {}
        # Parquet gives every row every sense, with nulls for those that it lacks.
        weights = {str(sense): float(w) for sense, w in pairs.items() if w is not None}
        if all(0 <= weight < math.inf for weight in weights.values()):
            return {sense: weight for sense, weight in weights.items() if weight} or None
    except ValueError, TypeError, AttributeError:
        pass
    raise row.error(f'{column} should be like {{"sense": 1.0}}, not {row[column]!r}.')


def _thesis_rows(path: Path, word: str, pos: str) -> Iterator[Row]:
    """Each line is the target's index, and then the tokens."""
    for line, text in enumerate(Source(path).lines(), 1):
        if cells := text.split(maxsplit=1):
            row, context = Row(str(path), line, {"token index": cells[0]}), cells[-1].strip()
            if not (span := token_span(context, index := row.integer("token index"))):
                raise row.error(f"there is no token {index}.")
            place = {"context": context, "start": span[0], "end": span[1]}
            yield replace(row, cells={"lemma": word, "pos": pos, **place})


def marked_words(path: Path) -> Iterator[tuple[Usage, SenseMark]]:
    """The words of a CoNLL-U file that have `Sense=KEY`, or `Sense=?` where it is not known."""
    for passage in read_conllu(Source(path).lines(), str(path)):
        rows, tokens = word_rows(line.split("\t") for line in passage.lines), passage.tokens or ()
        ends = {cells[0]: token.end for cells, token in zip(rows, tokens, strict=True)}
        for cells, token in zip(rows, tokens, strict=True):
            for layer, mark in enumerate(marks_in(cells[-1]), 1):
                if not mark.lemma and token.tag >= Tag.NAME:
                    continue
                word = token.lemma or passage.text[token.start : token.end]
                lemma = Lemma.parse(mark.lemma or f"{word}.{PARTS_OF_SPEECH[token.tag]}")
                if not lemma or (end := ends.get(mark.last or cells[0], 0)) < token.end:
                    raise InputError(
                        f"{path}, sentence at line {passage.line}, word {cells[0]}: SenseLemma "
                        "should be like bank.n, and SenseEnd the number of a later word."
                    )
                usage = Usage(
                    *(lemma, passage.text, token.start, end),
                    id=mark.id or f"{passage.line}:{token.start}" + f":{layer}" * (layer > 1),
                    gold=None if mark.sense == UNKNOWN else {mark.sense: 1.0},
                    document=passage.document,
                    source=str(path),
                    line=passage.line,
                    tokens=passage.tokens,
                )
                yield usage, mark


def _usage(row: Row, number: int, group_by: str | None) -> Usage:
    lemma = Lemma(fold(row.text("lemma")), read_pos(row))
    start, end, cell = row.integer("start"), row.integer("end"), row["context"]
    readings = [str(cell), cell.written] if isinstance(cell, Unquoted) else [str(cell)]
    context = next((text for text in readings if _is_word(text, start, end, lemma)), None)
    if context is None:
        found = (
            f"covers {cell[start:end]!r}"
            if 0 <= start < end <= len(readings[0])
            else (f"is not within the context's {len(readings[0])} characters")
        )
        raise row.error(
            f"the span {start}:{end} of {lemma} {found}. Count code points from 0, and leave "
            "the end out, as a Python slice does."
        )
    return Usage(
        *(lemma, context, start, end),
        id=row.optional_text("id") or str(number),
        group=row.text(group_by) if group_by else row.optional_text("group"),
        gold=read_weights(row, "gold"),
        document=row.optional_text("document"),
        source=row.source,
        line=row.line,
    )


def _is_word(context: str, start: int, end: int, lemma: Lemma) -> bool:
    """False for the spans that bytes, or counting from 1, would give."""
    if not 0 <= start < end <= len(context) or context[start].isspace():
        return False
    cuts_a_word = any(_WITHIN_A_WORD.match(context, edge) for edge in (start, end))
    return not cuts_a_word or fold(context[start:end]).startswith(lemma.word)
