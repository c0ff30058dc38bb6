"""Readings compete: lemmas for a word, and expressions with their own words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sensetally.encoder.runtime import Encoded
from sensetally.plain_types import Array, Tag
from sensetally.sense_model import outputs
from sensetally.sense_model.calibration import Calibration
from sensetally.sense_model.other import margins
from sensetally.sense_model.vectors import of_usages
from sensetally.stats.ragged import Runs
from sensetally.stats.vectors import expit, softmax, weighed
from sensetally.usages.forms import Inflection
from sensetally.usages.matcher import ANY_TAG, GIVEN, words_of

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel

NO_READING = -1
_HOPELESS = 0.02
"""A reading whose grammar is less likely than this is dropped before its senses are looked at."""
_LIKELY = 0.3
"""An expression needs more, as the words of a name are bound together too."""
_SURE = 8.0
_WORTH_TAKING = -0.5
"""The log odds of an expression. F1 is greatest where the bar on its chance is half of that F1."""


@dataclass(frozen=True)
class Contest:
    readings: Array
    words: Array
    """The readings of single words, in order of token."""
    word_features: Array
    unlisted: Array
    """For each of those, the features of the reading that its token is none of them."""
    expressions: Array
    expression_features: Array


def contest(model: "SenseModel", readings: Array, encoded: Encoded) -> Contest:
    """`encoded` has a span for each reading."""
    first, last, _ = encoded.of(columns=outputs.GRAMMAR)
    is_word, is_given = readings["first"] == readings["last"], readings["cost"] == GIVEN
    is_spaced = encoded.span_words[:, 0] != encoded.span_words[:, 1]
    grammar = np.where(is_given, 1.0, _grammar(model, readings, first, last, is_spaced))
    bonds = np.where(is_spaced & ~is_given & ~is_word, outputs.bond(first, last), _SURE)
    alive = (grammar > np.where(is_word, _HOPELESS, _LIKELY)) & (expit(bonds) > _HOPELESS / 10)
    words, several = (np.flatnonzero(alive & own) for own in (is_word, ~is_word))

    tokens = readings["first"][words]
    runs = Runs(np.unique(tokens, return_counts=True)[1])
    # Only where there is a choice must the senses be looked at.
    contested = np.append(words[runs.spread(runs.sizes) > 1], several[is_spaced[several]])
    fit, counts = np.zeros((2, len(readings)))
    usages = of_usages(model.encoder, encoded, contested)
    fit[contested], counts[contested] = _fits(model, readings["lemma"][contested], usages)
    chance, cost, nothing = grammar[words], readings["cost"][words].clip(0), np.zeros(len(words))
    behind = [own[words] - runs.spread(runs.max(own[words])) for own in (fit, counts)]
    # Readings with one part of speech and one inflection share their chance.
    kinds = model.matcher.pos[readings["lemma"][words]] << 2 | readings["inflection"][words]
    _, same, sharing = np.unique(
        tokens.astype(np.int64) << 8 | kinds, return_inverse=True, return_counts=True
    )
    rest = runs.spread(np.maximum(1 - runs.sum(chance / sharing[same]), 1e-4))
    # That a separable verb is apart says nothing against it.
    headwords = (model.inventory.lemmas[n].word for n in readings["lemma"][several].tolist())
    is_phrase = np.array(["_" in word for word in headwords], bool)
    return Contest(
        readings,
        words,
        np.column_stack([np.log(chance), *behind, cost, nothing]),
        np.column_stack([np.log(rest), nothing, nothing, nothing, nothing + 1]),
        several,
        np.column_stack(
            [
                np.ones(len(several)),
                *(own[several].clip(-_SURE, _SURE) for own in (bonds, fit)),
                (readings["skipped"][several] > 0) & is_phrase,
                np.bincount(words_of(readings[several])[0]) > 2,
                *(
                    model.matcher.pos[readings["lemma"][several]] == tag
                    for tag in (Tag.NOUN, Tag.VERB)
                ),
            ]
        ),
    )


def _grammar(
    model: "SenseModel", readings: Array, first: Array, last: Array, is_spaced: Array
) -> Array:
    """The chance that each reading's words have its part of speech and its inflection."""
    pos, rows = model.matcher.pos[readings["lemma"]], np.arange(len(readings))
    is_strict = (readings["first"] == readings["last"]) | (pos < Tag.ADJECTIVE)

    def chances(word: Array) -> Array:
        tags = softmax(word[:, outputs.TAGS])
        own = np.where(pos == ANY_TAG, tags[:, : Tag.NAME].sum(axis=1), tags[rows, pos])
        # The words of an adjective or an adverb, such as `at home`, may be anything but names.
        # Written as one, they are not a verb with its ending, such as `開いた`.
        own = np.where(is_strict, own, 1 - tags[:, Tag.NAME] - tags[:, Tag.VERB] * ~is_spaced)
        named: Array = own + tags[:, Tag.NAME] * model.matcher.may_be_name[readings["lemma"]]
        return named

    # `crane flew` is no `crane fly`.
    is_compound = (pos == Tag.NOUN) & (readings["last"] > readings["first"])
    ending = 1 - is_compound * softmax(last[:, outputs.TAGS])[:, Tag.VERB]
    inflected, needed = expit(first[:, outputs.INFLECTED]), readings["inflection"]
    kinds = [needed == Inflection.ABSENT, needed == Inflection.PRESENT]
    chance: Array = (
        np.maximum(chances(first), chances(last))
        * ending
        * np.select(kinds, [1 - inflected, inflected], 1)
    )
    return chance


def _fits(model: "SenseModel", lemmas: Array, usages: Array) -> tuple[Array, Array]:
    """How well each lemma's senses fit, and the log of the dictionary's count of it."""
    inventory, fit = model.inventory, np.zeros(len(lemmas))
    if len(listed := np.flatnonzero([inventory.sense_counts[n] for n in lemmas.tolist()])):
        fit[listed] = margins(
            usages[listed], model.sense_vectors.fits(lemmas[listed], usages[listed])
        )
    counts = np.log1p([inventory.lemma_counts[lemma] for lemma in lemmas.tolist()])
    return fit, counts * (not model.unsupervised)


def winners(contest: Contest, calibration: Calibration) -> tuple[Array, Array]:
    """The readings that win their words or would have, and for each the expression that took its
    word from it, or `NO_READING`. No word goes to two readings."""
    readings, words = contest.readings, contest.words
    scores, unlisted = (
        weighed(own, calibration.words) for own in (contest.word_features, contest.unlisted)
    )
    order = np.lexsort((-scores, readings["first"][words]))
    best = order[np.diff(readings["first"][words[order]], prepend=-1) != 0]
    best = words[best[scores[best] > unlisted[best]]]

    odds = weighed(contest.expression_features, calibration.expressions)
    real = contest.expressions[odds > _WORTH_TAKING]
    owners, tokens = words_of(readings[real])
    members = np.split(tokens, np.flatnonzero(np.diff(owners)) + 1)
    taken = np.full(readings["last"].max() + 1, NO_READING)
    # One that has another inside it goes first: `as well as`, and then `as well`.
    for place in np.lexsort((-odds[odds > _WORTH_TAKING], -np.bincount(owners))).tolist():
        if (taken[members[place]] == NO_READING).all():
            taken[members[place]] = real[place]
    expressions = np.unique(taken[taken != NO_READING])
    chosen = np.sort(np.append(best, expressions))
    return chosen, np.where(
        np.isin(chosen, expressions), NO_READING, taken[readings["first"][chosen]]
    )
