"""How far a dictionary's order of senses follows their use."""

from collections.abc import Iterable

import numpy as np

from sensetally.stats.vectors import softmax
from sensetally.tally.evidence import Evidence

_POWERS = np.linspace(0, 2, 41)
_USUAL, _SPREAD = 0.2, 0.5
_HALF_TELLING = 10  # A lemma with this many usages counts half.
_FEWEST_LEMMAS = 5  # The order of fewer says nothing of the dictionary.


def order_power(evidence: Iterable[Evidence]) -> float:
    """The power of its place by which a sense's share tends to fall, judged with no labels from
    what the model alone makes of all the lemmas. In a historical dictionary it is near 0."""
    likelihoods, lemmas = -(((_POWERS - _USUAL) / _SPREAD) ** 2) / 2, 0
    for own in evidence:
        weights = own.weights * (1 - own.other)
        sizes, shares = own.totals(weights), own.means(own.probabilities, weights)
        expected = softmax(-_POWERS[:, None] * np.log(np.arange(shares.shape[1]) + 1))
        likelihoods += np.log(expected) @ (sizes / (sizes + _HALF_TELLING) @ shares)
        lemmas += len(shares) * (shares.shape[1] > 1)
    return float(_POWERS[likelihoods.argmax()]) if lemmas >= _FEWEST_LEMMAS else _USUAL
