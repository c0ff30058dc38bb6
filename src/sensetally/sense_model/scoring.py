"""How well usages fit the senses of their lemmas."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from sensetally.plain_types import Array
from sensetally.sense_model.other import chance_of_other
from sensetally.stats.ragged import ranges

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel

UNLISTED = -1
_SKETCH, _STEPS_A_SPREAD = 64, 2


@dataclass(frozen=True)
class Scores:
    sizes: Array
    """Each usage's number of senses; 0 if it was not scored."""
    probabilities: Array
    """Each usage's, one after another, as if all senses were equally common."""
    other: Array
    sketches: Array
    """A few bytes of each usage's vector, which a tally keeps to learn from labels."""

    @classmethod
    def blank(cls, usages: int) -> "Scores":
        other = np.full(usages, np.nan, np.float32)
        return cls(np.zeros(usages, np.int32), other[:0], other, np.zeros((usages, 0), np.int8))

    @classmethod
    def joined(cls, parts: list["Scores"]) -> "Scores":
        parts = [part for part in parts if len(part.sizes)] or [cls.blank(0)]
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def take(self, rows: Array) -> "Scores":
        cells = ranges((np.cumsum(self.sizes) - self.sizes)[rows], self.sizes[rows])
        return Scores(
            self.sizes[rows], self.probabilities[cells], self.other[rows], self.sketches[rows]
        )


def score(model: "SenseModel", lemmas: Array, usages: Array) -> Scores:
    """Nothing fits a usage of a lemma that has no senses."""
    counts = model.inventory.sense_counts
    sizes = np.array([n != UNLISTED and counts[n] for n in lemmas.tolist()], np.int32)
    probabilities, other = np.zeros(0, np.float32), np.ones(len(lemmas), np.float32)
    if len(listed := np.flatnonzero(sizes)):
        fits = model.sense_vectors.fits(lemmas[listed], usages[listed])
        probabilities = fits.runs.softmax(model.calibration.scale * fits.cosines)
        other[listed] = chance_of_other(model, lemmas[listed], usages[listed], fits)
    return Scores(sizes, probabilities, other, sketched(usages))


def sketched(usages: Array) -> Array:
    """In few enough steps that they pack to three bits each."""
    steps = _STEPS_A_SPREAD * np.sqrt(usages.shape[1])
    sketches: Array = np.rint(usages[:, :_SKETCH] * steps).astype(np.int8)
    return sketches
