"""Array idioms for groups of unequal size."""

from collections.abc import Iterator

import numpy as np

from sensetally.plain_types import Array


def ranges(starts: Array, counts: Array) -> Array:
    """`range(start, start + count)` for each pair, joined."""
    joined: Array = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return joined + np.arange(len(joined))


def groups(keys: Array) -> Iterator[tuple[int, Array]]:
    """Each distinct key, in order, with the places where it stands."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct.tolist(), np.split(order, starts[1:]), strict=False)


def rank_in_run(sorted_keys: Array) -> Array:
    """How many equal keys stand before each one."""
    return np.arange(len(sorted_keys)) - np.searchsorted(sorted_keys, sorted_keys)


class Runs:
    """Groups that are laid end to end. None may be empty."""

    def __init__(self, sizes: Array) -> None:
        self.sizes = sizes
        self.firsts: Array = np.cumsum(sizes) - sizes

    def spread(self, values: Array) -> Array:
        """From one for each run to one for each member."""
        return np.repeat(values, self.sizes, axis=0)

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.firsts)

    def max(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.firsts)

    def logsumexp(self, logits: Array) -> Array:
        tops = self.max(logits)
        sums: Array = tops + np.log(self.sum(np.exp(logits - self.spread(tops))))
        return sums

    def softmax(self, logits: Array) -> Array:
        chances: Array = np.exp(logits - self.spread(self.logsumexp(logits)))
        return chances
