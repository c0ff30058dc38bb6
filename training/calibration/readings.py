"""Fits the contest of readings on running text whose words and expressions people labelled."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched

import numpy as np
from scipy import optimize

from sensetally.plain_types import Array, Tag
from sensetally.sense_model.calibration import Calibration, Weights
from sensetally.sense_model.choosing import Contest
from sensetally.sense_model.finding import hold_contest
from sensetally.sense_model.model import SenseModel
from sensetally.stats.ragged import Runs
from training.calibration.search import Examples, logistic
from training.items import Item

_SENTENCES_AT_ONCE = 800
_SHRINKAGE = 0.5
Choices = tuple[Array, Array, Array]
"""The features of each token's options, which of them are right, and how many each token has."""


def fit_readings(
    model: SenseModel, sets: Sequence[Sequence[Item]], calibration: Calibration
) -> Calibration:
    """The items' entries must be numbered as the model's lemmas are."""
    choices, expressions = [], []
    for items in sets:
        expressions.append([])
        for part in batched(items, _SENTENCES_AT_ONCE):
            texts = [item.text for item in part]
            matches = model.matcher.match(texts)
            spans = matches.spans(matches.readings)
            held, _ = hold_contest(model, texts, matches.readings, spans)
            choices.append(_word_choices(part, held, spans.T))
            expressions[-1].append(_expressions(part, held, spans.T))
    words = _conditional_logit(*map(np.concatenate, zip(*choices, strict=True)))
    return replace(calibration, words=words, expressions=logistic(*expressions))


def _word_choices(items: Sequence[Item], held: Contest, spans: Array) -> Choices:
    """Of the words whose lemma is known, and of those that are names or function words."""
    gold = {
        (row, w.start, w.end): -1
        for row, item in enumerate(items)
        for w in item.words
        if w.tag >= Tag.NAME
    }
    # Only SemCor gives lemmas, and a set with none would say that every word is unlisted.
    lemmas = {
        (row, s.start, s.end): s.entry
        for row, item in enumerate(items)
        for s in item.senses
        if s.sense >= 0
    }
    gold = gold | lemmas if lemmas else {}
    proposed, tokens = (held.readings[name][held.words] for name in ("lemma", "first"))
    features, right, sizes = [], [], []
    for own in np.split(np.arange(len(tokens)), np.flatnonzero(np.diff(tokens)) + 1):
        answer = gold.get(tuple(spans[held.words[own[0]]].tolist()))
        if answer in (options := [*proposed[own].tolist(), -1]):
            features += [*held.word_features[own], held.unlisted[own[0]]]
            right += [option == answer for option in options]
            sizes.append(len(options))
    width = held.word_features.shape[1]
    return np.array(features).reshape(-1, width), np.array(right, bool), np.array(sizes, int)


def _expressions(items: Sequence[Item], held: Contest, spans: Array) -> Examples:
    gold = {
        (row, b.start, b.end): b.is_expression for row, item in enumerate(items) for b in item.bonds
    }
    answers = np.array(
        [gold.get(tuple(span), np.nan) for span in spans[held.expressions].tolist()], float
    )
    return held.expression_features[~np.isnan(answers)], answers[~np.isnan(answers)]


def _conditional_logit(features: Array, right: Array, sizes: Array) -> Weights:
    runs = Runs(sizes)

    def surprise(weights: Array) -> tuple[float, Array]:
        logits = features @ weights
        value = runs.logsumexp(logits).sum() - logits[right].sum() + _SHRINKAGE * weights @ weights
        return value, (runs.softmax(logits) - right) @ features + 2 * _SHRINKAGE * weights

    fitted = optimize.minimize(surprise, np.zeros(features.shape[1]), jac=True)
    return tuple(fitted.x.round(3).tolist())
