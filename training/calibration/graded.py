"""Fits the weights of ratings and of usage similarity."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from sensetally.inventory.inventory import Inventory
from sensetally.plain_types import Sense, fold
from sensetally.sense_model.calibration import Calibration, Weights
from sensetally.sense_model.ratings import rating_features
from sensetally.sense_model.similarity import similarity_features
from training.calibration.cases import Reader, spans_of
from training.calibration.pairs import Paraphrased, RatedPairs
from training.calibration.search import Examples, logistic

_BEHIND_THE_BEST = 2  # Its place among the features of a rating.
_LOOSER = 0.06  # People rate two usages of one sense as little more than related.


def fit_similarity(
    reader: Reader, sets: Mapping[str, Sequence[RatedPairs]], calibration: Calibration
) -> Calibration:
    usages = [usage for own in sets.values() for pairs in own for usage in pairs.usages]
    reader.usages(spans_of(usages))
    _prepare(reader, [usage.lemma for usage in usages])
    examples = {name: [_examples(reader, pairs) for pairs in own] for name, own in sets.items()}

    def fitted(width: int) -> Weights:
        wide = (
            [(x[:, :width], y) for x, y in own if x.shape[1] >= width] for own in examples.values()
        )
        return logistic(*filter(None, wide))

    (intercept, slope), full = (plain := fitted(2)), fitted(3)
    for name, own in examples.items():
        scores = [(x @ (full if x.shape[1] == len(full) else plain), y) for x, y in own]
        print(f"{name}: Spearman {spearmanr(*np.hstack(scores)).statistic:.3f}")
    same = round(-intercept / slope - _LOOSER, 2)
    shares, bare = (
        replace(one, same_meaning=same) for one in (calibration.shares, calibration.bare_shares)
    )
    return replace(
        calibration,
        similarity=full,
        similarity_without_senses=plain,
        shares=shares,
        bare_shares=bare,
    )


def fit_ratings(
    reader: Reader, lemmas: Sequence[Paraphrased], calibration: Calibration
) -> Calibration:
    """Substitutes order the senses but do not set the scale. So the typical best sense is given
    4.7, and the typical other sense 1.6."""
    rated = [own for usages in lemmas for own in _rated_by_substitutes(reader, usages)]
    weights, features = np.array(logistic(rated)), np.concatenate([x for x, _ in rated])
    print(
        f"ratings: Spearman {np.mean([spearmanr(x @ weights, y).statistic for x, y in rated]):.3f}"
    )
    logits, is_best = features @ weights, features[:, _BEHIND_THE_BEST] == 0
    wanted = 2 * np.arctanh((np.array([4.7, 1.6]) - 3) / 2)
    slope, shift = np.polyfit([np.median(logits[is_best]), np.median(logits[~is_best])], wanted, 1)
    weights = slope * weights + shift * np.eye(len(weights))[0]
    return replace(calibration, ratings=tuple(weights.round(3).tolist()))


def _prepare(reader: Reader, lemmas: Sequence) -> None:
    """Their senses, in one batch."""
    numbers = set(map(reader.model.inventory.number_of, lemmas)) - {None}
    reader.model.sense_vectors.of(sorted(numbers))


def _examples(reader: Reader, pairs: RatedPairs) -> Examples:
    vectors, lemma = reader.usages(spans_of(pairs.usages)), pairs.usages[0].lemma
    return similarity_features(reader.model, lemma, vectors, *pairs.places), pairs.targets


def _rated_by_substitutes(reader: Reader, usages: Paraphrased) -> Iterator[Examples]:
    """A sense fits as far as the usage's substitutes are words for it or its neighbours."""
    model = reader.model
    number = model.inventory.numbers[usages[0][0].lemma]
    words = [_words_for(sense, model.inventory) for sense in model.inventory.senses(number)]
    support = np.array(
        [[sum(n * own.get(w, 0) for w, n in given.items()) for own in words] for _, given in usages]
    )
    rows = support.max(axis=1) >= 2
    targets = np.sqrt(support[rows] / support[rows].max(axis=1, keepdims=True))
    if (targets < 1).any():
        vectors = reader.usages(spans_of(usage for usage, _ in usages))[rows]
        features = rating_features(model, number, model.sense_vectors.of([number])[0], vectors)
        yield features.reshape(targets.size, -1), targets.ravel()


def _words_for(sense: Sense, inventory: Inventory) -> dict[str, float]:
    concept = inventory.concept(sense.concept)
    near = [word for n in concept.related for word in inventory.concept(n).words]
    weights = dict.fromkeys(map(fold, [*near, *concept.gloss.split()]), 0.7)
    return weights | dict.fromkeys(map(fold, concept.words), 1.0)
