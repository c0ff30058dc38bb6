"""Fits how probabilities become shares, and how wide their intervals are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from sensetally.evaluation.scores import SMALL_SHARE
from sensetally.plain_types import Array
from sensetally.sense_model.calibration import Calibration, Prior, Weights
from sensetally.stats.vectors import softmax
from sensetally.tally.evidence import Evidence
from sensetally.tally.intervals import interval
from sensetally.tally.manifest import ShareCalibration
from sensetally.tally.order import order_power
from sensetally.tally.shares import posteriors
from training.calibration.cases import Case, Sets
from training.calibration.search import least

_COVERAGE = 0.9
_ENOUGH_FOR_SHARES = 3
Chances = Sequence[tuple[Evidence, Array]]


@dataclass(frozen=True)
class Batch:
    """Cases with one number of senses."""

    cases: list[Case]
    evidence: Evidence
    gold: Array
    order_power: float
    """What its whole set bears out."""

    def posteriors(self, shares: ShareCalibration, prior: Prior) -> Array:
        priors = np.array([prior.of(case.senses, case.parts.commonness) for case in self.cases])
        ordered = replace(shares, order_weight=shares.order_trust * self.order_power)
        return posteriors(replace(self.evidence, priors=priors), ordered)[0]


def evidence_of(probabilities: Sequence[Array], other: Sequence[Array]) -> Evidence:
    """Each lemma's usages are the whole of its corpus, and each is in a document of its own."""
    sizes, joined = np.array(list(map(len, other))), np.concatenate(probabilities)
    strata, places = np.arange(len(sizes)).repeat(sizes), np.arange(len(joined))
    priors = np.zeros((len(sizes), joined.shape[1]))
    return Evidence(
        strata, joined, np.concatenate(other), np.ones(len(joined)), places, sizes, priors
    )


def batches_of(cases: Sequence[Case], calibration: Calibration) -> list[Batch]:
    by_size, evidence = defaultdict(list), []
    for case in cases:
        if case.is_listed.sum() >= _ENOUGH_FOR_SHARES:
            by_size[len(case.concepts)].append(case)
    for own in by_size.values():
        chances = [
            softmax(calibration.scale * c.cosines(calibration)[c.is_listed].astype(float))
            for c in own
        ]
        evidence.append(evidence_of(chances, [np.zeros(len(one)) for one in chances]))
    power = order_power(evidence)
    return [
        Batch(own, one, np.array([case.shares for case in own]), power)
        for own, one in zip(by_size.values(), evidence, strict=True)
    ]


def fit_shares(
    sets: Sets, calibration: Calibration, start: ShareCalibration, free: Sequence[str]
) -> tuple[ShareCalibration, Prior]:
    """`free` names the fields, of the shares' calibration and of their prior, that may change."""
    batched = list(filter(None, (batches_of(own, calibration) for own in sets.values())))
    # A set with few usages a lemma says less about shares.
    weights = [
        np.mean([len(case.spans) for b in own for case in b.cases]) ** 0.5 for own in batched
    ]

    def trial(**values: float) -> tuple[ShareCalibration, Prior]:
        of_prior = {name: values.pop(name) for name in vars(Prior()) if name in values}
        return replace(start, **values), replace(calibration.share_prior, **of_prior)

    def error(**values: float) -> float:
        return 300 * np.average(
            [_mean_jsd(own, *trial(**values)) for own in batched], weights=weights
        )

    known = vars(start) | vars(calibration.share_prior)
    shares, prior = trial(**least(error, {name: known[name] for name in free}))
    return replace(
        shares, width=fit_width(*_chances([b for own in batched for b in own], shares, prior))
    ), prior


def quality(
    cases: Sequence[Case], calibration: Calibration, shares: ShareCalibration
) -> tuple[float, ...]:
    """The mean JSD, how often the intervals hold, and their mean width."""
    batches, prior = batches_of(cases, calibration), calibration.share_prior
    if not batches:
        return np.nan, np.nan, np.nan
    return _mean_jsd(batches, shares, prior), *_held(
        *_chances(batches, shares, prior), shares.width
    )


def fit_width(chances: Chances, gold: Array) -> Weights:
    """The shape with the best interval score, then scaled to hold the gold share often enough."""

    def interval_score(width: Array) -> float:
        _, low, high = _figures(chances, width)
        misses = np.maximum(np.maximum(low - gold, gold - high), 0)
        return float((high - low + misses * 2 / (1 - _COVERAGE)).mean())

    shape = optimize.minimize(interval_score, (-1, 0.2, 0.1, 0.1), method="Nelder-Mead", tol=2e-2).x
    tried = [shape + shift * np.eye(len(shape))[0] for shift in np.linspace(-1.5, 1.5, 76)]
    best = min(tried, key=lambda width: abs(_held(chances, gold, width)[0] - _COVERAGE))
    return tuple(best.round(3).tolist())


def _mean_jsd(batches: Sequence[Batch], shares: ShareCalibration, prior: Prior) -> float:
    errors = []
    for batch in batches:
        ours = batch.evidence.means(batch.posteriors(shares, prior), batch.evidence.weights)
        apart = (
            special.entr((ours + batch.gold) / 2)
            - (special.entr(ours) + special.entr(batch.gold)) / 2
        )
        errors.append(apart.sum(axis=1) / np.log(2))
    return float(np.concatenate(errors).mean())


def _chances(
    batches: Sequence[Batch], shares: ShareCalibration, prior: Prior
) -> tuple[Chances, Array]:
    chances = [(batch.evidence, batch.posteriors(shares, prior)) for batch in batches]
    return chances, np.concatenate([batch.gold.ravel() for batch in batches])


def _figures(chances: Chances, width: Weights) -> Array:
    """(3, shares): the shares and their bounds."""
    parts = [interval(evidence, own, evidence.weights, width) for evidence, own in chances]
    return np.vstack([part.reshape(-1, 3) for part in parts]).T


def _held(chances: Chances, gold: Array, width: Weights) -> tuple[float, float]:
    """How often the intervals of the notable senses hold the gold share, and their mean width."""
    shares, low, high = _figures(chances, width)
    notable, holds = (
        np.maximum(gold, shares) >= SMALL_SHARE,
        (low - 1e-9 <= gold) & (gold <= high + 1e-9),
    )
    return float(holds[notable].mean()), float((high - low)[notable].mean())
