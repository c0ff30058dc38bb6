"""Fits how a usage's cosines become the probabilities of its senses."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy import stats

from sensetally.plain_types import Array
from sensetally.sense_model.calibration import Calibration, Prior
from sensetally.stats.vectors import softmax
from training.calibration.cases import Case, Sets
from training.calibration.search import least

_BARELY_APART = 0.7  # The chance that two usages of a pair of senses are ranked the right way.
_FEWEST_OF_A_SENSE, _MOST_CASES = 4, 400


def fit_senses(sets: Sets, start: Calibration) -> Calibration:
    """By the likelihood of the gold senses. Each set weighs the same, and so does each case."""

    def trial(scale: float, examples: float, related: float, **prior: float) -> Calibration:
        return replace(
            start,
            scale=round(10 * scale, 2),
            examples=examples,
            related=related,
            tag_prior=Prior(**prior),
        )

    def error(**values: float) -> float:
        tried = replace(trial(**values), scale=10 * values["scale"])
        samples = (own[:: len(own) // _MOST_CASES + 1] for own in sets.values())
        return sum(np.mean([_surprise(case, tried) for case in own]) for own in samples)

    first = {"scale": start.scale / 10, "examples": start.examples, "related": start.related}
    fitted = trial(**least(error, first | vars(start.tag_prior)))
    return replace(
        fitted, twin_cosine=_twin_cosine([c for own in sets.values() for c in own], fitted)
    )


def accuracy(cases: Sequence[Case], calibration: Calibration) -> float:
    hits = [
        case.gold[np.arange(len(case.gold)), _chances(case, calibration).argmax(axis=1)][
            case.is_listed
        ]
        for case in cases
    ]
    return float((np.concatenate(hits) > 0).mean())


def _chances(case: Case, calibration: Calibration) -> Array:
    prior = calibration.tag_prior.of(case.senses, case.parts.commonness)
    return softmax(calibration.scale * case.cosines(calibration) + prior)


def _surprise(case: Case, calibration: Calibration) -> float:
    return -(np.log(_chances(case, calibration) + 1e-30) * case.gold).sum() / case.gold.sum()


def _twin_cosine(cases: Sequence[Case], calibration: Calibration) -> float:
    """Where the line of separability against likeness falls to `_BARELY_APART`."""
    points = []
    for case in cases:
        cosines, senses = case.cosines(calibration), case.parts.blended(calibration)
        labels = np.where(case.is_listed, case.gold.argmax(axis=1), -1)
        common = np.flatnonzero(np.bincount(labels[case.is_listed]) >= _FEWEST_OF_A_SENSE)
        for first, second in combinations(common, 2):
            lead = cosines[:, first] - cosines[:, second]
            apart = (lead[labels == first, None] > lead[labels == second]).mean()
            points.append((senses[first] @ senses[second], apart))
    line = stats.linregress(*np.array(points).T)
    return round(float(np.clip((_BARELY_APART - line.intercept) / line.slope, 0.8, 0.95)), 2)
