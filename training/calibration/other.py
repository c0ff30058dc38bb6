"""Fits `other` on entries from which senses have been taken away."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import roc_auc_score

from sensetally.plain_types import Array, Lemma
from sensetally.sense_model.calibration import Calibration, Weights
from sensetally.sense_model.other import other_features, rival_features
from sensetally.sense_model.sense_vectors import Fits
from sensetally.stats.ragged import Runs
from sensetally.stats.vectors import expit, weighed
from sensetally.tally.evidence import Evidence
from sensetally.tally.manifest import ShareCalibration
from sensetally.tally.shares import posteriors
from training.calibration.cases import Case, Sets
from training.calibration.search import Examples, least, logistic
from training.calibration.shares import evidence_of, fit_width

WHOLE, NO_COMMONEST, NO_RARER, ONE_ALONE = "whole", "no commonest", "no rarer", "one alone"
ONE_ENOUGH = "one enough"
"""One sense, with only its own usages. Without it, every entry of one sense would be damaged."""
# How often an entry is taken to be of each kind.
_OF_USERS = {WHOLE: 0.45, ONE_ENOUGH: 0.2, NO_COMMONEST: 0.17, NO_RARER: 0.12, ONE_ALONE: 0.06}
_OF_A_WORDNET = {WHOLE: 0.7, ONE_ENOUGH: 0.2, NO_COMMONEST: 0.02, NO_RARER: 0.07, ONE_ALONE: 0.01}
_NEW_TO_WORDNET = 0.2  # Of the senses that a user's dictionary lacks.
_ENOUGH_FOR_A_SHARE = 15
Rivals = Mapping[Lemma, Array]


@dataclass(frozen=True)
class Trial:
    kind: str
    features: Array
    with_rivals: Array | None
    gold: Array

    def chances(self, calibration: Calibration) -> Array:
        if self.with_rivals is None:
            return expit(weighed(self.features, calibration.other))
        return expit(weighed(self.with_rivals, calibration.other_with_rivals))


def trials_of(cases: Sequence[Case], calibration: Calibration, rivals: Rivals) -> Iterator[Trial]:
    rng = random.Random(0)
    for case in cases:
        senses, places = case.parts.blended(calibration), np.arange(len(case.concepts))
        commonest, seen = case.shares.argmax(), np.flatnonzero(case.shares).tolist()
        kinds = {WHOLE: places >= 0}
        if len(places) > 1:
            rarer = rng.choice(
                [n for n in places.tolist() if n != commonest and (n in seen or not seen[1:])]
            )
            alone = rng.choice(seen)
            kinds |= {
                NO_COMMONEST: places != commonest,
                NO_RARER: places != rarer,
                ONE_ALONE: places == alone,
                ONE_ENOUGH: places == commonest,
            }
        for kind, kept in kinds.items():
            gold = (1 - case.gold[:, kept].sum(axis=1)).clip(0, 1)
            rows = gold == gold.min() if kind == ONE_ENOUGH else slice(None)
            usages, cosines, gold = case.usages[rows], case.cosines(calibration)[rows], gold[rows]
            runs, theirs, both = (
                Runs(np.full(len(gold), kept.sum())),
                rivals.get(case.lemma, ()),
                None,
            )
            features = other_features(usages, Fits(runs, cosines[:, kept].ravel(), places, senses))
            if len(theirs) and rng.random() < _NEW_TO_WORDNET:
                theirs = _without_the_fitting(theirs, usages[gold > 0.5])
            if len(theirs):
                both = np.hstack([features, rival_features(usages, senses[kept], theirs)])
            yield Trial(kind, features, both, gold)


def fit_other(sets: Sets, calibration: Calibration, rivals: Mapping[str, Rivals]) -> Calibration:
    """`rivals` has WordNet's vectors for the sets whose dictionaries are not WordNet's."""
    trials = [list(trials_of(own, calibration, rivals.get(name, {}))) for name, own in sets.items()]
    rivalled = [
        [replace(t, features=t.with_rivals) for t in own if t.with_rivals is not None]
        for own in trials
    ]
    fitted = replace(
        calibration,
        other=_weights(trials, _OF_USERS),
        other_in_a_wordnet=_weights(trials, _OF_A_WORDNET),
        other_with_rivals=_weights(rivalled, _OF_USERS),
    )
    # The sets with rivals are those like users' dictionaries.
    like_users = [
        own for name, own in zip(sets, trials, strict=True) if name in rivals or name == "ru"
    ]
    large = [trial for own in like_users for trial in own if len(trial.gold) >= _ENOUGH_FOR_A_SHARE]
    evidence, gold = _evidence(large, fitted), np.array([trial.gold.mean() for trial in large])
    weights = [_OF_USERS[trial.kind] for trial in large]

    def error(other_feedback: float) -> float:
        return 100 * np.average(abs(_shares(evidence, other_feedback)[0] - gold), weights=weights)

    feedback = min(least(error, {"other_feedback": 0.3})["other_feedback"], 1.0)
    width = fit_width([(evidence, _shares(evidence, feedback)[1][:, None])], gold)
    shares, bare = (
        replace(one, other_feedback=feedback, other_width=width)
        for one in (fitted.shares, fitted.bare_shares)
    )
    return replace(fitted, shares=shares, bare_shares=bare)


def auc_and_error(trials: Sequence[Trial], calibration: Calibration) -> tuple[float, float]:
    """Over whole entries, and those without their commonest sense."""
    chosen = [trial for trial in trials if trial.kind in (WHOLE, NO_COMMONEST)]
    shares, chances = _shares(_evidence(chosen, calibration), calibration.shares.other_feedback)
    auc = roc_auc_score(np.concatenate([trial.gold for trial in chosen]) > 0.5, chances)
    return float(auc), float(abs(shares - [trial.gold.mean() for trial in chosen]).mean())


def _without_the_fitting(rivals: Array, usages: Array) -> Array:
    wins = np.bincount((usages[:, :-1] @ rivals.T).argmax(axis=1), minlength=len(rivals))
    return rivals[wins <= 0.1 * len(usages)]


def _evidence(trials: Sequence[Trial], calibration: Calibration) -> Evidence:
    return evidence_of(
        [np.ones((len(t.gold), 1)) for t in trials], [t.chances(calibration) for t in trials]
    )


def _shares(evidence: Evidence, feedback: float) -> tuple[Array, Array]:
    chances = posteriors(evidence, ShareCalibration(other_feedback=feedback))[1]
    return evidence.means(chances[:, None], evidence.weights)[:, 0], chances


def _weights(sets: Sequence[Sequence[Trial]], mix: Mapping[str, float]) -> Weights:
    parts: dict[tuple[int, str], list[Examples]] = defaultdict(list)
    for number, own in enumerate(sets):
        for trial in own:
            parts[number, trial.kind].append((trial.features, trial.gold))
    return logistic(*parts.values(), shares=[mix[kind] for _, kind in parts])
