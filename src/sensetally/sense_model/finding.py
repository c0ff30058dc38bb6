"""Finds the usages in sentences, and their vectors, in one pass of the encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sensetally.encoder.runtime import Encoded
from sensetally.language.retyping import retyped
from sensetally.plain_types import Array, Token
from sensetally.sense_model.choosing import NO_READING, Contest, contest, winners
from sensetally.sense_model.vectors import of_usages, vectors_at
from sensetally.usages.matcher import Matches

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel


@dataclass(frozen=True)
class Found:
    lemmas: Array
    spans: Array
    """(3, usages): the sentence, the start and the end."""
    vectors: Array
    absorbed: Array
    """(4, words): for each that is inside an expression, its lemma, its sentence, its start, and
    the expression's lemma."""


def find_usages(
    model: "SenseModel",
    texts: Sequence[str],
    analyses: Sequence[Sequence[Token] | None] = (),
    wanted: Sequence[int] | Array | None = None,
) -> Found:
    """Of the `wanted` lemmas, or of all. `analyses` are the tokens that came with the corpus."""
    matches = model.matcher.match(texts, analyses)
    lemmas = matches.readings["lemma"]
    is_asked = np.ones(len(lemmas), bool) if wanted is None else np.isin(lemmas, wanted)
    if not is_asked.any():
        return Found(lemmas[:0], np.zeros((3, 0), int), np.zeros((0, 0)), np.zeros((4, 0), int))
    chosen = _bearing_on(matches, is_asked)
    readings, is_asked = matches.readings[chosen], is_asked[chosen]
    spans, lemmas = matches.spans(readings), readings["lemma"]
    held, encoded = hold_contest(model.tagger, texts, readings, spans)
    won, taken_by = winners(held, model.tagger.calibration)
    kept, lost = (is_asked[won] & own for own in (taken_by == NO_READING, taken_by != NO_READING))
    usages = won[kept]
    if model.multiwords == "broad":
        usages = np.union1d(
            usages, np.flatnonzero(is_asked & (readings["last"] > readings["first"]))
        )
    vectors = of_usages(model.tagger.encoder, encoded, usages)
    if model.tagger is not model and len(usages):
        vectors = vectors_at(model.encoder, model.language, texts, spans[:, usages])
    absorbed = np.vstack([lemmas[won[lost]], spans[:2, won[lost]], lemmas[taken_by[lost]]])
    return Found(lemmas[usages], spans[:, usages], vectors, absorbed)


def hold_contest(
    model: "SenseModel", texts: Sequence[str], readings: Array, spans: Array
) -> tuple[Contest, Encoded]:
    typed, [moved] = retyped(model.language, texts, spans)
    encoded = model.encoder.encode(typed, moved)
    return contest(model, readings, encoded), encoded


def _bearing_on(matches: Matches, is_asked: Array) -> Array:
    """The readings whose fate may decide that of the asked ones: those of the same words, and the
    expressions of the same sentences."""
    first, last = matches.readings["first"], matches.readings["last"]
    rows = matches.token_rows[first]
    chosen: Array = np.isin(first, first[is_asked]) | (
        (last > first) & np.isin(rows, rows[is_asked])
    )
    return chosen
