"""The one function from usages and labels to shares. Every view of a tally goes through it."""

from dataclasses import dataclass, replace

import numpy as np

from sensetally.plain_types import Array
from sensetally.stats.vectors import softmax
from sensetally.tally.corrections import corrected
from sensetally.tally.evidence import Evidence
from sensetally.tally.intervals import interval
from sensetally.tally.manifest import ShareCalibration

_ROUNDS = 4
_PSEUDO_USAGES = 3.0
_EVEN_IF_OTHER = 1e-6  # So that the listed senses have shares even where nothing fits them.


@dataclass(frozen=True)
class Estimate:
    posteriors: Array
    """(usages, senses + 2): the probability of each sense, of `other` and of `invalid`."""
    senses: Array
    """(strata, senses, 3): the share among the listed senses, and its 90% interval."""
    other: Array
    """(strata, 3)."""
    valid: Array
    """The share of each stratum's matches that are usages of its lemma."""


def estimate(
    evidence: Evidence, calibration: ShareCalibration, joining: Array | None = None
) -> Estimate:
    """`joining` is (strata, senses, senses): 1 where a sense goes into a coarser one."""
    if evidence.labels is not None:
        return Estimate(*corrected(evidence, *before_labels(evidence, calibration), joining))
    senses, other = posteriors(evidence, calibration)
    if joining is not None:
        senses = np.einsum("us,ust->ut", senses, joining[evidence.strata])
    fitting = evidence.weights * (1 - other + _EVEN_IF_OTHER)
    figures = interval(evidence, senses, fitting, calibration.width)
    is_alone = (figures[..., 0] > 0).sum(axis=1) == 1
    figures[is_alone] = figures[is_alone, :, :1]
    return Estimate(
        np.column_stack([senses * (1 - other[:, None]), other, 0 * other]),
        figures,
        interval(evidence, other[:, None], evidence.weights, calibration.other_width)[:, 0],
        np.ones(len(evidence.counts)),
    )


def posteriors(evidence: Evidence, calibration: ShareCalibration) -> tuple[Array, Array]:
    """Each usage's senses and its `other`, given the rest of its stratum and no labels.

    The shares feed back as a prior, but only in part: at full strength this is EM, which
    multiplies the model's bias.
    """
    counted = evidence.weights > 0
    unfit = np.column_stack([1 - evidence.other, evidence.other])
    other = _fed_back(evidence, np.log(unfit + 1e-30), counted, calibration.other_feedback)[:, 1]
    ranks = np.log(np.arange(evidence.priors.shape[1]) + 1)
    priors = evidence.priors - (calibration.order_weight or 0) * ranks
    logits = (
        calibration.sharpness * np.log(evidence.probabilities + 1e-30) + priors[evidence.strata]
    )
    return _fed_back(evidence, logits, counted * (1 - other), calibration.feedback), other


def before_labels(evidence: Evidence, calibration: ShareCalibration) -> tuple[Array, Array]:
    """What labels correct. They tell of the shares themselves, and of how sure the model should
    be, so there is no feedback and no sharpening."""
    softer = 1 / calibration.sharpness
    plain = ShareCalibration(order_weight=softer * (calibration.order_weight or 0))
    return posteriors(replace(evidence, priors=softer * evidence.priors), plain)


def _fed_back(evidence: Evidence, logits: Array, weights: Array, feedback: float) -> Array:
    current = softmax(logits)
    for _ in range(_ROUNDS if feedback and logits.shape[1] > 1 else 0):
        own = current * weights[:, None]
        rest = evidence.totals(own)[evidence.strata] - own + _PSEUDO_USAGES / logits.shape[1]
        current = softmax(logits + feedback * np.log(rest))
    return current
