"""The `context` method: score each usage against each sense."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

import numpy as np
import polars as pl

from sensetally.methods.listing import with_senses
from sensetally.methods.protocol import Checkpoints, Job
from sensetally.plain_types import Array, Lemma
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.scoring import UNLISTED, Scores, score
from sensetally.sense_model.vectors import vectors_at
from sensetally.stats.memory import remembering_last
from sensetally.tally.findings import Findings
from sensetally.tally.manifest import ShareCalibration
from sensetally.tally.tables import KEY, lemmas_of, lists_of, only
from sensetally.tally.tally import Tally

_SENTENCES_AT_ONCE, _LEMMAS_A_TASK = 800, 150
_UNSEEN_SHARE = 0.03


class ContextMethod:
    scores_each_usage, neighbours, seconds_a_usage = True, 0, 0.0

    def __init__(self, *, use_order: bool) -> None:
        self._use_order = use_order

    def calibration(self, model: SenseModel) -> ShareCalibration:
        """A dictionary that has counts is in their order, and they are in the prior already."""
        fitted, is_ordered = model.calibration, self._use_order and not model.unsupervised
        shares = fitted.shares if model.inventory.has_counts else fitted.bare_shares
        return shares if is_ordered else replace(shares, order_trust=0.0)

    def fit(self, findings: Findings, job: Job, checkpoints: Checkpoints) -> Findings:
        return with_senses(findings, job, by_model=True)

    def realign(self, findings: Findings, job: Job) -> Findings:
        lemmas = lemmas_of(findings.counts)
        numbers = pl.Series(
            [job.model.inventory.numbers.get(lemma) for lemma in lemmas], dtype=pl.Int32
        )
        names = pl.DataFrame(lemmas, dict.fromkeys(KEY, pl.String), orient="row").with_columns(
            number=numbers
        )
        prepare_senses(job, numbers.drop_nulls().to_list())
        usages = (
            findings.usages.with_row_index("place").join(names, on=KEY).sort("sentence", "place")
        )
        tasks = _tasks(
            usages.with_columns(pl.col("number").fill_null(UNLISTED)), findings.sentences, job
        )
        scores = Scores.joined(list(job.workers.map(_score, tasks)))
        problem = pl.when(pl.col("number").is_null()).then(
            pl.lit("the dictionary has no senses for it")
        )
        counts = findings.counts.join(names, on=KEY, maintain_order="left").with_columns(
            problem=problem
        )
        scored = replace(findings, counts=counts.drop("number")).with_usages(
            with_scores(usages, scores).sort("place")
        )
        return with_senses(scored, job, by_model=True)

    def seen_senses(self, tally: Tally, lemmas: Sequence[Lemma] | None) -> pl.LazyFrame:
        best = only(tally.table("usages"), lemmas).select(*KEY, number="best").unique()
        common = only(tally.table("senses"), lemmas).filter(pl.col("share") >= _UNSEEN_SHARE)
        return pl.concat([best, common.select(*KEY, "number")])


def with_scores(usages: pl.DataFrame, scores: Scores) -> pl.DataFrame:
    return usages.with_columns(
        probabilities=lists_of(scores.probabilities, scores.sizes),
        other=pl.Series(scores.other, nan_to_null=True),
        vector=pl.Series([row.tobytes() or None for row in scores.sketches], dtype=pl.Binary),
    )


def prepare_senses(job: Job, lemmas: list[int]) -> float:
    """Fills the cache of sense vectors, and gives the seconds that the encoder took."""
    parts = list(batched(job.model.sense_vectors.unprepared(lemmas), _LEMMAS_A_TASK))
    seconds = 0.0
    for done, taken in enumerate(job.workers.map(_prepare, ((job.model, p) for p in parts)), 1):
        job.progress("Reading the dictionary", done, len(parts))
        seconds += taken
    return seconds


def _prepare(model: SenseModel, lemmas: list[int]) -> float:
    began = model.encoder_seconds
    model.sense_vectors.of(lemmas)
    return model.encoder_seconds - began


def _tasks(usages: pl.DataFrame, sentences: pl.LazyFrame, job: Job) -> Iterator[tuple[Any, ...]]:
    """`usages` is in order of sentence."""
    numbers = usages["sentence"].to_numpy()
    wanted = sentences.filter(pl.col("sentence").is_in(usages["sentence"].unique().implode()))
    for part in wanted.select("sentence", "text").collect().iter_slices(_SENTENCES_AT_ONCE):
        own = part["sentence"].to_numpy()
        first, last = np.searchsorted(numbers, [own[0], own[-1] + 1]).tolist()
        lemmas, *places = usages[first:last]["number", "start", "end"].to_numpy().T
        spans = np.stack([np.searchsorted(own, numbers[first:last]), *places])
        yield job.model, part["text"].to_list(), spans, lemmas
        job.progress("Scoring usages", last, len(usages))


def _score(model: SenseModel, texts: list[str], spans: Array, lemmas: Array) -> Scores:
    language = model.against(model.inventory.unedited).language
    return score(model, lemmas, _vectors(model.encoder, language, texts, spans))


# Each edit of an entry scores the same usages again.
_vectors = remembering_last(vectors_at)
