"""The files that a user's paths, folders and patterns stand for."""

import glob
import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sensetally.errors import InputError, SensetallyWarning
from sensetally.files.streams import STANDARD_INPUT, as_path

_NOT_CORPUS = re.compile(
    r"SOURCE\.md|(?i:(.*[-_])?(readme|licen[cs]e|copying)(\.\w+)?|thumbs\.db|desktop\.ini|"
    # What comes with a saved web page, or lies beside subtitles and transcripts.
    r".*\.(png|jpe?g|gif|svg|webp|ico|tiff?|bmp|css|js|woff2?|ttf|mp[34]|m4a|wav|mkv|avi|dtd|xsd))"
)


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Each once, and in an order that does not depend on how they were named."""
    files = {_identity(file): file for path in paths for file in _expand(path)}
    return [files[real] for real in sorted(files)]


def _identity(file: Path) -> tuple[str, ...]:
    return file.resolve().parts if isinstance(file, Path) else (str(file),)


def _matches(pattern: Path) -> list[Path]:
    """Of a pattern that no shell has expanded, such as `s3://news/2024-*.txt`."""
    if isinstance(pattern, Path):
        return [Path(name) for name in glob.glob(str(pattern), recursive=True)]  # noqa: PTH207
    found = map(pattern.fs.unstrip_protocol, pattern.fs.glob(pattern.path))
    return [match for match in map(as_path, found) if not match.name.startswith(".")]


def _expand(path: Path) -> list[Path]:
    is_local = isinstance(path, Path)
    # Unlike Path.exists, this does not raise for a whole paragraph given as a name.
    exists = os.path.exists(path) if is_local else path.exists()  # noqa: PTH110
    if not exists and glob.has_magic(str(path)) and (matches := _matches(path)):
        return [file for match in matches for file in _expand(match)]
    if str(path) != STANDARD_INPUT and not exists:
        hint = " For text in memory, use learn_text or tag_text." if " " in str(path) else ""
        raise InputError(f"{str(path)[:200]} does not exist. Check the path.{hint}")
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    skipped: list[Path] = []
    walk: Any = os.walk(path, followlinks=True) if is_local else path.walk()
    for folder, folders, names in walk:
        if {"manifest.json", "senses.parquet"} <= set(names):  # A tally kept beside its corpus.
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in (name for name in names if not name.startswith((".", "~$"))):
            (skipped if _NOT_CORPUS.fullmatch(name) else files).append(as_path(folder) / name)
    if skipped:
        names = sorted({file.name for file in skipped})
        shown = ", ".join(names[:5]) + f" and {len(names) - 5:,} more" * (len(names) > 5)
        warnings.warn(
            f"{path}: skipped {shown}. Name a file to have it read.",
            SensetallyWarning,
            stacklevel=2,
        )
    if not files:
        raise InputError(f"The folder {path} has no files to read.")
    return files
