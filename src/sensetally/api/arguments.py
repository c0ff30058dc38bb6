"""Arguments that mean the same in several public functions."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sensetally.errors import InputError, OptionError
from sensetally.files.cache import file_digest
from sensetally.files.encodings import remember_encoding
from sensetally.plain_types import Frame, Lemma, PathLike, Table
from sensetally.tally.tally import Tally, load

if TYPE_CHECKING:
    from sensetally.inventory.inventory import Inventory

type Paths = PathLike | Iterable[PathLike]
type Lemmas = str | Iterable[str] | os.PathLike[str]
"""Names such as `bank.n` or `bank`, in a list or with commas between; or a `Path` to a list."""


def as_tally(tally: Tally | PathLike) -> Tally:
    return tally if isinstance(tally, Tally) else load(tally)


def as_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def as_tables(tables: Paths | Frame) -> Sequence[Path | Frame]:
    return [tables] if isinstance(tables, Frame) else as_paths(tables)


def lemma_names(lemmas: Lemmas) -> list[str]:
    if isinstance(lemmas, os.PathLike):
        from sensetally.inventory.lookup import read_list

        return read_list(Path(lemmas))
    names = lemmas.split(",") if isinstance(lemmas, str) else map(str, lemmas)
    return [name.strip() for name in names if name.strip()]


def lemmas_in(tally: Tally, lemmas: Lemmas | None) -> list[Lemma] | None:
    """Those of the tally's lemmas with usages that the names stand for."""
    if lemmas is None:
        return None
    return list(dict.fromkeys(one for name in lemma_names(lemmas) for one in tally.sampled(name)))


def language_of(lang: str | None, tally: Tally | None) -> str:
    from sensetally.language.registry import checked_code

    return checked_code(lang or (tally.manifest.settings.lang if tally is not None else "en"))


def inventory_of(inventory: Table | None, tally: Tally | None, lang: str | None) -> Table:
    """The one that was named, or else the tally's, or else the language's wordnet."""
    from sensetally.language.registry import default_dictionary

    if inventory is None and tally is not None:
        record = tally.manifest.inventory
        found = find_recorded(record.name, record.path, "dictionary", "Name it with --inventory.")
        # Unless the file has been saved again since, perhaps as UTF-8.
        file, (encoding, version) = Path(found).expanduser(), record.encoding or (None, None)
        if file.is_file() and (version is None or version == file_digest(file)):
            remember_encoding(file, encoding)
        return found
    return default_dictionary(lang or "en") if inventory is None else inventory


def dictionary_of(
    inventory: Table | None, tally: Tally | None, lang: str | None = None
) -> "Inventory":
    """Opens `inventory_of` with the tally's edits. It must have the tally's senses."""
    from sensetally.inventory.inventory import open_inventory
    from sensetally.tally.edits import as_edited
    from sensetally.tally.pairing import check_dictionary

    opened = open_inventory(inventory_of(inventory, tally, lang), language_of(lang, tally))
    opened = as_edited(opened, tally)
    if tally is not None:
        check_dictionary(tally, opened)
    return opened


def find_recorded(name: str, path: str | None, what: str, advice: str) -> str:
    """A file that a manifest names: where it lay beside the tally, or else as it was given."""
    if path is None:
        return name
    for place in (path, name):
        if Path(place).expanduser().exists():
            return place
    raise InputError(f"The tally's {what}, {name}, is no longer at {path}. {advice}")


def named_tallies(tallies: Sequence[Tally | PathLike]) -> dict[str, Tally]:
    """By their paths, or else by their places."""
    names = [
        f"tally {n}" if isinstance(one, Tally) else str(one) for n, one in enumerate(tallies, 1)
    ]
    if len(set(names)) < len(names):
        raise OptionError("The same tally is named twice.")
    return dict(zip(names, map(as_tally, tallies), strict=True))


def check_one_input(corpus: object, usages: object) -> None:
    if (corpus is None) == (usages is None):
        raise OptionError("Give either a corpus or --usages FILE, and not both.")
