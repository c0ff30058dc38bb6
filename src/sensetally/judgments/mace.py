"""MACE (Hovy and others, 2013), by variational Bayes.

An annotator either knows an item's label, or guesses from a distribution of their own.
"""

import math
from itertools import batched

import numpy as np

from sensetally.plain_types import Array

RESTARTS, ITERATIONS = 10, 50
_COMPETENCE_PRIOR, _GUESS_PRIOR, _NOISE = 0.5, 10.0, 0.5
_CELLS_AT_ONCE = 200_000


def mace(
    items: Array, annotators: Array, labels: Array, controls: Array, label_count: int, seed: int
) -> tuple[Array, Array]:
    """Each item's probabilities of the labels, and each annotator's competence.

    The first three have a number for each judgment; `controls` has each item's known label or -1.
    """
    rng, people = np.random.default_rng(seed), annotators.max() + 1
    allowed = (controls < 0) | (controls == np.arange(label_count)[:, None])
    cells = labels * len(controls) + items, labels * people + annotators
    starts = [
        [(1 + _NOISE * rng.random((people, width))).T for width in (2, label_count)]
        for _ in range(RESTARTS)
    ]
    # Restarts run side by side, or a small lemma's time would all go on calling NumPy.
    together = max(_CELLS_AT_ONCE // max(len(items), allowed.size), 1)
    runs = (
        _best_fit(*cells, np.where(allowed, 0.0, -1e6), *map(np.array, zip(*some, strict=True)))
        for some in batched(starts, together)
    )
    _, posterior, knows = max(runs, key=lambda run: run[0])
    return posterior.T, knows[1] / knows.sum(axis=0)


def _best_fit(
    item_cells: Array, own_cells: Array, log_prior: Array, knows: Array, guesses: Array
) -> tuple[float, Array, Array]:
    """The log likelihood, posterior and `knows` of the best of several restarts.

    `log_prior` is (labels, items), and `guesses` is (restarts, labels, annotators). `knows` is
    (restarts, 2, annotators): the weights of guessing, and of knowing.
    """
    knows, guesses = (one / one.sum(axis=1, keepdims=True) for one in (knows, guesses))
    restarts = np.arange(len(knows))[:, None]
    item_cells = (restarts * log_prior.size + item_cells).ravel()
    own_cells = (restarts * guesses[0].size + own_cells).ravel()
    given = _sums(own_cells, None, guesses.shape)
    for iteration in range(ITERATIONS + 1):
        guessing = knows[:, :1] * guesses
        support = np.log1p(knows[:, 1:] / guessing).take(own_cells)
        logits = _sums(item_cells, support, (len(knows), *log_prior.shape)) + log_prior
        peaks = logits.max(axis=1, keepdims=True)
        posterior = np.exp(logits - peaks)
        posterior /= (totals := posterior.sum(axis=1, keepdims=True))
        if iteration == ITERATIONS:
            break
        right = _sums(own_cells, posterior.take(item_cells), guesses.shape)
        known = right * knows[:, 1:] / (knows[:, 1:] + guessing)
        both = np.stack([(given - known).sum(axis=1), known.sum(axis=1)], axis=1)
        knows, guesses = _weights(both + _COMPETENCE_PRIOR), _weights(given - known + _GUESS_PRIOR)
    likelihoods = (given * np.log(guessing)).sum(axis=(1, 2))
    likelihoods += (peaks + np.log(totals)).sum(axis=(1, 2))
    best = likelihoods.argmax()
    return likelihoods[best], posterior[best], knows[best]


def _sums(cells: Array, values: Array | None, shape: tuple[int, ...]) -> Array:
    return np.bincount(cells, values, math.prod(shape)).reshape(shape)


def _weights(counts: Array) -> Array:
    """What variational Bayes has in place of the counts' shares."""
    weights: Array = _exp_digamma(counts) / _exp_digamma(counts.sum(axis=1, keepdims=True))
    return weights


def _exp_digamma(x: Array) -> Array:
    """By its asymptotic series, which is accurate from 6 up."""
    shift, x = sum(1 / (x + step) for step in range(6)), x + 6
    series = 1 / (2 * x) + (1 / 12 - (1 / 120 - 1 / (252 * x * x)) / (x * x)) / (x * x)
    values: Array = x * np.exp(-shift - series)
    return values
