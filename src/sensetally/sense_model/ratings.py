"""How well each sense fits a usage. Each is judged by itself, so several can rate high at once."""

from typing import TYPE_CHECKING

import numpy as np

from sensetally.plain_types import Array
from sensetally.sense_model.outputs import SCALE
from sensetally.stats.ragged import groups
from sensetally.stats.vectors import dot_rows, expit, softmax, weighed

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel


def rate(model: "SenseModel", lemmas: Array, usages: Array) -> list[Array]:
    """From 1 to 5, for each sense of each usage. Even a lemma's only sense may fit badly."""
    ratings, members = [np.zeros(0)] * len(lemmas), dict(groups(lemmas))
    tables = model.sense_vectors.of(list(members))
    for (lemma, rows), senses in zip(members.items(), tables, strict=True):
        logits = weighed(
            rating_features(model, lemma, senses, usages[rows]), model.calibration.ratings
        )
        for row, own in zip(rows.tolist(), on_scale(logits), strict=True):
            ratings[row] = own
    return ratings


def rating_features(model: "SenseModel", lemma: int, senses: Array, usages: Array) -> Array:
    """(usages, senses, features)."""
    prior = model.calibration.tag_prior.of(model.inventory.senses(lemma), senses[:, -1])
    fit, likeness = (dot_rows(own[:, :-1], senses[:, :-1]) for own in (usages, senses))
    # A sense rates high when the usage's likeliest senses are close to it, even if it is not one.
    nearness = dot_rows(softmax(model.calibration.scale * fit + prior), likeness)
    behind, threshold = fit - fit.max(axis=1, keepdims=True), usages[:, -1:] / SCALE
    parts = np.ones(1), fit, behind, nearness, prior - prior.mean(), threshold
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def on_scale(logits: Array) -> Array:
    ratings: Array = 1 + 4 * expit(logits)
    return ratings
