"""Which pairs of usages to compare."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from sensetally.errors import InputError, listing
from sensetally.files.frames import table_source
from sensetally.files.table_reader import Columns, read_table
from sensetally.plain_types import Array, Frame, Lemma, Table, Usage
from sensetally.stats.ragged import groups

MOST_PAIRS = 20_000_000
PAIR = Columns({"id1": ["usage1", "usage", "identifier1"], "id2": ["usage2", "identifier2"]})
type NamedPairs = Table | Iterable[tuple[str, str]]
type Pairs = tuple[Sequence[Usage], Array, Array]
"""One lemma's usages, and the places among them of each pair's two members."""


def chosen_pairs(usages: Sequence[Usage], pairs: NamedPairs | None) -> Array:
    """Two rows of places among the usages."""
    return _all_pairs(usages) if pairs is None else _named_pairs(usages, pairs)


def by_lemma(usages: Sequence[Usage], pairs: Array) -> Iterator[tuple[Array, Pairs]]:
    """Each lemma's pairs, with their places among all the pairs."""
    for _, own in groups(_lemma_numbers(usages)[pairs[0]]):
        used, places = np.unique(pairs[:, own], return_inverse=True)
        yield own, ([usages[row] for row in used], places[0], places[1])


def check_distinct_ids(usages: Sequence[Usage]) -> None:
    if repeated := [name for name, times in Counter(u.id for u in usages).items() if times > 1]:
        raise InputError(f"Pairs name usages by id, and these ids repeat:{listing(repeated)}")


def _lemma_numbers(usages: Sequence[Usage]) -> Array:
    numbers: dict[Lemma, int] = {}
    return np.array([numbers.setdefault(usage.lemma, len(numbers)) for usage in usages])


def _all_pairs(usages: Sequence[Usage]) -> Array:
    lemmas = [rows for _, rows in groups(_lemma_numbers(usages))]
    if (count := sum(len(rows) * (len(rows) - 1) // 2 for rows in lemmas)) > MOST_PAIRS:
        raise InputError(
            f"The usages make {count:,} pairs, past the limit of {MOST_PAIRS:,}. Name some "
            "with --pairs."
        )
    return np.hstack([rows[np.stack(np.triu_indices(len(rows), 1))] for rows in lemmas])


def _named_pairs(usages: Sequence[Usage], pairs: NamedPairs) -> Array:
    check_distinct_ids(usages)
    if isinstance(pairs, str | os.PathLike | Frame):
        named = [
            (f"{row.source}, line {row.line}", row.text("id1"), row.text("id2"))
            for row in read_table(table_source(pairs, "pairs"), PAIR)
        ]
    else:
        named = [(f"pair {n}", str(a), str(b)) for n, (a, b) in enumerate(pairs, 1)]
    places = {usage.id: row for row, usage in enumerate(usages)}
    for where, *ids in named:
        if unknown := [name for name in ids if name not in places]:
            raise InputError(f"{where}: no usage has the id {unknown[0]!r}.")
        if len({usages[places[name]].lemma for name in ids}) > 1:
            raise InputError(f"{where}: {ids[0]} and {ids[1]} are usages of different lemmas.")
    return np.array([(places[a], places[b]) for _, a, b in named], np.int64).reshape(-1, 2).T
