"""Chooses a sense for every usage, in running text or in a usage table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, tee
from typing import TYPE_CHECKING

import numpy as np

from sensetally.corpus.passage import Chunk
from sensetally.corpus.stream import Corpus
from sensetally.corpus.usage_table import lemma_numbers
from sensetally.language.identify import check_language
from sensetally.plain_types import Array, Progress, Sense, Usage, no_progress
from sensetally.sense_model.finding import find_usages
from sensetally.sense_model.ratings import rate
from sensetally.sense_model.scoring import Scores, score
from sensetally.sense_model.vectors import usage_vectors
from sensetally.stats.vectors import softmax
from sensetally.tally.pairing import check_dictionary
from sensetally.tally.tally import Tally
from sensetally.usages.sentences import Sentence, split
from sensetally.usages.spans import check_usages
from sensetally.workers import Workers

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel

_CHUNK_CHARACTERS = 60_000
_PSEUDO_USAGES = 0.5  # Few, as the shares have the prior in them already.


@dataclass(frozen=True, slots=True)
class TaggedUsage:
    """One occurrence of a lemma, with its sense.

    Attributes:
        id: The usage table's, or else its number, from 1.
        lemma: The dictionary's word.
        pos: Its part of speech.
        start: With `end`, where the word is in `context`.
        end: See `start`.
        sense: The likeliest listed sense. It is None only under `first_sense`, for a lemma of which
            the tally has no evidence.
        probabilities: Of each listed sense, given that one of them fits. They sum to 1.
        ratings: How well each sense fits, from 1 to 5.
        gloss: The definition of `sense`.
        context: The sentence.
        source: Its file.
        line: Its line or row there; for text in memory, which string it is in, from 1.
        offset: Where `context` begins in that line or string.
        other: The probability that no listed sense fits.
        synset: That of `sense`, in a wordnet: `08420278-n`.

    Examples:
        >>> [usage] = sensetally.tag_text("The bank raised its rates.", lemmas="bank.n")
        >>> usage.context[usage.start : usage.end], usage.sense
        ('bank', 'bank%1:14:00::')
    """

    id: str
    lemma: str
    pos: str
    start: int
    end: int
    sense: str | None
    probabilities: dict[str, float]
    ratings: dict[str, float]
    gloss: str | None
    context: str
    source: str
    line: int
    offset: int = 0
    other: float | None = None
    synset: str | None = None


@dataclass(frozen=True)
class _Scored:
    sentences: list[Sentence]
    lemmas: Array
    spans: Array
    scores: Scores
    ratings: list[Array]
    gaps: int = 0


@dataclass(frozen=True)
class _Choices:
    senses: list[Sense]
    glosses: list[str]
    prior: Array | None


@dataclass
class Tagger:
    model: "SenseModel"
    tally: Tally | None = None
    first_sense: bool = False
    workers: int | None = None
    progress: Progress = no_progress
    _known: dict[int, _Choices] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.tally is not None:
            check_dictionary(self.tally, self.model.inventory)

    def corpus(self, corpus: Corpus, lemmas: Sequence[int] | None = None) -> Iterator[TaggedUsage]:
        return (usage for _, tagged in self.chunks(corpus, lemmas) for usage in tagged)

    def chunks(
        self, corpus: Corpus, lemmas: Sequence[int] | None = None
    ) -> Iterator[tuple[Chunk, list[TaggedUsage]]]:
        """Each part of the corpus, with its usages."""
        sent, awaited = tee(corpus.chunks(_CHUNK_CHARACTERS))
        tasks = ((self.model, chunk, number == 0, lemmas) for number, chunk in enumerate(sent))
        ids, gaps = map(str, count(1)), 0
        with Workers(self.workers) as workers:
            for scored in workers.map(_score_chunk, tasks):
                yield next(awaited), list(self._choose(scored, ids))
                self.progress("Tagging", corpus.position, corpus.size)
                gaps += scored.gaps
        corpus.report_gaps(gaps)

    def usages(self, usages: Sequence[Usage]) -> Iterator[TaggedUsage]:
        numbers = np.array(lemma_numbers(usages, self.model.inventory))
        check_usages(usages, self.model.language)
        tasks = ((self.model, usages[part], numbers[part]) for part in _parts(usages))
        ids, done = (usage.id for usage in usages), 0
        with Workers(self.workers) as workers:
            for scored in workers.map(_score_usages, tasks):
                yield from self._choose(scored, ids)
                self.progress("Tagging", done := done + len(scored.lemmas), len(usages))

    def sense_of(self, number: int, fit: Array) -> str | None:
        """For a usage that a run has scored already."""
        choices = self._choices(number)
        return None if choices.prior is None else choices.senses[self._decide(choices, fit)[1]].id

    def _choose(self, scored: _Scored, ids: Iterator[str]) -> Iterator[TaggedUsage]:
        scores = scored.scores
        fits = np.split(scores.probabilities, np.cumsum(scores.sizes))
        rows = zip(
            scored.lemmas.tolist(), scored.spans.T.tolist(), scores.other.tolist(), strict=True
        )
        for (number, (row, start, end), other), fit, ratings in zip(
            rows, fits, scored.ratings, strict=False
        ):
            choices, sentence = self._choices(number), scored.sentences[row]
            final, best = self._decide(choices, fit)
            names, is_known = [sense.id for sense in choices.senses], choices.prior is not None
            word, pos = self.model.inventory.lemmas[number]
            yield TaggedUsage(
                next(ids),
                word,
                pos,
                start,
                end,
                sense=names[best] if is_known else None,
                probabilities=dict(zip(names, final.round(6).tolist() * is_known, strict=False)),
                ratings=dict(zip(names, ratings.round(3).tolist(), strict=True)),
                gloss=choices.glosses[best] if is_known else None,
                context=sentence.text,
                source=sentence.source,
                line=sentence.line,
                offset=sentence.offset,
                other=None if np.isnan(other) else round(other, 6),
                synset=self.model.inventory.synset(choices.senses[best]) if is_known else None,
            )

    def _decide(self, choices: _Choices, fit: Array) -> tuple[Array, int]:
        senses, prior = choices.senses, 1 if choices.prior is None else choices.prior
        final = (np.ones(len(senses)) if self.first_sense else fit) * prior + 1e-30
        final /= final.sum()
        tied = np.flatnonzero(final >= final.max() - 1e-9).tolist()
        return final, min(tied, key=lambda n: senses[n].id) if self.model.unsupervised else tied[0]

    def _choices(self, number: int) -> _Choices:
        if number not in self._known:
            inventory = self.model.inventory
            senses = inventory.senses(number)
            glosses = [inventory.concept(sense.concept).gloss for sense in senses]
            prior = self._prior(number, senses)
            self._known[number] = _Choices(senses, glosses, prior)
        return self._known[number]

    def _prior(self, number: int, senses: list[Sense]) -> Array | None:
        if len(senses) == 1:
            return np.ones(1)
        lemma = self.model.inventory.lemmas[number]
        if self.tally is None or str(lemma) not in self.tally:
            return None if self.first_sense else self._dictionarys_prior(number, senses)
        entry = self.tally[lemma]
        shares = np.array([entry.shares[sense.id] for sense in senses])
        if self.first_sense:
            return shares
        # A tally of a few usages must not rule a sense out.
        pseudo = _PSEUDO_USAGES * self._dictionarys_prior(number, senses)
        smoothed: Array = shares * entry.usages + pseudo
        return smoothed

    def _dictionarys_prior(self, number: int, senses: list[Sense]) -> Array:
        [table] = self.model.sense_vectors.of([number])
        return softmax(self.model.calibration.tag_prior.of(senses, table[:, -1]))


def _parts(usages: Sequence[Usage]) -> Iterator[slice]:
    start = held = 0
    for at, usage in enumerate(usages):
        if at and usage.context != usages[at - 1].context:
            held += len(usage.context)
        if held >= _CHUNK_CHARACTERS:
            yield slice(start, at)
            start, held = at, 0
    yield slice(start, None)


def _score_usages(model: "SenseModel", usages: Sequence[Usage], lemmas: Array) -> _Scored:
    vectors = usage_vectors(
        model.encoder, model.language, [(usage.context, usage.start, usage.end) for usage in usages]
    )
    return _Scored(
        [Sentence(usage.context, usage.source, usage.line, 0, None) for usage in usages],
        lemmas,
        np.array([(row, usage.start, usage.end) for row, usage in enumerate(usages)]).T,
        score(model, lemmas, vectors),
        rate(model, lemmas, vectors),
    )


def _score_chunk(
    model: "SenseModel", chunk: Chunk, is_first: bool, wanted: Sequence[int] | None
) -> _Scored:
    text = split(chunk, model.language)
    if is_first:
        check_language(model.language, text.texts)
    found = find_usages(model, text.texts, text.analyses, wanted)
    scores, ratings = (
        score(model, found.lemmas, found.vectors),
        rate(model, found.lemmas, found.vectors),
    )
    return _Scored(text.sentences, found.lemmas, found.spans, scores, ratings, text.gaps)
