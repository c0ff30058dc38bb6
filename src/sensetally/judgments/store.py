"""An annotation store: one SQLite file with a task's items, its annotators and their answers.

docs/formats.md describes it; a change needs a new version.
"""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from sensetally.errors import InputError, OptionError, StorageError
from sensetally.files.atomic import replacing
from sensetally.files.cache import using_database
from sensetally.files.outputs import check_not_standard_output
from sensetally.plain_types import fold

VERSION = 2
CROWD = "crowd"
type Item = dict[str, Any]
"""`lemma`, `batch`, `usages` (id, context, start, end), `senses` (id, gloss, ...), `control`."""
type Answer = dict[str, int | None] | list[str] | int | None
"""Ratings of senses, some labels or words, or one rating. None is "cannot decide"."""
_APPLICATION = 0x53544C59
_ADVICE = "Free some space; no acknowledged judgment is lost."
_SCHEMA = f"""
    PRAGMA application_id={_APPLICATION}; PRAGMA user_version={VERSION};
    CREATE TABLE settings (value TEXT NOT NULL);
    CREATE TABLE items (number INTEGER PRIMARY KEY, content TEXT NOT NULL);
    CREATE TABLE annotators (name TEXT PRIMARY KEY, token TEXT UNIQUE NOT NULL);
    CREATE TABLE answers (
        annotator TEXT NOT NULL, item INTEGER NOT NULL, answer TEXT NOT NULL, comment TEXT NOT NULL,
        time TEXT DEFAULT CURRENT_TIMESTAMP, undone INTEGER DEFAULT 0, assignment TEXT
    );
    CREATE UNIQUE INDEX standing ON answers (annotator, item) WHERE NOT undone;
"""


class Saved(NamedTuple):
    """A row of `answers`."""

    id: int
    annotator: str
    item: int
    answer: Answer
    comment: str
    is_undone: bool
    assignment: str | None = None
    """Mechanical Turk's id of the work that it came from. Format 1 lacks this column."""


