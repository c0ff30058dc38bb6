"""Tables, with a row for each sense, as lexicographers keep them."""

import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sensetally.errors import InputError, SensetallyWarning, listing
from sensetally.files.table_reader import distinct_names
from sensetally.inventory.formats.base import DictionaryFile, Edit, Record, counted
from sensetally.inventory.formats.table_sheets import Line, Sheet, read_sheets
from sensetally.inventory.formats.table_writer import Rows, TableWriter
from sensetally.inventory.headwords import (
    homographs,
    is_mark,
    name_by_marks,
    nested_by_mark,
    nested_by_parent,
    plain_mark,
)
from sensetally.inventory.word_classes import word_classes
from sensetally.plain_types import fold

if TYPE_CHECKING:
    import polars as pl

_FEWEST_HEADWORDS = 3
"""An unknown part of speech that fewer headwords have is taken for a slip."""
_MOST_PROBLEMS = 100
_IN_MESSAGES = {"lemma": "headword", "pos": "part of speech", "mark": "sense number"}


@dataclass(slots=True)
class _Entry:
    sheet: Sheet
    homograph: str | None
    records: list[Record] = field(default_factory=list)
    by_key: dict[tuple[str | None, ...], Record] = field(default_factory=dict)


class Table(DictionaryFile):
    def entries(self) -> Iterator[list[Record]]:
        waiting = deque(self._read(read_sheets(self.source)))
        while waiting:  # Each is let go as soon as it has been used.
            yield waiting.popleft()[1]

    def rewritten(self, edit: Edit) -> Iterator[bytes]:
        yield self._edited(edit).in_its_own_format(self)

    def as_table(self, edit: Edit) -> "pl.DataFrame":
        return self._edited(edit).frame()

    def column_of(self, role: str) -> str | None:
        sheet = self._sheets[-1]
        if places := sheet.roles.get(role) or (role == "gloss" and sheet.roles["translations"]):
            return distinct_names(sheet.grid.header)[places[0]]
        return None if role == "pos" else role

    @cached_property
    def _sheets(self) -> list[Sheet]:
        with warnings.catch_warnings(action="ignore", category=SensetallyWarning):
            return read_sheets(self.source)  # Opening the inventory has said it all.

    def _edited(self, edit: Edit) -> TableWriter:
        with warnings.catch_warnings(action="ignore", category=SensetallyWarning):
            entries = self._read(self._sheets)
        writer = TableWriter(self._sheets)
        for sheet, records in entries:
            writer.add(sheet, records, edit(records))
        return writer

    def _read(self, sheets: list[Sheet]) -> list[tuple[Sheet, list[Record]]]:
        reader = _Reader(sheets)
        entries = [(entry.sheet, reader.nested(entry)) for entry in reader.entries]
        reader.report(has_senses=any(records for _, records in entries))
        self.remarks = list(dict.fromkeys(filter(None, map(_columns_taken, sheets))))
        return [(sheet, records) for sheet, records in entries if records]


