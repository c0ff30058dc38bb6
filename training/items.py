"""Training sentences, their labels, and the dictionary entries that the labels point into."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched
from typing import NamedTuple

from sensetally.plain_types import Concept, Span, Tag

NO_SENSE = -1
_USAGES_A_LESSON, _PLENTY_OF_A_SENSE = 16, 12


class SenseLabel(NamedTuple):
    start: int
    end: int
    entry: int
    sense: int
    """Its place in the entry, or `NO_SENSE`."""


class WordLabel(NamedTuple):
    start: int
    end: int
    tag: Tag
    inflected: bool | None


class BondLabel(NamedTuple):
    start: int
    end: int
    is_expression: bool


@dataclass(slots=True)
class Item:
    text: str
    senses: list[SenseLabel] = field(default_factory=list)
    words: list[WordLabel] = field(default_factory=list)
    bonds: list[BondLabel] = field(default_factory=list)
    name: str = ""

    def around(self, label: SenseLabel, form: str | None = None, reach: int = 100) -> Span:
        """The words near a label, with `form` in its place."""
        left, right = self.text[: label.start], self.text[label.end :]
        left = left[-reach:].split(" ", 1)[-1] if len(left) > reach else left
        right = right[:reach].rsplit(" ", 1)[0] if len(right) > reach else right
        form = form or self.text[label.start : label.end]
        return left + form + right, len(left), len(left) + len(form)


Lesson = list[Item]
"""Usages of one entry, which share the cost of reading its definitions; or one sentence that has
no sense labels."""


@dataclass(slots=True)
class Entry:
    word: str
    pos: str
    senses: list[Concept]
    meanings: list[int] | None = None
    """A number for each sense that its synonyms in other entries share."""
    counts: list[float] | None = None
    """How often each sense was met in running text, where that is known."""


class Entries(list[Entry]):
    def add(self, entry: Entry) -> int:
        self.append(entry)
        return len(self) - 1


def example(
    text: str, start: int, end: int, entry: int, sense: int, word: WordLabel | None = None
) -> Item:
    return Item(text, [SenseLabel(start, end, entry, sense)], [word] if word else [])


def by_entry(items: Iterable[Item], entries: Entries) -> Iterator[Lesson]:
    """Running text as lessons. A common sense keeps only some of its usages, and so does a word
    with one sense, which teaches little."""
    rng, by_sense, lessons = random.Random(0), defaultdict(list), defaultdict(list)
    for item in items:
        for label in item.senses:
            by_sense[label.entry, label.sense].append((item, label))
    for (entry, sense), own in by_sense.items():
        most = round((_PLENTY_OF_A_SENSE * len(own)) ** 0.5)
        if len(entries[entry].senses) == 1 and "_" not in entries[entry].word:
            most = rng.random() < 0.3
        kept = rng.sample(own, min(len(own), most))
        lessons[entry] += [example(*item.around(label), entry, sense) for item, label in kept]
    for own in lessons.values():
        rng.shuffle(own)
        yield from map(list, batched(own, _USAGES_A_LESSON))


def count_senses(items: Iterable[Item], entries: Entries) -> None:
    for label in (label for item in items for label in item.senses if label.sense != NO_SENSE):
        entry = entries[label.entry]
        entry.counts = entry.counts or [0] * len(entry.senses)
        entry.counts[label.sense] += 1
