"""The vectors of usages and of definitions, from the encoder's outputs.

A vector has length 1, and then one more number: a usage's threshold, or a definition's commonness.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from sensetally.encoder.runtime import Encoded, Encoder
from sensetally.language.base import Language
from sensetally.language.retyping import retyped
from sensetally.plain_types import Array, Span
from sensetally.sense_model import outputs
from sensetally.stats.vectors import unit

_SPANS_AT_ONCE = 1000
_UNTUNED_CONTEXT = 2.0  # An encoder that is used as it comes says more of a text than of its words.


def of_usages(encoder: Encoder, encoded: Encoded, spans: Array | slice = slice(None)) -> Array:
    first, last, text = encoded.of(spans)
    if not encoder.weights.tuning:
        whole = unit(unit(first + last) + _UNTUNED_CONTEXT * unit(text))
        return np.column_stack([whole, 0 * whole[:, 0]])
    meaning = outputs.meaning(first, last, text, outputs.USAGE_CONTEXT)
    return np.column_stack([unit(meaning), outputs.threshold(first, last)])


def vectors_at(encoder: Encoder, language: Language, texts: Sequence[str], spans: Array) -> Array:
    typed, [moved] = retyped(language, texts, spans)
    return of_usages(encoder, encoder.encode(typed, moved))


def usage_vectors(encoder: Encoder, language: Language, spans: Sequence[Span]) -> Array:
    return np.concatenate([vectors_at(encoder, language, *batch) for batch in _batches(spans)])


def definition_vectors(encoder: Encoder, spans: Sequence[Span]) -> Array:
    first, last, text = span_outputs(encoder, spans, definitions=True)
    if not encoder.weights.tuning:
        words = [(whole[start:end], 0, end - start) for whole, start, end in spans]
        rest = unit(less_its_part(text, unit(span_outputs(encoder, words)[2])))
        return np.column_stack([rest, 0 * rest[:, 0]])
    meaning = outputs.meaning(first, last, text, outputs.DEFINITION_CONTEXT)
    return np.column_stack([unit(meaning), text[:, outputs.COMMONNESS]])


def less_its_part(vectors: Array, words: Array) -> Array:
    """Every usage holds the word itself, so a text that repeats it would attract them all."""
    rest: Array = vectors - (vectors * words).sum(axis=1, keepdims=True) * words
    return rest


def span_outputs(encoder: Encoder, spans: Sequence[Span], *, definitions: bool = False) -> Array:
    """(3, spans, outputs), as `Encoded.of` has them."""
    return np.hstack(
        [encoder.encode(*own, definitions=definitions).of() for own in _batches(spans)]
    )


def _batches(spans: Sequence[Span]) -> Iterator[tuple[list[str], Array]]:
    """Each distinct text of a batch is read once."""
    for at in range(0, len(spans), _SPANS_AT_ONCE):
        texts: dict[str, int] = {}
        own = spans[at : at + _SPANS_AT_ONCE]
        places = np.array([(texts.setdefault(text, len(texts)), *rest) for text, *rest in own])
        yield list(texts), places.T
