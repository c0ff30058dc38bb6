"""Packs texts into rows of one length, and pools the network's outputs over spans of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sensetally.encoder.windows import CASES, WINDOW, Cutter
from sensetally.plain_types import Array, Span
from sensetally.stats.ragged import ranges


@dataclass
class Packed:
    inputs: Array
    """As `Body.last_layer` takes them."""
    firsts: Array
    counts: Array
    """(3, spans): the pieces of each span's first word, its last word and its text."""

    def pool(self, outputs: Tensor) -> Tensor:
        """(3, spans, outputs). No run leaves its row, so each is a difference of running sums."""
        sums = outputs.unflatten(0, (-1, WINDOW)).cumsum(1).flatten(0, 1)
        places = np.stack([self.firsts, self.firsts + self.counts - 1, self.counts])
        firsts, lasts, counts = torch.from_numpy(places).flatten(1).to(outputs.device)
        totals = sums.index_select(0, lasts) - (sums - outputs).index_select(0, firsts)
        return (totals / counts[:, None]).unflatten(0, self.firsts.shape)


def pack(cutter: Cutter, spans: Sequence[Span], definitions: int = 0) -> Packed:
    """The last spans are `definitions`."""
    texts: dict[tuple[str, bool], int] = {}
    is_definition = np.arange(len(spans)) >= len(spans) - definitions
    places = [
        (texts.setdefault((text, kind), len(texts)), start, end)
        for (text, start, end), kind in zip(spans, is_definition.tolist(), strict=True)
    ]
    windows = cutter.cut([text for text, _ in texts], *np.array(places).T)
    lengths, own = windows.lengths, windows.span_window
    starts, rows = _places(lengths)
    kinds = np.zeros(len(lengths), int)
    kinds[own] = is_definition
    inputs = np.zeros((4, rows * WINDOW), np.int64)
    inputs[3] = -1
    inputs[:, ranges(starts, lengths)] = (
        windows.ids,
        windows.shapes + CASES * kinds.repeat(lengths),
        ranges(0 * lengths, lengths),
        np.arange(len(lengths)).repeat(lengths),
    )
    return Packed(
        inputs.reshape(4, rows, WINDOW),
        starts[own] + np.vstack([windows.word_firsts.T, 0 * own]),
        np.vstack([windows.word_pieces.T, lengths[own]]),
    )


def _places(lengths: Array) -> tuple[Array, int]:
    """Longest first, each into the first row with room."""
    starts, used = np.zeros_like(lengths), np.zeros_like(lengths)
    for window in np.argsort(-lengths).tolist():
        row = np.argmax(used <= WINDOW - lengths[window])
        starts[window] = row * WINDOW + used[row]
        used[row] += lengths[window]
    return starts, np.count_nonzero(used)
