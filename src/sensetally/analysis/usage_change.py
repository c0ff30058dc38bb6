"""Change of meaning as the usages' own vectors show it, with no dictionary."""

from typing import NamedTuple

import numpy as np

from sensetally.plain_types import Array
from sensetally.stats.tails import chi_square_tail
from sensetally.stats.vectors import expit, unit

_STEEPNESS = 15
_HALF_SURE_Z = 2
_FLOOR = 1e-4  # Where nothing has changed, the score still follows the distance.


class Sample(NamedTuple):
    """One lemma's usages on one side."""

    vectors: Array
    documents: Array


class Change(NamedTuple):
    distance: float
    """The chance that a usage from each side differ in meaning."""
    excess: float
    """How much greater that is than the chance within a side."""
    z: float
    p: float
    novelty: tuple[Array, Array]
    """For each usage of each side: how much more it is like its own side than like the other."""

    @property
    def score(self) -> float:
        """The distance alone ranks changed words well, but ranks a word of many senses as high. So
        it is weighed by its excess, as far as that is sure."""
        sureness = max(self.z, 0) ** 2 / (self.z**2 + _HALF_SURE_Z**2)
        return float(self.distance * (max(self.excess, 0) * sureness + _FLOOR) ** 0.5)


def usage_change(before: Sample, after: Sample, same_meaning: float) -> Change:
    """A kernel two-sample test whose units are documents. Two usages at the cosine `same_meaning`
    are as likely as not to mean the same."""
    vectors, size = (
        unit(np.vstack([before.vectors, after.vectors]).astype(np.float32)),
        len(before.vectors),
    )
    alike = expit(_STEEPNESS * (vectors @ vectors.T - same_meaning)).astype(np.float64)
    is_after = np.arange(len(vectors)) >= size
    named = np.append(2 * before.documents, 2 * after.documents + 1)
    documents = np.unique(named, return_inverse=True)[1]
    # A document repeats itself, which says nothing of its side.
    apart = documents[:, None] != documents
    own_side = apart & (is_after[:, None] == is_after)
    within, across = (
        (alike * mask).sum(axis=1) / mask.sum(axis=1).clip(1)
        for mask in (own_side, apart & ~own_side)
    )
    novelty = (within - across) * own_side.any(axis=1)

    means = (alike * apart).sum(axis=1) / apart.sum(axis=1)
    centred = (alike - means - means[:, None] + means.mean()) * apart
    weights = np.where(is_after, 1 / is_after.sum(), -1 / size)
    signs = np.eye(documents.max() + 1)[documents] * weights[:, None]
    z, p = _tail(signs.T @ centred @ signs)
    excess = (novelty[:size].mean() + novelty[size:].mean()) / 2
    return Change(1 - across[:size].mean(), excess, z, p, (novelty[:size], novelty[size:]))


def _tail(terms: Array) -> tuple[float, float]:
    """How unusual the sum is, were each document's sign drawn by chance. It is taken to follow the
    chi-square distribution that has the same three moments."""
    variance = 2 * (terms**2).sum()
    if variance < 1e-20:
        return 0.0, 1.0
    # The terms were centred on the documents themselves, which hides some of their variance.
    z = terms.sum() / variance**0.5 * (1 - 2 / len(terms))
    skew = 8 * (terms @ terms * terms).sum() / variance**1.5
    freedom = 8 / max(skew, 0.1) ** 2
    return z, chi_square_tail(freedom, max(freedom + z * (2 * freedom) ** 0.5, 0))
