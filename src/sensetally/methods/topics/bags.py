"""Documents as the samplers take them, and what a sampler gives back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sensetally.plain_types import Array

_MOST_RARE, _DOCUMENTS_A_COUNT = 10, 500


@dataclass(frozen=True)
class Bags:
    words: Array
    """Every document's tokens, end to end, with equal words side by side."""
    bounds: Array
    """Document `d` is `words[bounds[d] : bounds[d + 1]]`."""
    vocabulary: list[str]

    @classmethod
    def of(cls, documents: Sequence[Sequence[str]]) -> "Bags":
        """Drops types seen ten times or fewer; in a small sample, fewer in proportion."""
        rare = min(_MOST_RARE, -(-len(documents) // _DOCUMENTS_A_COUNT)) * (len(documents) >= 100)
        counts = Counter(chain.from_iterable(documents))
        vocabulary = sorted(word for word, count in counts.items() if count > rare)
        numbers = {word: number for number, word in enumerate(vocabulary)}
        kept = [sorted(numbers[w] for w in document if w in numbers) for document in documents]
        words = np.fromiter(chain.from_iterable(kept), np.int32)
        return cls(words, np.cumsum([0, *map(len, kept)]), vocabulary)

    @property
    def owners(self) -> Array:
        """Each token's document."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))


@dataclass(frozen=True)
class Topics:
    documents: Array
    """(documents, topics): tokens."""
    words: Array
    """(topics, vocabulary): tokens."""
    trace: list[tuple[int, float, int]]
    """A sweep, the perplexity after it, and the number of topics in use."""

    @classmethod
    def of(cls, bags: Bags, assigned: Array, trace: list[tuple[int, float, int]]) -> "Topics":
        """Numbers the topics in use from the largest down."""
        sizes = np.bincount(assigned)
        topics, count = (
            np.argsort(np.argsort(-sizes, kind="stable"))[assigned],
            int((sizes > 0).sum()),
        )
        documents = count_pairs(bags.owners, topics, len(bags.bounds) - 1, count)
        return cls(documents, count_pairs(topics, bags.words, count, len(bags.vocabulary)), trace)


def count_pairs(rows: Array, columns: Array, height: int, width: int) -> Array:
    cells = np.bincount(rows.astype(np.int64) * width + columns, minlength=height * width)
    return cells.reshape(height, width).astype(np.int32)
