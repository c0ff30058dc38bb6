"""The few numbers, fitted on tuning data by `training`, that turn the network's outputs into
probabilities, choices, ratings and intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sensetally.plain_types import Array, Sense
from sensetally.stats.vectors import dot_rows
from sensetally.tally.manifest import ShareCalibration

Weights = tuple[float, ...]
"""One for each of the features that the named function gives."""


@dataclass(frozen=True)
class Prior:
    """The weights, in the logarithm of a sense's prior, of the log of the dictionary's own count,
    and of how common the network takes the definition to be."""

    counts: float = 0.0
    commonness_beside_counts: float = 0.0
    commonness: float = 0.0

    def of(self, senses: Sequence[Sense], commonness: Array) -> Array:
        tagged = np.log1p([sense.tagged for sense in senses]) * self.counts
        weight = self.commonness_beside_counts if tagged.any() else self.commonness
        logs: Array = tagged + weight * (commonness - commonness.mean())
        return logs


@dataclass(frozen=True)
class Calibration:
    scale: float
    """From a cosine to a logit."""
    examples: float
    related: float
    """What a sense's examples and its related senses weigh, where its definition weighs 1."""
    tag_prior: Prior
    share_prior: Prior
    twin_cosine: float
    """Senses closer than this cannot be told apart."""
    shares: ShareCalibration
    bare_shares: ShareCalibration
    """For a dictionary with counts, and for one without."""
    ratings: Weights
    """For `ratings.rating_features`."""
    similarity: Weights
    similarity_without_senses: Weights
    """For `similarity.similarity_features`."""
    other: Weights = ()
    other_with_rivals: Weights = ()
    other_in_a_wordnet: Weights = ()
    """For `other.other_features`. With none, `other` is not estimated."""
    words: Weights = ()
    expressions: Weights = ()
    """For `choosing.Contest`."""

    def without_counts(self) -> "Calibration":
        tags, shares = (replace(one, counts=0.0) for one in (self.tag_prior, self.share_prior))
        return replace(self, tag_prior=tags, share_prior=shares)

    def twins(self, senses: Array) -> Array:
        """For each sense, the first of the senses that it cannot be told from, or itself."""
        close, heads = dot_rows(senses, senses) >= self.twin_cosine, np.arange(len(senses))
        for later in np.flatnonzero(np.tril(close, -1).any(axis=1)):
            # Every pair in a group must be close, or chains would join unlike senses.
            fitting = (h for h in np.flatnonzero(close[later, :later]) if heads[h] == h)
            heads[later] = next((h for h in fitting if close[later, heads == h].all()), later)
        return heads
