"""Which usage to label next, and when labelling can stop."""

from itertools import combinations

import numpy as np
import polars as pl

from sensetally.plain_types import Array
from sensetally.tally.corrections import drawn_chances
from sensetally.tally.entries import Entry, SenseShare
from sensetally.tally.evidence import UNLABELLED, Evidence, batches
from sensetally.tally.manifest import ShareCalibration
from sensetally.tally.shares import before_labels
from sensetally.tally.tables import KEY, USAGE_ID
from sensetally.tally.tally import Tally

MINOR = 0.15
"""Senses whose shares cannot be above this are not worth putting in order."""
CLOSE = 0.15
"""Two senses are level if the share of neither can pass the other's by more."""
_MOST_CANDIDATES = 500


def lessons(part: Tally) -> dict[str, float]:
    """For a tally of one lemma, the ids of its unlabelled usages, the most instructive first. Each
    has the part of the shares' variance that its label is expected to remove."""
    counts, usages, senses = (part.table(name).collect() for name in ("lemmas", "usages", "senses"))
    # The sample is in random order, so its start can stand for a large one.
    is_open = pl.col("label").is_null()
    usages = usages.filter(~is_open | (is_open.cum_sum() <= _MOST_CANDIDATES))
    for _, places, evidence in batches(counts, usages, senses, KEY, alone=True):
        assert evidence.labels is not None
        worth, ids = (
            _worth(evidence, part.manifest.calibration),
            usages[places].select(USAGE_ID).to_series().to_list(),
        )
        rows = np.flatnonzero((evidence.labels == UNLABELLED) & (evidence.weights > 0))
        return {ids[row]: float(worth[row]) for row in sorted(rows, key=lambda row: -worth[row])}
    return {}


def _worth(evidence: Evidence, calibration: ShareCalibration) -> Array:
    """The variance, over a usage's possible labels, of the totals that would then be expected. A
    label tells of its own usage, and of the model's error in the others."""
    chances = drawn_chances(evidence, *before_labels(evidence, calibration))
    weights, expected = evidence.weights, chances.mean(axis=0)
    totals = weights @ chances
    by_usage = chances.transpose(1, 2, 0) / len(chances)
    own = expected[:, :, None] * np.eye(expected.shape[1]) - by_usage @ chances.transpose(1, 0, 2)
    covariances = by_usage @ (totals - totals.mean(axis=0)) + weights[:, None, None] * own
    removed = ((covariances**2).sum(axis=2) / (expected + 1e-9)).sum(axis=1)
    whole = totals.var(axis=0).sum() + weights**2 @ np.trace(own, axis1=1, axis2=2)
    worth: Array = removed / (whole + 1e-9)
    return worth


def unsettled(entry: Entry) -> tuple[SenseShare, SenseShare] | None:
    """The commonest two senses that could still change places; None once the order is settled."""
    for first, second in combinations(entry.senses, 2):
        is_level = max(first.high - second.share, second.high - first.share) <= CLOSE
        is_level &= max(first.share - second.low, second.share - first.low) <= CLOSE
        if not (
            max(first.high, second.high) <= MINOR or is_level or entry.separates(first, second)
        ):
            return first, second
    return None
