"""Opens a tally's folder, which another process may replace at any moment."""

import json
import os
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import polars as pl
from polars.exceptions import PanicException, PolarsError

from sensetally.errors import StorageError
from sensetally.plain_types import PathLike
from sensetally.tally.journal import Parts, read_journal, with_journal
from sensetally.tally.manifest import Manifest
from sensetally.tally.tables import FORMAT, MANIFEST, SCHEMAS, VERSION, Tables, file_name
from sensetally.tally.upgrade import from_format_1

_DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError),
    *(msgspec.ValidationError, PolarsError, PanicException),
)


class Stored(NamedTuple):
    stamp: object
    manifest: Manifest
    tables: Tables
    """As they were last written, without the journal."""
    revision: int
    journal: Parts


def read(path: PathLike) -> tuple[Manifest, Tables]:
    stored = read_stored(path)
    return stored.manifest, with_journal(stored.tables, stored.journal)


def read_stored(path: PathLike, earlier: Stored | None = None) -> Stored:
    """Only what has changed since `earlier` is read."""
    home = Path(path).resolve()
    while True:
        folder, stamp = place_of(home), stamp_of(home)
        try:
            if earlier is None or earlier.stamp != stamp:
                earlier = Stored(stamp, *_read_tables(path, folder, home), 0, {})
            revision, parts = read_journal(folder, earlier.revision)
            if _is_still(home, folder, stamp):
                return earlier._replace(revision=revision, journal=earlier.journal | parts)
        except StorageError:
            if _is_still(home, folder, stamp):
                raise


def _is_still(home: Path, folder: Path, stamp: object) -> bool:
    return (folder, stamp) == (place_of(home), stamp_of(home))


def partial_of(folder: Path) -> Path:
    """Where a run works until it replaces the folder."""
    return folder.with_name(f"{folder.name}.partial")


def spare_of(folder: Path) -> Path:
    """Where a tally waits for the instant in which it is replaced."""
    return partial_of(folder) / "old"


def place_of(folder: Path) -> Path:
    is_aside = not os.path.exists(folder) and os.path.exists(spare_of(folder))  # noqa: PTH110
    return spare_of(folder) if is_aside else folder


def stamp_of(folder: Path) -> object:
    """It differs each time that the tables are written."""
    try:
        status = (place_of(folder) / MANIFEST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _read_tables(path: PathLike, folder: Path, home: Path) -> tuple[Manifest, Tables]:
    stored = read_manifest(folder)
    if stored is None:
        if (folder / file_name("senses")).exists():
            raise StorageError(
                f"{path} is damaged: cannot read {MANIFEST}. Learn it again, under another name."
            )
        problem = "is not a tally" if folder.exists() else "does not exist"
        raise StorageError(f"{path} {problem}. Make one with: sensetally learn CORPUS -o {path}")
    name = MANIFEST
    try:
        if stored["version"] > VERSION:
            raise StorageError(
                f"{path} has format {stored['version']}, and this sensetally reads up to "
                f"{VERSION}. Upgrade sensetally."
            )
        tables = {}
        for table in stored["tables"]:
            name = file_name(table)
            tables[table] = _read_table(folder / name, stored.get("checksums", {}).get(table))
        name = MANIFEST
        if stored["version"] == 1:
            stored, tables = from_format_1(stored, tables, home)
        for table, rows in tables.items():
            if rows.collect_schema() != SCHEMAS[table]:
                name = file_name(table)
                raise ValueError("it has other columns")
        manifest = msgspec.convert(stored, Manifest)
    except _DAMAGE as error:
        raise StorageError(
            f"{path} is damaged: cannot read {name} ({error}). Learn it again."
        ) from error
    return with_paths(manifest, lambda path: os.path.normpath(home / path)), tables


def _read_table(path: Path, expected: int | None) -> pl.LazyFrame:
    # Held as bytes, so that an open tally outlives the next run into its folder.
    content = path.read_bytes()
    if expected is None:  # Format 1 kept none, so only reading it all can tell.
        return pl.read_parquet(content).lazy()
    if expected != zlib.crc32(content):
        raise ValueError("it has changed since it was written")
    return pl.scan_parquet(content)


def with_paths(manifest: Manifest, changed: Callable[[str], str | None]) -> Manifest:
    inventory, model = manifest.inventory, manifest.model
    return replace(
        manifest,
        inventory=replace(inventory, path=inventory.path and changed(inventory.path)),
        model=replace(model, path=model.path and changed(model.path)),
    )


def read_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except OSError, ValueError:
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None
