"""A step of labelled lessons: sentences, with the senses that their words compete for."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sensetally.encoder.windows import Cutter
from sensetally.plain_types import Array, Span
from sensetally.sense_model.definitions import definition
from training.items import NO_SENSE, Entry, Lesson, SenseLabel
from training.material import Material
from training.packing import Packed, pack
from training.styles import recased, restyled

DISTRACTORS = 9
Lessons = Sequence[tuple[str, Lesson]]
"""Each with the name of its source."""


@dataclass
class LessonStep:
    packed: Packed
    """Its spans are the tagged words, the bonds, the usages and the definitions, in that order."""
    tags: Array
    """(4, words): tag, inflected or -1, whether it is from SemCor, and whether it looks plural."""
    bonds: Array
    options: Array
    """(3, senses): entry, headword and meaning."""
    commonness: Array
    """For each sense, its weight as the answer to "which of these is commonest?"."""
    usages: Array
    """(2, usages): entry, and the right option or `NO_SENSE`."""
    log_priors: Array
    """(usages, senses). The model is given how often each label occurs, so it need not learn it."""


class LessonMaker:
    def __init__(self, material: Material, sources: Iterable[str], cutter: Cutter) -> None:
        self._material, self._cutter = material, cutter
        self._counts = {
            source: Counter(
                label[2:] for item in chain(*material.sources[source]) for label in item.senses
            )
            for source in sources
        }

    def step(self, lessons: Lessons, rng: random.Random) -> LessonStep:
        entries = self._material.entries
        items = [(source, recased(item.text, rng), item) for source, own in lessons for item in own]
        words, bonds, usages = (
            [(source, text, label) for source, text, item in items for label in getattr(item, kind)]
            for kind in ("words", "bonds", "senses")
        )
        shown, counted = defaultdict(set), set()
        for source, _, label in usages:
            shown[label.entry].add(label.sense)
            counted.update([label.entry] * (source in ("semcor", "elexis", "wiktionary")))
        chosen = {n: some_senses(entries[n], own - {NO_SENSE}, rng) for n, own in shown.items()}
        options = [(number, place) for number, places in chosen.items() for place in places]
        definitions = [
            span for pair in chosen.items() for span in defined(self._material, *pair, rng)
        ]
        spans = [(text, *label[:2]) for _, text, label in (*words, *bonds, *usages)]
        tags = [
            (
                word.tag,
                -1 if word.inflected is None else word.inflected,
                source.startswith("semcor"),
                # Rare, and the whole point of the output: `glasses` that are not a plural.
                word.inflected is False and text[word.end - 1] == "s" != text[word.end - 2],
            )
            for source, text, word in words
        ]
        commonness = [
            counts[place] / (sum(counts) + 2)
            if n in counted and (counts := entries[n].counts)
            else 0
            for n, place in options
        ]
        return LessonStep(
            pack(self._cutter, spans + definitions, len(definitions)),
            np.array(tags, np.int64).reshape(-1, 4).T,
            np.array([bond.is_expression for _, _, bond in bonds], np.float32),
            np.array([_describe(entries[n], n, place) for n, place in options], np.int64)
            .reshape(-1, 3)
            .T,
            np.array(commonness, np.float32),
            *self._answers([(source, label) for source, _, label in usages], chosen),
        )

    def _answers(
        self, labels: list[tuple[str, SenseLabel]], chosen: Mapping[int, list[int]]
    ) -> tuple[Array, Array]:
        ends = np.cumsum([0, *map(len, chosen.values())]).tolist()
        firsts = dict(zip(chosen, ends, strict=False))
        usages = np.zeros((2, len(labels)), np.int64)
        log_priors = np.zeros((len(labels), ends[-1]), np.float32)
        for row, (source, (_, _, entry, sense)) in enumerate(labels):
            places, first = chosen[entry], firsts[entry]
            usages[:, row] = entry, NO_SENSE if sense == NO_SENSE else first + places.index(sense)
            seen = np.array([self._counts[source][entry, place] + 0.5 for place in places])
            log_priors[row, first : first + len(places)] = np.log(seen / seen.mean())
        return usages, log_priors


def some_senses(entry: Entry, shown: set[int], rng: random.Random) -> list[int]:
    """Those that are shown, and some others."""
    others = [place for place in range(len(entry.senses)) if place not in shown]
    return sorted([*shown, *rng.sample(others, min(DISTRACTORS, len(others)))])


def defined(material: Material, number: int, places: list[int], rng: random.Random) -> list[Span]:
    entry = material.entries[number]
    patterns = {place: material.patterns.get((number, place), "") for place in places}
    return [definition(entry.word, concept) for concept in restyled(entry, patterns, rng)]


def _describe(entry: Entry, number: int, place: int) -> tuple[int, int, int]:
    meaning = entry.meanings[place] if entry.meanings else -1 - (number << 10 | place)
    return number, zlib.crc32(entry.word.encode()), meaning
