"""Runs an encoder on one core, or on a device."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from sensetally.encoder.prepare import GRAPH, TOKENIZER, Weights
from sensetally.encoder.windows import CASES, Cutter, Windows
from sensetally.plain_types import Array
from sensetally.stats.ragged import groups, ranges

if TYPE_CHECKING:
    from sensetally.encoder.device import OnDevice

# Larger batches fall out of the processor's cache and run slower.
_BATCH_PIECES = 384


@dataclass(frozen=True)
class Encoded:
    """The network's outputs, as means over the pieces of words and of windows."""

    words: Array
    windows: Array
    span_words: Array
    span_window: Array

    def of(
        self, spans: Array | slice = slice(None), columns: slice = slice(None)
    ) -> tuple[Array, Array, Array]:
        """For each span: its first word, its last word, and the text around it."""
        first, last = self.span_words[spans].T
        text = self.windows[self.span_window[spans], columns]
        return self.words[first, columns], self.words[last, columns], text


class Encoder:
    def __init__(self, weights: Weights, device: str | None = None) -> None:
        self.weights, self._device = weights, device
        self.seconds = 0.0
        """Time spent in the network itself."""

    @cached_property
    def cutter(self) -> Cutter:
        return Cutter(self.weights.prepare() / TOKENIZER)

    @cached_property
    def _session(self) -> Any:
        onnxruntime = import_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(
            self.weights.prepare() / GRAPH,
            options,
            providers=["CPUExecutionProvider"],
            # The fused kernel is five times slower than its parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    @cached_property
    def _on_device(self) -> "OnDevice":
        from sensetally.encoder.device import OnDevice

        return OnDevice(self.weights.load(), str(self._device))

    def encode(self, texts: Sequence[str], spans: Array, *, definitions: bool = False) -> Encoded:
        """`spans` has three rows: the text, the start and the end. There must be one or more."""
        windows = self.cutter.cut(texts, *spans)
        outputs = self._outputs(replace(windows, shapes=windows.shapes + CASES * definitions))
        firsts = windows.offsets[windows.span_window, None] + windows.word_firsts
        words, span_words = np.unique(firsts << 8 | windows.word_pieces, return_inverse=True)
        return Encoded(
            _means(outputs, words >> 8, words & 255),
            _means(outputs, windows.offsets, windows.lengths),
            span_words,
            windows.span_window,
        )

    def _outputs(self, windows: Windows) -> Array:
        batches = (
            self._on_device.outputs(windows) if self._device else _batches(self._session, windows)
        )
        outputs, began = None, time.perf_counter()
        for places, output in batches:
            if outputs is None:
                outputs = np.empty((len(windows.ids), output.shape[-1]), np.float32)
            outputs[places] = output
        self.seconds += time.perf_counter() - began
        assert outputs is not None
        return outputs


def _batches(session: Any, windows: Windows) -> Iterator[tuple[Array, Array]]:
    for length, members in groups(windows.lengths):
        for batch in np.array_split(members, -(-len(members) * length // _BATCH_PIECES)):
            places = windows.offsets[batch, None] + np.arange(length)
            inputs = {"ids": windows.ids[places], "shapes": windows.shapes[places]}
            yield places, session.run(None, inputs)[0]


def import_runtime() -> Any:
    """ONNX Runtime, without the telemetry that is on by default (see its Privacy.md)."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Only before the import does it stop the device id.
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For a program that had imported it already.
    return onnxruntime


def _means(outputs: Array, firsts: Array, counts: Array) -> Array:
    means = np.empty((len(firsts), outputs.shape[1]), np.float32)
    for count, members in groups(counts):
        pieces = outputs[ranges(firsts[members], counts[members])]
        means[members] = pieces.reshape(len(members), count, -1).mean(axis=1)
    return means


open_encoder = lru_cache(maxsize=4)(Encoder)
