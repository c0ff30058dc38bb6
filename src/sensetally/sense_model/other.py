"""The probability that no listed sense fits a usage.

The network gives each usage a threshold that a sense must beat. In English, WordNet's senses of the
same word are rivals to a user's: one that fits well, and is like none of the user's, speaks for
`other`, and lends its gloss to a draft.
"""

from typing import TYPE_CHECKING

import numpy as np

from sensetally.plain_types import ANY_POS, PARTS_OF_SPEECH, Array, Lemma
from sensetally.sense_model.outputs import SCALE
from sensetally.sense_model.sense_vectors import Fits, SenseVectors
from sensetally.stats.ragged import groups
from sensetally.stats.vectors import dot_rows, expit, softmax, weighed

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel

_MOST_NAMED = 3


def chance_of_other(model: "SenseModel", lemmas: Array, usages: Array, fits: Fits) -> Array:
    calibration, features = model.calibration, other_features(usages, fits)
    if not calibration.other:
        return np.full(len(lemmas), np.nan)
    is_wordnet = model.inventory.is_wordnet
    logits = weighed(features, calibration.other_in_a_wordnet if is_wordnet else calibration.other)
    if model.rivals:
        members = dict(groups(lemmas))
        rivals = rival_vectors(model.rivals, [model.inventory.lemmas[n] for n in members])
        for rows, theirs in zip(members.values(), rivals, strict=True):
            if len(theirs):
                first = fits.senses[fits.runs.firsts[rows[0]]]
                own = fits.vectors[first : first + fits.runs.sizes[rows[0]]]
                both = np.hstack([features[rows], rival_features(usages[rows], own, theirs)])
                logits[rows] = weighed(both, calibration.other_with_rivals)
    return expit(logits)


def margins(usages: Array, fits: Fits) -> Array:
    """The log odds, as the network has them, that some sense fits each usage."""
    lead: Array = fits.runs.logsumexp(SCALE * fits.cosines) - usages[:, -1]
    return lead


def other_features(usages: Array, fits: Fits) -> Array:
    best, sizes = SCALE * fits.runs.max(fits.cosines), np.log(fits.runs.sizes)
    return np.column_stack([np.ones(len(usages)), margins(usages, fits), best, sizes])


def rival_features(usages: Array, own: Array, rivals: Array) -> Array:
    """How well the best rival fits, and how like an own sense the likely rivals are."""
    fits, covered = SCALE * dot_rows(usages[:, :-1], rivals), dot_rows(rivals, own).max(axis=1)
    return np.column_stack([fits.max(axis=1), SCALE * weighed(softmax(fits), covered)])


def fitting_rivals(model: "SenseModel", lemma: Lemma, usages: Array) -> list[str]:
    """As `lemma: gloss`, best first: the rivals that pass the usages' threshold, and that fit them
    better than any of the dictionary's own senses."""
    if model.rivals is None or not len(theirs := rival_vectors(model.rivals, [lemma])[0]):
        return []
    mean, wordnet = usages.mean(axis=0), model.rivals.inventory
    fits, bar = SCALE * theirs @ mean[:-1], mean[-1]
    number = model.inventory.numbers.get(lemma)
    if number is not None and model.inventory.sense_counts[number]:
        bar = max(bar, SCALE * (model.sense_vectors.of([number])[0][:, :-1] @ mean[:-1]).max())
    named = [
        f"{wordnet.lemmas[rival]}: {wordnet.concept(sense.concept).gloss}"
        for rival in rival_lemmas(model.rivals, lemma)
        for sense in wordnet.senses(rival)
    ]
    return [named[place] for place in np.argsort(-fits)[:_MOST_NAMED] if fits[place] > bar]


def rival_lemmas(rivals: SenseVectors, lemma: Lemma) -> list[int]:
    choices = PARTS_OF_SPEECH if lemma.pos == ANY_POS else [lemma.pos]
    numbers = (rivals.inventory.numbers.get(Lemma(lemma.word, pos)) for pos in choices)
    return [number for number in numbers if number is not None]


def rival_vectors(rivals: SenseVectors, lemmas: list[Lemma]) -> list[Array]:
    numbers = [rival_lemmas(rivals, lemma) for lemma in lemmas]
    vectors = iter(rivals.of([n for own in numbers for n in own]))
    return [
        np.vstack([next(vectors) for _ in own])[:, :-1] if own else np.zeros(0) for own in numbers
    ]