class _Reader:
    def __init__(self, sheets: list[Sheet]) -> None:
        self.entries: list[_Entry] = []
        self._problems: list[tuple[int, int, str]] = []
        self._bare: list[tuple[int, int, str]] = []
        self._undefined: list[str] = []
        self._repeats: list[str] = []
        self._rows: dict[tuple[object, ...], Record] = {}
        self._sheets = sheets
        self._restarts: Counter[tuple[str, object]] = Counter()
        rows = [(sheet, line) for sheet in sheets for line in sheet.lines if any(line.cells)]
        self._split = homographs({sheet.text(line, "lemma") for sheet, line in rows})
        self._headwords: defaultdict[str, set[str]] = defaultdict(set)
        for sheet, line in rows:
            self._headwords[sheet.text(line, "pos")].add(sheet.text(line, "lemma"))
        self._open: dict[tuple[object, ...], _Entry] = {}
        self._last: Record | None = None
        for sheet, line in rows:
            self._add(sheet, line)

    def _add(self, sheet: Sheet, line: Line) -> None:
        word, homograph = self._split[sheet.text(line, "lemma")]
        homograph = homograph or sheet.text(line, "homograph") or None
        word_class = self._word_class(sheet, line)
        if not word:
            self._problems.append(self._at(sheet, line, "the lemma is missing."))
            return
        key = sheet, fold(word), homograph, word_classes(word_class) or word_class
        entry = self._open.get(key)
        number = sheet.text(line, "mark") + sheet.text(line, "subsense")
        previous = entry.records[-1].mark if entry else None
        mark = plain_mark(number, previous) or None
        glosses, row = sheet.glosses(line), (sheet, mark, *line.cells)
        if first := self._rows.get(row):
            first.node.repeats = [*first.node.repeats, line]
            self._repeats.append(f"{word} (line {line.number})")
            return
        for gloss in glosses:
            record = _record(sheet, line, Record(word, word_class, gloss, mark=mark))
            if len(glosses) > 1:
                record.id = record.mark = None
                record.node.part = gloss
            elif entry and self._continues(entry, record, line):
                continue
            if not entry or (mark and mark == entry.records[0].mark and mark[0] in "1I"):
                # Numbers that start again are another homograph's.
                self._restarts[key[1], key[3]] += 1
                count = self._restarts[key[1], key[3]]
                numbered = homograph if not entry and (homograph or count == 1) else str(count)
                entry = self._open[key] = _Entry(sheet, numbered)
                self.entries.append(entry)
            record.homograph = entry.homograph
            if len(glosses) == 1:
                self._check_repeat(entry, record)
            entry.records.append(record)
            self._last = record
            if record.is_sense:
                self._rows[row] = record

    def _word_class(self, sheet: Sheet, line: Line) -> str:
        written = sheet.text(line, "pos")
        if written == "s" and "n" in self._headwords:
            return "adj"  # WordNet's satellites. Elsewhere it is short for substantive.
        if word_classes(written) is None and len(self._headwords[written]) < _FEWEST_HEADWORDS:
            problem = (
                f"the part of speech {written!r} is not known. Write noun, verb, adjective or "
                "adverb; or x for any."
            )
            self._problems.append(self._at(sheet, line, problem))
        return written

    def _continues(self, entry: _Entry, record: Record, line: Line) -> bool:
        """Whether the row only gives a further example of the sense above it."""
        last = entry.records[-1]
        same = (record.id or last.id, record.mark or last.mark, record.gloss or last.gloss)
        if last is not self._last or not last.is_sense or same != (last.id, last.mark, last.gloss):
            return False
        if not set(record.examples) - set(last.examples) or {*record.labels} - {*last.labels}:
            return False
        last.examples = [*last.examples, *record.examples]
        last.node.lines.append(line)
        return True

    def _check_repeat(self, entry: _Entry, record: Record) -> None:
        if record.id or record.mark:
            what = f"the id {record.id!r}" if record.id else f"the number {record.mark}"
            key: tuple[str | None, ...] = (what,)
        elif record.is_sense:
            what, key = (
                "this gloss",
                (record.headword, record.gloss, record.word_class, record.pattern, *record.labels),
            )
        else:
            return
        if (earlier := entry.by_key.setdefault(key, record)) is not record:
            lemma = ".".join([record.headword, *(word_classes(record.word_class) or ())][:2])
            problem = f"{lemma} already has {what}, on line {earlier.node.lines[0].number}."
            self._problems.append(self._at(entry.sheet, record.node.lines[0], problem))

    def nested(self, entry: _Entry) -> list[Record]:
        sheet, records = entry.sheet, entry.records
        if not records[0].is_sense and not records[0].mark and not records[0].id and records[1:]:
            heading = records.pop(0)  # A row for the headword, above those for its senses.
            records[0].forms = [*heading.forms, *records[0].forms]
        if "mark" not in sheet.roles and any(record.id in ("1", "1a") for record in records):
            for record in records:
                record.mark = record.id if is_mark(record.id or "") else None
        name_by_marks(records, records[0].headword, entry.homograph)
        parents = [sheet.text(record.node.lines[0], "parent") for record in records]
        roots = nested_by_parent(records, parents) if any(parents) else nested_by_mark(records)
        for record in records:
            if record.is_sense or record.children or word_classes(record.word_class) == ():
                continue
            line = record.node.lines[0]
            if sheet.text(line, "id") or record.examples or record.synonyms:
                record.undefined = True
                self._undefined.append(f"{record.headword} (line {line.number})")
            elif records[1:]:
                self._problems.append(self._at(sheet, line, "the gloss is missing."))
            else:  # Such as a cross-reference. Leaving it out changes no other sense's share.
                self._bare.append(self._at(sheet, line, "the gloss is missing."))
                return []
        return roots

    def _at(self, sheet: Sheet, line: Line, problem: str) -> tuple[int, int, str]:
        where = f"sheet {sheet.grid.sheet!r}, " * (len(self._sheets) > 1)
        return self._sheets.index(sheet), line.number, f"{where}line {line.number}: {problem}"

    def report(self, *, has_senses: bool) -> None:
        name = self._sheets[0].grid.name.partition(", sheet ")[0]
        if self._problems or (self._bare and not has_senses):
            problems = [text for *_, text in sorted({*self._problems, *self._bare})]
            raise InputError(
                f"{name}, {problems[0]}"
                if len(problems) == 1
                else f"{name} has {len(problems):,} problems:{listing(problems, _MOST_PROBLEMS)}"
            )
        bare = [text.partition(": ")[0] for *_, text in self._bare]
        kept, repeats = self._undefined, self._repeats
        for what, places in (
            (f"left out {counted(len(bare), 'headwords')} with no gloss", bare),
            (f"kept {counted(len(kept), 'senses')} with no gloss, to be found poorly", kept),
            (f"left out {counted(len(repeats), 'rows')} exactly like an earlier one", repeats),
        ):
            if places:
                shown = "; ".join(places[:10]) + " and others" * (len(places) > 10)
                message = f"{Path(name).name}: {what}: {shown}."
                warnings.warn(message, SensetallyWarning, stacklevel=2)


