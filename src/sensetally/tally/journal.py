"""What has changed in a tally since its tables were written: each changed lemma's finished rows.

A change to one lemma cannot wait for every table to be written again, and whoever opens the tally
next should not have to work it out again.
"""

import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from io import BytesIO
from pathlib import Path

import msgspec
import polars as pl

from sensetally.errors import StorageError
from sensetally.files.atomic import keep_access, writing
from sensetally.files.cache import using_database
from sensetally.plain_types import Lemma
from sensetally.tally.tables import JOURNAL, MANIFEST, SCHEMAS, Tables, with_lemmas_from

type Parts = dict[Lemma, dict[str, bytes]]
"""For each lemma, its rows of each table, as Parquet."""
_PATIENCE_SECONDS = 120
_ADVICE = (
    "If the disk is not full, move that file away to open the tally without its latest changes."
)
_SETUP = """
    CREATE TABLE IF NOT EXISTS parts (
        revision INTEGER PRIMARY KEY AUTOINCREMENT, lemma TEXT, pos TEXT, checksum INTEGER,
        tables BLOB, UNIQUE (lemma, pos)
    )
"""


def read_journal(folder: Path, after: int = 0) -> tuple[int, Parts]:
    """The latest revision, and the lemmas that have changed `after` an earlier one."""
    path = folder / JOURNAL
    parts: Parts = {}
    if not path.exists():
        return after, parts
    with _connected(path) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'parts'").fetchone():
            return after, parts
        query = "SELECT * FROM parts WHERE revision > ? ORDER BY revision"
        rows = database.execute(query, (after,)).fetchall()
    for _, word, pos, checksum, tables in rows:
        if zlib.crc32(tables) != checksum:
            raise StorageError(f"{path} is damaged, in its rows for {word}.{pos}. {_ADVICE}")
        parts[Lemma(word, pos)] = msgspec.msgpack.decode(tables)
    return rows[-1][0] if rows else after, parts


def with_journal(tables: Tables, parts: Mapping[Lemma, Mapping[str, bytes]]) -> Tables:
    stored = {name: [own[name] for own in parts.values() if name in own] for name in SCHEMAS}
    changed = {name: pl.scan_parquet(own) for name, own in stored.items() if own}
    return with_lemmas_from(tables, changed, parts)


class Transaction:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def put(self, lemma: Lemma, tables: Tables) -> None:
        """`tables` have all that the tally says of the lemma, and nothing else."""
        files = {name: BytesIO() for name in tables if name != "sentences"}
        for name, file in files.items():
            tables[name].collect().write_parquet(file, statistics=False)
        packed = msgspec.msgpack.encode({name: file.getvalue() for name, file in files.items()})
        self._database.execute(
            "INSERT OR REPLACE INTO parts VALUES (NULL, ?, ?, ?, ?)",
            (*lemma, zlib.crc32(packed), packed),
        )


@contextmanager
def transaction(folder: Path) -> Iterator[Transaction]:
    """No other process writes meanwhile. When it ends, what was put is on the disk."""
    path = folder / JOURNAL
    if not path.exists():
        with writing(path):
            path.touch(0o600)
            keep_access(folder / MANIFEST, path)
    with _connected(path) as database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("BEGIN IMMEDIATE")
        database.execute(_SETUP)
        yield Transaction(database)
        database.execute("COMMIT")


def wait_for_writers(folder: Path) -> None:
    if (path := folder / JOURNAL).exists():
        with _connected(path) as database:
            database.execute("BEGIN IMMEDIATE")


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Only for a moment, as the folder may be replaced. It never makes the file."""
    address = f"{path.as_uri()}?mode=rw"
    with (
        using_database(path, _ADVICE),
        closing(
            sqlite3.connect(address, timeout=_PATIENCE_SECONDS, isolation_level=None, uri=True)
        ) as own,
    ):
        yield own
