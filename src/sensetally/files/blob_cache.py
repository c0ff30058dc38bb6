"""Many small values in one file of the cache."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from sensetally.files.atomic import writing
from sensetally.files.cache import SelfClosing, cache_folder, using_database

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_SETUP = """
    PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;
    CREATE TABLE IF NOT EXISTS items (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB)
"""


class BlobCache:
    """Bytes by key, shared safely between processes. What is damaged counts as missing. Where the
    cache is read-only, new values last as long as the process."""

    def __init__(self, name: str) -> None:
        self._path = path = cache_folder() / f"{name}.sqlite"
        self._is_writable = all(os.access(p, os.W_OK) for p in (path, path.parent) if p.exists())
        self._unsaved: dict[str, bytes] = {}
        self._database: sqlite3.Connection | None = None
        self._opened: os.stat_result | None = None

    def keys(self) -> set[str]:
        rows = self._use(lambda database: database.execute("SELECT key FROM items").fetchall())
        return {key for (key,) in rows} | self._unsaved.keys()

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        """The values of those keys that are present."""
        keys, query = list(keys), "SELECT key, checksum, value FROM items WHERE key = ?"
        rows = self._use(
            lambda database: [row for key in keys for row in database.execute(query, (key,))]
        )
        # SQLite reads a page that was cut short as if it ended in zeros.
        whole = {key: value for key, checksum, value in rows if value and crc32(value) == checksum}
        return whole | {key: self._unsaved[key] for key in keys if key in self._unsaved}

    def put(self, items: Mapping[str, bytes]) -> None:
        def insert(database: sqlite3.Connection) -> None:
            rows = ((key, crc32(value), value) for key, value in items.items())
            with database:
                database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", rows)

        if self._is_writable:
            self._use(insert)
        else:
            self._unsaved |= items

    def _use[Result](self, action: Callable[[sqlite3.Connection], Result]) -> Result:
        with writing(self._path), using_database(self._path):
            try:
                return action(self._database or self._connect())
            except sqlite3.DatabaseError as error:
                is_damaged = getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)
                if self._is_writable and not is_damaged:
                    raise
            self._discard()
            return action(self._connect() if self._is_writable else self._open(":memory:"))

    def _connect(self) -> sqlite3.Connection:
        if not self._is_writable:
            # Even to read, SQLite makes files beside it, unless it is told that nothing changes.
            return self._open(f"{self._path.resolve().as_uri()}?mode=ro&immutable=1")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        return self._open(self._path.resolve().as_uri())

    def _open(self, location: str) -> sqlite3.Connection:
        self._database = SelfClosing(location, timeout=600, uri=True, check_same_thread=False)
        if self._is_writable:
            self._opened = self._path.stat()
        self._database.executescript(_SETUP)
        return self._database

    def _discard(self) -> None:
        with suppress(FileNotFoundError):  # Another process may have replaced the file already.
            is_ours = self._opened and os.path.samestat(self._opened, self._path.stat())
            if self._database:
                self._database.close()
            for suffix in ("-wal", "-shm", "") if is_ours else ():
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)
