"""Tuning data, as a model reads it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sensetally.inventory.inventory import Inventory
from sensetally.plain_types import Array, Concept, Lemma, Sense, Span, Usage
from sensetally.sense_model.calibration import Calibration
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.sense_vectors import Parts
from sensetally.sense_model.vectors import usage_vectors
from training.items import Entries, Item


@dataclass(frozen=True)
class Case:
    """One entry of one dictionary, with some usages whose senses are known."""

    lemma: Lemma
    concepts: Sequence[Concept]
    spans: Sequence[Span]
    gold: Array
    """(usages, senses). What a row lacks of 1 is `other`."""
    counts: Sequence[int] = ()
    usages: Array = field(default_factory=lambda: np.zeros(0))
    parts: Parts | None = None

    @cached_property
    def is_listed(self) -> Array:
        return self.gold.any(axis=1)

    @cached_property
    def senses(self) -> list[Sense]:
        return [Sense("", 0, count) for count in self.counts or [0] * len(self.concepts)]

    @property
    def shares(self) -> Array:
        return self.gold.sum(axis=0) / self.gold.sum()

    def bare(self) -> "Case":
        word = self.lemma.word.replace("_", " ")
        concepts = [Concept((word,), one.gloss) for one in self.concepts]
        return replace(self, concepts=concepts, counts=())

    def shuffled(self) -> "Case":
        order = np.random.default_rng(len(self.spans)).permutation(len(self.concepts))
        return replace(self, concepts=[self.concepts[n] for n in order], gold=self.gold[:, order])

    def cosines(self, calibration: Calibration) -> Array:
        return self.usages[:, :-1] @ self.parts.blended(calibration).T


Sets = dict[str, list[Case]]


def cases_of(items: Iterable[Item], entries: Entries) -> list[Case]:
    """Of the entries that the items' labels name."""
    labelled = defaultdict(list)
    for item in items:
        for label in item.senses:
            if label.sense >= 0:
                labelled[label.entry].append(((item.text, label.start, label.end), label.sense))
    return [
        Case(
            Lemma(entry.word, entry.pos),
            entry.senses,
            spans,
            np.eye(len(entry.senses))[list(senses)],
        )
        for number, own in labelled.items()
        for entry, (spans, senses) in [(entries[number], zip(*own, strict=True))]
    ]


def listed_cases(usages: Iterable[Usage], inventory: Inventory) -> list[Case]:
    by_lemma, cases = defaultdict(list), []
    for usage in usages:
        by_lemma[inventory.number_of(usage.lemma)].append(usage)
    for number, own in by_lemma.items():
        if number is not None and (senses := inventory.senses(number)):
            gold = [[u.gold.get(s.id, 0) / sum(u.gold.values()) for s in senses] for u in own]
            concepts = [inventory.concept(sense.concept) for sense in senses]
            counts = [sense.tagged for sense in senses] * inventory.has_counts
            cases.append(
                Case(inventory.lemmas[number], concepts, spans_of(own), np.array(gold), counts)
            )
    return cases


def spans_of(usages: Iterable[Usage]) -> list[Span]:
    return [(usage.context, usage.start, usage.end) for usage in usages]


class Reader:
    """Reads each usage once."""

    def __init__(self, model: SenseModel) -> None:
        self.model, self._known = model, {}

    def usages(self, spans: Sequence[Span]) -> Array:
        if missing := sorted(set(spans) - self._known.keys()):
            vectors = usage_vectors(self.model.encoder, self.model.language, missing)
            self._known |= dict(zip(missing, vectors, strict=True))
        return np.array([self._known[span] for span in spans])

    def read(self, cases: Sequence[Case]) -> list[Case]:
        self.usages([span for case in cases for span in case.spans])
        parts = self.model.sense_vectors.parts([(case.lemma.word, case.concepts) for case in cases])
        ends = np.cumsum([len(case.concepts) for case in cases])
        each = zip(*(np.split(part, ends[:-1]) for part in vars(parts).values()), strict=True)
        return [
            replace(case, usages=self.usages(case.spans), parts=Parts(*own))
            for case, own in zip(cases, each, strict=True)
        ]