def is_store(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and int.from_bytes(header[68:]) == _APPLICATION


def create_store(path: Path, settings: Mapping[str, Any], items: Sequence[Item]) -> None:
    check_not_standard_output(path, "An annotation store")
    if path.exists():
        raise StorageError(f"{path} exists. To go on with a store: sensetally annotate {path}")
    with (
        replacing(path) as scratch,
        using_database(path, _ADVICE),
        closing(sqlite3.connect(scratch)) as database,
    ):
        scratch.chmod(0o600)  # It holds the private links.
        database.executescript(_SCHEMA)
        with database:
            own = {**settings, "owner": secrets.token_urlsafe(16)}
            database.execute("INSERT INTO settings VALUES (?)", (json.dumps(own),))
            database.executemany(
                "INSERT INTO items VALUES (?, ?)", enumerate(map(json.dumps, items))
            )


@contextmanager
def open_store(path: Path) -> Iterator["Store"]:
    if not is_store(path):
        raise InputError(f"{path} is not an annotation store.")
    with (
        using_database(path, _ADVICE),
        closing(
            sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        ) as database,
    ):
        yield Store(path, database)


def check_names(names: Iterable[str], known: Iterable[str] = ()) -> None:
    """Tables take Ann and ann for one annotator, so a store must not take them for two."""
    taken = list(known)
    for name in (one for one in names if one not in taken):
        if not name.strip() or not name.isprintable():
            raise OptionError(f"{name!r} cannot be an annotator's name.")
        if twin := next((one for one in taken if fold(one) == fold(name)), None):
            raise OptionError(
                f"The annotators {twin!r} and {name!r} could not be told apart. Write {twin!r} "
                "for the same person, or choose another name."
            )
        taken.append(name)


class Store:
    def __init__(self, path: Path, database: sqlite3.Connection) -> None:
        self.path, self._database, self._lock = path, database, RLock()
        if self._version() > VERSION:
            raise StorageError(f"{path} is from a newer sensetally. Upgrade it.")
        self._run("PRAGMA synchronous=FULL")
        self.settings: dict[str, Any] = json.loads(self._run("SELECT value FROM settings")[0][0])
        self.task: str = self.settings["task"]
        self.items: list[Item] = [
            json.loads(row[0]) for row in self._run("SELECT content FROM items ORDER BY number")
        ]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around every change, and the reading that it rests on. No other thread or process comes
        between. At the end all of it is on disk, or none."""
        with self._lock, using_database(self.path, _ADVICE), self._database:
            self._run("BEGIN IMMEDIATE")
            if self._version() == 1:
                self._run("ALTER TABLE answers ADD COLUMN assignment TEXT")
                self._run(f"PRAGMA user_version={VERSION}")
            yield

    def tokens(self) -> dict[str, str]:
        """What each annotator's private link ends in."""
        return dict(self._run("SELECT name, token FROM annotators ORDER BY rowid"))

    def invite(self, names: Sequence[str]) -> None:
        with self.changing():
            check_names(names, self.tokens())
            for name in names:
                token = secrets.token_urlsafe(16)
                self._run("INSERT OR IGNORE INTO annotators VALUES (?, ?)", name, token)

    def changes(self) -> int:
        """A count that every answer and every undoing raises."""
        return int(self._run("SELECT count(*) + total(undone) FROM answers")[0][0])

    def standing(self) -> list[Saved]:
        """Every answer that counts, oldest first."""
        return self._answers("NOT undone ORDER BY rowid")

    def answered(self, annotator: str) -> dict[int, int]:
        """The id of the annotator's standing answer to each item."""
        query = "SELECT item, rowid FROM answers WHERE annotator = ? AND NOT undone"
        return dict(self._run(query, annotator))

    def saved(self, annotator: str, item: int) -> Saved | None:
        """The answer that stands."""
        found = self._answers("annotator = ? AND item = ? AND NOT undone", annotator, item)
        return found[0] if found else None

    def latest(self, annotator: str, item: int) -> Saved | None:
        """The answer that stands, or else the one that was undone last."""
        condition = "annotator = ? AND item = ? ORDER BY rowid DESC LIMIT 1"
        return next(iter(self._answers(condition, annotator, item)), None)

    def by_id(self, annotator: str, id: int) -> Saved | None:
        return next(iter(self._answers("annotator = ? AND rowid = ?", annotator, id)), None)

    def record(
        self, annotator: str, item: int, answer: Answer, comment: str, assignment: str | None = None
    ) -> None:
        self.withdraw(annotator, item)
        self._run(
            "INSERT INTO answers (annotator, item, answer, comment, assignment) "
            "VALUES (?, ?, ?, ?, ?)",
            *(annotator, item, json.dumps(answer), comment, assignment),
        )

    def withdraw(self, annotator: str, item: int, assignment: str | None = None) -> bool:
        """Whether there was an answer to withdraw. It stays in the file, marked as undone. One
        that came from another `assignment` than this is left standing."""
        query = (
            "UPDATE answers SET undone = 1 WHERE annotator = ? AND item = ? AND NOT undone "
            "AND coalesce(assignment = ?, TRUE)"
        )
        return self._database.execute(query, (annotator, item, assignment)).rowcount > 0

    def _answers(self, condition: str, *values: object) -> list[Saved]:
        rows = self._run(f"SELECT rowid, * FROM answers WHERE {condition}", *values)
        return [
            Saved(id, annotator, item, _loaded(answer), comment, bool(undone), *rest)
            for id, annotator, item, answer, comment, _, undone, *rest in rows
        ]

    def _version(self) -> int:
        return int(self._run("PRAGMA user_version")[0][0])

    def _run(self, query: str, *values: object) -> list[Any]:
        with self._lock, using_database(self.path, _ADVICE):
            return self._database.execute(query, values).fetchall()


def _loaded(text: str) -> Answer:
    answer: Answer = json.loads(text)
    # Format 1 took words that end in half of a character, which nothing can write out.
    if isinstance(answer, list):
        return [word.encode(errors="replace").decode() for word in answer]
    return answer
