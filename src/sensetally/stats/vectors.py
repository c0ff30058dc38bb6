"""Row-wise vector arithmetic.

No BLAS here: its rounding depends on the number of rows, and a usage must score the same in any
batch.
"""

from collections.abc import Sequence

import numpy as np

from sensetally.plain_types import Array


def unit(vectors: Array) -> Array:
    """Scaled to length 1 along the last axis; zeros stay zeros."""
    length = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    scaled: Array = vectors / np.maximum(length, 1e-12)
    return scaled


def dot_rows(left: Array, right: Array) -> Array:
    """Each row of `left` against each row of `right`."""
    products: Array = np.einsum("ik,jk->ij", left, right)
    return products


def softmax(logits: Array) -> Array:
    weights: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def expit(logits: Array) -> Array:
    chances: Array = (1 + np.tanh(logits / 2)) / 2
    return chances


def weighed(features: Array, weights: Sequence[float] | Array) -> Array:
    """The weighted sum along the last axis."""
    sums: Array = (features * weights).sum(axis=-1)
    return sums