def _record(sheet: Sheet, line: Line, record: Record) -> Record:
    record.id = sheet.text(line, "id") or None
    record.translations = sheet.items(line, "translations", r"[|\n]")
    record.examples = sheet.items(line, "examples", r"[|\n]")
    record.synonyms = sheet.items(line, "synonyms", r"[|\n;,]")
    record.labels = sheet.items(line, "labels", r"[|\n;,]|(?<=[\])])\s*(?=[\[(])")
    record.pattern = "; ".join(sheet.items(line, "pattern", r"[|\n]"))
    record.forms = sheet.items(line, "forms", r"[|\n;,/]")
    record.node = Rows([line])
    return record


def _columns_taken(sheet: Sheet) -> str | None:
    """Nothing, where every column has the name that the manual gives it."""
    taken = {place: role for role, places in sheet.roles.items() for place in places}
    names = {place: name for place in range(len(sheet.grid.header)) if (name := sheet.name(place))}
    if not sheet.grid.header_line and sheet.grid.separator:
        return f"with no header, its columns were taken as: {', '.join(names.values())}"
    if all(taken.get(place) == name for place, name in names.items()):
        return None
    uses = (
        f"{name!r} as the {_IN_MESSAGES.get(taken[n], taken[n])}"
        for n, name in names.items()
        if n in taken
    )
    unused = ", ".join(repr(name) for place, name in names.items() if place not in taken)
    return f"took {', '.join(uses)}" + f"; did not use {unused}" * bool(unused)
