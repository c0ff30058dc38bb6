"""Cuts texts into windows of word pieces, and finds each span's pieces in one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from sensetally.plain_types import Array
from sensetally.stats.ragged import ranges

WINDOW = 128
CASES = 3


@dataclass(frozen=True)
class Windows:
    """The windows that hold a span, laid end to end in `ids`."""

    ids: Array
    shapes: Array
    """For each piece: 0 lower case, 1 a capital, 2 two capitals running."""
    offsets: Array
    lengths: Array
    span_window: Array
    word_firsts: Array
    word_pieces: Array
    """(spans, 2): where in its window a span's first and last words begin, and their pieces. What
    lies between may be no part of it, as in `pick the parcel up`."""


class Cutter:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a corpus is text.
        self._opening, self._closing = self._tokenizer.encode("").ids

    def cut(self, texts: Sequence[str], rows: Array, starts: Array, ends: Array) -> Windows:
        """Span `i` is `texts[rows[i]][starts[i] : ends[i]]`."""
        encoded = [self._tokenizer.encode(text, add_special_tokens=False) for text in texts]
        counts = np.array([len(one) for one in encoded])
        piece_base = np.cumsum(counts) - counts
        character_base = np.cumsum([0, *(len(text) + 1 for text in texts)])[:-1]
        letters = np.frombuffer((" ".join(texts) + "   ").encode("utf-32-le"), "<U1")
        ids = np.fromiter(chain.from_iterable(one.ids for one in encoded), np.int64)
        edges = chain.from_iterable(chain.from_iterable(one.offsets for one in encoded))
        bounds = np.fromiter(edges, np.int64).reshape(-1, 2)
        bounds += np.repeat(character_base, counts)[:, None]
        bounds[:, 0] += letters[bounds[:, 0]] == " "  # Some pieces take in the space before them.

        first = np.searchsorted(bounds[:, 1], starts + character_base[rows], "right")
        after = np.searchsorted(bounds[:, 0], ends + character_base[rows], "left")
        # Windows overlap by half, and a span takes the one in which it is nearest the middle.
        room, stride = WINDOW - 2, (WINDOW - 2) // 2
        step = np.rint((first - piece_base[rows] - room / 2) / stride).astype(np.int64)
        begin = piece_base[rows] + np.clip(step * stride, 0, np.maximum(counts[rows] - room, 0))
        _, sample, span_window = np.unique(begin + rows, return_index=True, return_inverse=True)
        sizes = np.minimum(counts[rows[sample]], room)

        lengths = sizes + 2
        offsets = np.cumsum(lengths) - lengths
        source, target = ranges(begin[sample], sizes), ranges(offsets + 1, sizes)
        window_ids = np.full(lengths.sum(), self._closing)
        window_ids[offsets] = self._opening
        window_ids[target] = ids[source]
        shapes = np.zeros_like(window_ids)
        capital, second = np.strings.isupper(letters[bounds[source, 0] + np.arange(2)[:, None]])
        shapes[target] = capital * (1 + second)

        after = np.maximum(np.minimum(after, begin + sizes[span_window]), first + 1)
        openers = np.flatnonzero(letters[bounds[:, 0] - 1] == " ")
        firsts, pieces = _outer_words(first, after, openers)
        return Windows(
            window_ids, shapes, offsets, lengths, span_window, firsts - begin[:, None] + 1, pieces
        )


def _outer_words(first: Array, after: Array, openers: Array) -> tuple[Array, Array]:
    """`openers` are the pieces that follow a space."""
    openers = np.concatenate([[-1], openers, [np.iinfo(np.int64).max]])
    first_ends = np.minimum(openers[np.searchsorted(openers, first, "right")], after)
    last_begins = np.maximum(openers[np.searchsorted(openers, after) - 1], first)
    firsts = np.column_stack([first, last_begins])
    return firsts, np.column_stack([first_ends, after]) - firsts
