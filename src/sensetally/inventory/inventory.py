"""A dictionary converted once into an indexed file, so that a look-up starts at once."""

import gc
import hashlib
import json
import logging
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from sensetally.errors import ResourceError, SensetallyWarning
from sensetally.files.cache import (
    SelfClosing,
    cache_folder,
    caching,
    digest,
    is_whole,
    using_database,
)
from sensetally.inventory.contents import Contents
from sensetally.inventory.locate import Origin, locate
from sensetally.plain_types import ANY_POS, Concept, Lemma, Sense, Table, fold

_FORMAT = 7
_MOST_FORMS_IN_MEMORY = 20_000
_log = logging.getLogger(__name__)


class Inventory:
    """Lemmas are numbered in sorted order; most of the package handles them by number."""

    def __init__(self, origin: Origin, path: Path, unlisted: tuple[Lemma, ...]) -> None:
        self.origin = origin
        self.unlisted = unlisted
        """Lemmas with no senses, numbered after the dictionary's own."""
        self._path = path
        with using_database(path):
            self._database = SelfClosing(
                f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False
            )
        self.label: str = self._fact("label")
        self.language: str | None = self._fact("language")
        self.fingerprint: str = self._fact("fingerprint")
        self.english_glosses: int = self._fact("english_glosses")

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.origin, self._path, self.unlisted, self.fingerprint)

    @property
    def unedited(self) -> "Inventory":
        """Without the edits that `overlay.edited` may have laid over it."""
        return self

    def entry_key(self, lemma: int) -> str:
        """With `unedited.fingerprint`, it names a lemma's senses in a cache."""
        return str(lemma)

    def including(self, lemmas: Iterable[Lemma]) -> "Inventory":
        """The same dictionary, with any of these that it lacks as lemmas that have no senses."""
        lacking = sorted(set(lemmas) - self.numbers.keys())
        return _open(self.origin, self._path, (*self.unlisted, *lacking))

    @cached_property
    def lemmas(self) -> list[Lemma]:
        return [*map(Lemma, self._fact("words"), self._fact("pos"), strict=True), *self.unlisted]

    @cached_property
    def numbers(self) -> dict[Lemma, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas)), strict=True))

    @cached_property
    def sense_counts(self) -> list[int]:
        return [*self._fact("sense_counts"), *[0] * len(self.unlisted)]

    @cached_property
    def lemma_counts(self) -> list[int]:
        """The sum of the dictionary's own counts of each lemma's senses."""
        return [*self._fact("lemma_counts"), *[0] * len(self.unlisted)]

    @cached_property
    def has_counts(self) -> bool:
        return any(self.lemma_counts)

    @property
    def is_wordnet(self) -> bool:
        return self.origin.kind not in ("file", "none")

    @cached_property
    def names(self) -> list[int]:
        """The lemmas that have a sense written with a capital."""
        return list(self._fact("names"))

    @cached_property
    def either_case(self) -> list[int]:
        """The lemmas that have one sense written both ways, as `Earth` and `earth`."""
        return list(self._fact("either_case"))

    @cached_property
    def irregular_forms(self) -> Mapping[str, list[Lemma]]:
        """The forms that the dictionary lists, with their lemmas."""
        forms = _StoredForms(self._database, self._path, self._fact("form_count"))
        return forms if len(forms) > _MOST_FORMS_IN_MEMORY else dict(forms.rows())

    def senses(self, lemma: int) -> list[Sense]:
        """In dictionary order."""
        stored = self._value("senses", lemma) if self.sense_counts[lemma] else []
        return [Sense(*map(_frozen, sense)) for sense in stored]

    def concept(self, number: int) -> Concept:
        stored = self._value("concepts", number)
        return Concept(*map(_frozen, stored))

    def synset(self, sense: Sense) -> str | None:
        """As in `08420278-n`. Only a wordnet has synsets."""
        return self._synsets[sense.concept] if self._synsets else None

    @cached_property
    def _synsets(self) -> list[str]:
        return list(self._fact("synsets"))

    def number_of(self, lemma: Lemma) -> int | None:
        """That of `bank.n`, or else of `bank.x`."""
        return self.numbers.get(lemma, self.numbers.get(Lemma(lemma.word, ANY_POS)))

    def announce(self) -> None:
        """Says how the file was understood and what was left out, though it was read long ago."""
        for remark in self._fact("remarks"):
            _log.info("%s: %s.", self.label, remark)
        for message in self._fact("warnings"):
            warnings.warn(message, SensetallyWarning, stacklevel=1)

    def _fact(self, name: str) -> Any:
        return self._value("facts", name)

    def _value(self, table: str, key: int | str) -> Any:
        query = f"SELECT value FROM {table} WHERE key = ?"
        with using_database(self._path):
            found = self._database.execute(query, (key if isinstance(key, str) else int(key),))
            return json.loads(found.fetchone()[0])


