"""What a format gives when it is read, and what it is given when it is rewritten."""

import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sensetally.files.streams import Source
from sensetally.plain_types import Lemma

if TYPE_CHECKING:
    import polars as pl

NOTE = "sensetally"
"""Marks the figures that an export leaves in a dictionary."""
type Figures = Mapping[str, str | int | float | None]
_OPENING_BYTES = 1 << 20


@dataclass(eq=False, slots=True)
class Record:
    """A sense as its file has it. One that says nothing of its own is a heading over others."""

    headword: str
    word_class: str = ""
    """As written."""
    definition: str = ""
    translations: Sequence[str] = ()
    id: str | None = None
    mark: str | None = None
    homograph: str | None = None
    examples: Sequence[str] = ()
    synonyms: Sequence[str] = ()
    labels: Sequence[str] = ()
    pattern: str = ""
    forms: Sequence[str] = ()
    only_forms: bool = False
    """It is no sense, and only says that its `forms` belong to its headword."""
    undefined: bool = False
    """It is a sense, though it has no gloss."""
    children: list["Record"] = field(default_factory=list)
    node: Any = None
    """Where it is in the file, in the format's own terms. None for a heading that is implied."""
    names: dict[Lemma, str] = field(default_factory=dict)
    """Its id under each lemma that it belongs to, once a `Catalogue` has seen it."""

    @property
    def gloss(self) -> str:
        return self.definition or ", ".join(self.translations)

    @property
    def is_sense(self) -> bool:
        return bool(self.definition or self.translations or self.undefined)


@dataclass(eq=False, slots=True)
class Draft:
    """A sense as it is to be written."""

    record: Record
    """For a new sense, a neighbour with the same headword and part of speech."""
    children: list["Draft"] = field(default_factory=list)
    gloss: str | None = None
    """None keeps the one that it has."""
    examples: Sequence[str] = ()
    """To add."""
    figures: Figures | None = None
    """They replace those of an earlier export. None leaves those."""
    id: str | None = None
    mark: str | None = None
    is_new: bool = False


type Edit = Callable[[list[Record]], list[Draft]]
"""From an entry's senses to those that it is to have. It must see every entry, in order."""


class DictionaryFile(ABC):
    def __init__(self, path: Path) -> None:
        self.source = Source(path)
        self.language: str | None = None
        self.wanted_language: str | None = None
        self.left_out: Counter[str] = Counter()
        """How many of each kind of thing could not be read."""
        self.remarks: list[str] = []
        """What the user should know of how it was understood."""

    @abstractmethod
    def entries(self) -> Iterator[list[Record]]:
        """Each entry's senses, with their subsenses as children. No sense leaves its entry."""

    @abstractmethod
    def rewritten(self, edit: Edit) -> Iterator[bytes]:
        """A copy of the file with each entry edited, and all else as it was."""

    def as_table(self, edit: Edit) -> "pl.DataFrame":
        """The edited senses, a row each."""
        import polars as pl

        rows = [row for entry in self.entries() for row in _rows(edit(entry), None)]
        table = pl.DataFrame(rows, infer_schema_length=None)
        return table.select(column for column in table if column.null_count() < len(table))

    def column_of(self, role: str) -> str | None:
        """Its name in `as_table`; None if the table does without it."""
        return role

    def encoded(self, pieces: Iterable[str]) -> Iterator[bytes]:
        """Text as UTF-8, with the line ends of the original. A byte order mark tells a spreadsheet
        or Toolbox of the encoding, if the original had one or was in another."""
        opening = opening_of(self.source)
        line_end = "\r\n" if "\r\n" in opening else "\n"
        if opening.startswith("\ufeff") or self.source.encoding:
            yield "\ufeff".encode()
        yield from (piece.replace("\n", line_end).encode() for piece in pieces)


def opening_of(source: Source) -> str:
    """Enough of a file to tell its kind, even where its encoding is not the one that was named."""
    with source.open() as stream:
        text = stream.read(_OPENING_BYTES).decode(source.encoding or "utf-8", "ignore")
    return text.replace("\0", "")


def _rows(drafts: list[Draft], parent: str | None) -> Iterator[dict[str, Any]]:
    for draft in drafts:
        record = draft.record
        own = Record(record.headword) if draft.is_new else record
        if is_sense := draft.is_new or record.is_sense:
            yield {
                "lemma": record.headword,
                "pos": record.word_class or None,
                "entry": record.homograph,
                "id": draft.id,
                "parent": parent,
                "number": draft.mark,
                "labels": ", ".join(own.labels) or None,
                "pattern": own.pattern or None,
                "gloss": draft.gloss or own.gloss,
                "examples": joined([*own.examples, *draft.examples]) or None,
                "forms": joined(record.forms) or None,
                **(draft.figures or {}),
            }
        yield from _rows(draft.children, draft.id if is_sense else parent)


def clean(text: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", text).split())
    return text if cleaned == text else cleaned  # A large table is then held once, not twice.


def counted(count: int, things: str) -> str:
    """`1 entry with no sense`, for `entries with no sense`."""
    noun, space, rest = things.partition(" ")
    singular = noun.removesuffix("s").replace("entrie", "entry")
    return f"{count:,} {singular if count == 1 else noun}{space}{rest}"


def joined(items: Iterable[str]) -> str:
    """Several items in one cell."""
    return " | ".join(item.replace("|", "¦") for item in items)


def figures_text(figures: Figures) -> str:
    """For the formats that have a place only for a note."""
    shown = {
        name: round(one, 4) if isinstance(one, float) else one for name, one in figures.items()
    }
    return "; ".join(f"{name}={value}" for name, value in shown.items() if value is not None)


def records_in(records: Iterable[Record]) -> Iterator[Record]:
    """Each that has a place in the file, and then those under it."""
    for record in records:
        if record.node is not None:
            yield record
        yield from records_in(record.children)


def drafts_in(
    drafts: Iterable[Draft], parent: Draft | None = None
) -> Iterator[tuple[Draft, Draft | None]]:
    """The same, each with the one above it."""
    for draft in drafts:
        if is_written := draft.record.node is not None:
            yield draft, parent
        yield from drafts_in(draft.children, draft if is_written else parent)


def into_places[Item](places: Sequence[int], items: Sequence[Item]) -> dict[int, Sequence[Item]]:
    """Shares an entry's items out over the places that it had. The last takes any that are over."""
    shared = {place: items[at : at + 1] for at, place in enumerate(sorted(places))}
    return shared | {max(places): items[len(places) - 1 :]} if places else {}
