"""Keeps a uniform sample of the candidates of each stratum: a lemma within a group of texts.

Each sentence has one pseudo-random priority, and a stratum's sample is its candidates of lowest
priority. Samples therefore merge in any order, and lemmas share their sentences. The priority comes
from the sentence's text, so its repeats fall together, and are kept once.
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from sensetally.plain_types import Array
from sensetally.stats.ragged import rank_in_run

CANDIDATE = np.dtype(
    [
        ("lemma", np.int32),
        ("group", np.int16),
        ("priority", np.uint64),
        ("sentence", np.uint32),  # Where its text is kept.
        ("start", np.int32),
        ("end", np.int32),
        ("trusted", np.bool_),  # A usage already: the corpus or the user said so.
        ("row", np.int32),  # In a usage table.
        ("repeats", np.int32),  # The candidates in later copies of its sentence.
    ]
)
MOST_GROUPS = 10_000
_MERGE_AFTER = 500_000
_MOST_COUNTED = 8_000_000
_SURE = 6.0  # Standard errors.


def priorities(seed: int, texts: Sequence[str], positions: Array) -> Array:
    """SplitMix64 over the seed, each text and its row of positions."""
    digests = b"".join(blake2b(text.encode(), digest_size=8).digest() for text in texts)
    state: Array = np.frombuffer(digests, "<u8") ^ np.uint64(seed * 0xD1342543DE82EF95 % 2**64)
    for column in (*positions.T.astype(np.uint64), 0):
        state = state + 0x9E3779B97F4A7C15
        state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9
        state = (state ^ (state >> 27)) * 0x94D049BB133111EB
        state = (state ^ (state >> 31)) + column
    return state


def strata_of(candidates: Array) -> Array:
    strata: Array = candidates["lemma"].astype(np.int64) * MOST_GROUPS + candidates["group"]
    return strata


def _joined(parts: list[Array]) -> Array:
    """As bytes, which is many times faster than field by field."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(CANDIDATE)


def _sort_keys(candidates: Array, lemmas: int) -> Array:
    """The stratum, above as much of the priority as fits. With one key, a stable sort can use the
    order of what was kept before. Ties stay in the order of the corpus."""
    groups = int(candidates["group"].max(initial=0)) + 1
    bits = np.uint64(max((lemmas * groups).bit_length(), 1))
    strata = candidates["lemma"].astype(np.uint64) * groups + candidates["group"].astype(np.uint64)
    keys: Array = strata << (np.uint64(64) - bits) | candidates["priority"] >> bits
    return keys


class CutOffs(NamedTuple):
    """The strata that are full, in order, and the highest priority that each has kept."""

    strata: Array = np.array([np.iinfo(np.int64).max])
    priorities: Array = np.zeros(1, np.uint64)

    def admit(self, candidates: Array) -> Array:
        strata = strata_of(candidates)
        places = np.searchsorted(self.strata, strata)
        has_room: Array = self.strata[places] != strata
        return has_room | (candidates["priority"] <= self.priorities[places])


class Sample:
    def __init__(self, limits: Array) -> None:
        """`limits` has the most candidates to keep for each lemma, in each group."""
        self._limits = limits
        self._parts = [np.zeros(0, CANDIDATE)]
        self._counts = [np.zeros((2, 0), np.int64)]
        self.cut_offs = CutOffs()

    def add(self, candidates: Array, counts: Array) -> None:
        """`counts` has strata and their numbers of candidates, admitted or not, as two rows."""
        self._parts.append(candidates)
        self._counts.append(counts)
        fresh = sum(map(len, self._parts[1:])) + sum(one.shape[1] for one in self._counts[1:])
        if fresh > max(len(self._parts[0]) // 2, _MERGE_AFTER):
            self._merge()

    def finish(self) -> tuple[Array, Array]:
        """The candidates in order of priority, and the counts of the whole corpus, less repeats."""
        self._merge()
        [kept], [counts] = self._parts, self._counts
        counts = np.stack([counts[0], _without_repeats(kept, *counts)])
        return kept.take(np.argsort(kept["priority"], kind="stable")), counts

    def _merge(self) -> None:
        strata, counts = np.hstack(self._counts)
        distinct, places = np.unique(strata, return_inverse=True)
        self._counts = [np.stack([distinct, np.bincount(places, counts).astype(np.int64)])]
        whole, self._parts = _joined(self._parts), []
        order = np.argsort(_sort_keys(whole, len(self._limits)), kind="stable")
        order = _first_copies(whole, order)
        strata = strata_of(whole)[order]
        room = self._limits[strata // MOST_GROUPS] - rank_in_run(strata)
        full = strata[room == 1], whole["priority"][order[room == 1]]
        self.cut_offs = CutOffs(*map(np.append, full, CutOffs(), strict=False))
        self._parts = [whole.take(order[room > 0])]


def _first_copies(candidates: Array, order: Array) -> Array:
    """`order`, less the candidates in later copies of a sentence, which its `repeats` count."""
    priority, strata = candidates["priority"][order], strata_of(candidates)[order]
    opens = np.ones(len(order), bool)
    opens[1:] = (priority[1:] != priority[:-1]) | (strata[1:] != strata[:-1])
    firsts = order[np.flatnonzero(opens)[np.cumsum(opens) - 1]]
    is_copy = candidates["sentence"][order] != candidates["sentence"][firsts]
    np.add.at(candidates["repeats"], firsts[is_copy], 1 + candidates["repeats"][order[is_copy]])
    kept: Array = order[~is_copy]
    return kept


def _without_repeats(kept: Array, strata: Array, counts: Array) -> Array:
    """Exact where a stratum is kept whole. Elsewhere the repeats in its sample set bounds, and its
    priorities tell the rest: the nth lowest of N uniform numbers is near n / N."""
    places = np.searchsorted(strata, strata_of(kept))
    size, repeats = (np.bincount(places, w, len(strata)) for w in (None, kept["repeats"]))
    reach = np.zeros(len(strata))
    np.maximum.at(reach, places, (kept["priority"] + 1.0) / 2.0**64)
    told = size / np.maximum(reach, 1e-30)
    least, most = counts * (1 - repeats / np.maximum(size + repeats, 1)), counts - repeats
    # One sentence that is repeated very often may not be in the sample at all.
    is_missed = (
        (size > 0) & (size + repeats < counts) & (told * (1 + _SURE / np.sqrt(size + 1e-9)) < least)
    )
    return np.rint(np.where(is_missed, told, np.clip(told, least, most))).astype(np.int64)


class RepeatCounter:
    """Counts the repeats among priorities: exactly up to some millions, and then from a sample."""

    def __init__(self) -> None:
        self._parts, self._total, self._halvings = [np.zeros(0, np.uint64)], 0, 0

    def add(self, priorities: Array) -> None:
        self._total += len(priorities)
        self._parts.append(self._sampled(priorities))
        if sum(map(len, self._parts)) > _MOST_COUNTED:
            distinct = np.unique(np.concatenate(self._parts))
            self._halvings += len(distinct) > _MOST_COUNTED // 2
            self._parts = [self._sampled(distinct)]

    def count(self) -> int:
        return max(self._total - (len(np.unique(np.concatenate(self._parts))) << self._halvings), 0)

    def _sampled(self, priorities: Array) -> Array:
        sampled: Array = priorities[priorities <= np.uint64((2**64 - 1) >> self._halvings)]
        return sampled