class _StoredForms(Mapping[str, list[Lemma]]):
    """Wiktionary lists millions of forms for some languages, and a corpus has few of them."""

    def __init__(self, database: sqlite3.Connection, path: Path, count: int) -> None:
        self._database, self._path, self._count = database, path, count

    def __getitem__(self, form: str) -> list[Lemma]:
        for _, lemmas in self.rows("WHERE key = ?", form):
            return lemmas
        raise KeyError(form)

    def __iter__(self) -> Iterator[str]:
        return (form for form, _ in self.rows())

    def __len__(self) -> int:
        return self._count

    def rows(self, condition: str = "", *values: str) -> Iterator[tuple[str, list[Lemma]]]:
        with using_database(self._path):
            for form, lemmas in self._database.execute(f"SELECT * FROM forms {condition}", values):
                yield form, [Lemma(name[:-2], name[-1]) for name in lemmas.split(" ")]


def open_inventory(inventory: Table, language: str | None = None) -> Inventory:
    """`language` chooses among those of a file that has several."""
    origin = locate(inventory, language)
    path = cache_folder() / "inventories" / f"{digest(_FORMAT, origin.version())}.sqlite"
    if not is_whole(path):
        with no_garbage_collection(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SensetallyWarning)
            contents = origin.read()
            ours = [w.message.args[0] for w in caught if isinstance(w.message, SensetallyWarning)]
            _write(contents, ours, path)
        _open.cache_clear()  # It may hold the damaged file open.
    opened = _open(origin, path, ())
    opened.announce()
    return opened


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """For work that makes millions of small objects with no cycles: tracing them is slow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@lru_cache(maxsize=4)
def _open(origin: Origin, path: Path, unlisted: tuple[Lemma, ...]) -> Inventory:
    return Inventory(origin, path, unlisted)


@lru_cache(maxsize=4)
def _reopen(origin: Origin, path: Path, unlisted: tuple[Lemma, ...], fingerprint: str) -> Inventory:
    """In a worker, which may be on a machine with a cache of its own."""
    if is_whole(path):
        return _open(origin, path, unlisted)
    inventory = open_inventory(origin.name, origin.language)
    if inventory.fingerprint != fingerprint:
        raise ResourceError(f"A worker's {origin.name} differs from this machine's. Copy it there.")
    return inventory.including(unlisted)


def _write(contents: Contents, warned: list[str], path: Path) -> None:
    lemmas = sorted(contents.senses)
    senses = [json.dumps([_short(one, 3) for one in contents.senses[lemma]]) for lemma in lemmas]
    concepts = [json.dumps(_short(concept, 6)) for concept in contents.concepts]
    cases = [_letter_cases(lemma, contents) for lemma in lemmas]
    forms: dict[str, str] = {}
    for form, word, pos in contents.irregular_forms:
        forms[form] = f"{forms[form]} {word}.{pos}" if form in forms else f"{word}.{pos}"
    facts = {
        "label": contents.label,
        "language": contents.language,
        "fingerprint": hashlib.sha256(repr((lemmas, senses, concepts)).encode()).hexdigest()[:24],
        "english_glosses": contents.english_glosses,
        "words": [lemma.word for lemma in lemmas],
        "pos": "".join(lemma.pos for lemma in lemmas),
        "sense_counts": [len(contents.senses[lemma]) for lemma in lemmas],
        "lemma_counts": [sum(sense.tagged for sense in contents.senses[one]) for one in lemmas],
        "names": [n for n, own in enumerate(cases) if any(True in case for case in own)],
        "either_case": [
            n for n, own in enumerate(cases) if {True, False} in own and len(lemmas[n].word) > 1
        ],
        "synsets": contents.synsets,
        "remarks": contents.remarks,
        "warnings": warned,
        "form_count": len(forms),
    }
    with (
        caching(path) as scratch,
        using_database(path),
        closing(sqlite3.connect(scratch)) as database,
        database,
    ):
        for table, key, rows in (
            ("facts", "TEXT", ((name, json.dumps(value)) for name, value in facts.items())),
            ("senses", "INTEGER", enumerate(senses)),
            ("concepts", "INTEGER", enumerate(concepts)),
            ("forms", "TEXT", sorted(forms.items())),
        ):
            keyed = " WITHOUT ROWID" * (table == "forms")  # Or each form would be stored twice.
            database.execute(f"CREATE TABLE {table} (key {key} PRIMARY KEY, value TEXT){keyed}")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _short(record: Concept | Sense, usual: int) -> tuple[Any, ...]:
    """Without its last fields where they are empty, as they are throughout a wordnet."""
    return record if any(record[usual:]) else record[:usual]


def _letter_cases(lemma: Lemma, contents: Contents) -> list[set[bool]]:
    """For each sense, whether each of the lemma's spellings has a capital."""
    return [
        {w != w.lower() for w in contents.concepts[sense.concept].words if fold(w) == lemma.word}
        for sense in contents.senses[lemma]
    ]
