"""Clusters the usages that no listed sense fits, and finds a rival's gloss for each cluster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import batched
from typing import Any

import numpy as np
import polars as pl

from sensetally.analysis.collocates import distinctive, nearby_words
from sensetally.methods.protocol import Job
from sensetally.methods.topics.context_words import Documents
from sensetally.plain_types import Array, Lemma, Span
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.other import fitting_rivals
from sensetally.sense_model.scoring import UNLISTED, score
from sensetally.sense_model.similarity import edges
from sensetally.sense_model.vectors import usage_vectors
from sensetally.stats.clusters import clusters
from sensetally.stats.ragged import groups
from sensetally.stats.vectors import unit
from sensetally.tally.examples import AWKWARDNESS
from sensetally.tally.tables import INVALID, KEY, OTHER
from sensetally.tally.tally import Tally

FEWEST_IN_A_GROUP = 3
_SUSPECT = 0.4
_MOST_CLUSTERED = 1000
_LEMMAS_A_TASK, _EXAMPLES = 50, 3
_HALF_CONVINCING = 3  # So many usages that fit nothing score one half.
Row = dict[str, Any]


@dataclass(frozen=True)
class _Sample:
    lemma: Lemma
    ids: list[str]
    spans: list[Span]
    other: Array
    """NaN where the tally does not have it."""
    awkwardness: Array
    reference: Sequence[Span] = ()


def missing_senses(
    tally: Tally, lemmas: Sequence[Lemma], reference: Tally | None, job: Job
) -> Iterator[Row]:
    """Each lemma has a row: where nothing stands out, that of the few usages that fit worst."""
    known = {one.lemma: one.spans for one in _samples(reference, lemmas)} if reference else {}
    samples = (replace(one, reference=known.get(one.lemma, ())) for one in _samples(tally, lemmas))
    tasks = ((job.model, part) for part in batched(samples, _LEMMAS_A_TASK))
    for done, rows in enumerate(job.workers.map(_search, tasks), 1):
        yield from rows
        job.progress(
            "Looking for missing senses", min(done * _LEMMAS_A_TASK, len(lemmas)), len(lemmas)
        )


def _samples(tally: Tally, lemmas: Sequence[Lemma]) -> Iterator[_Sample]:
    other = pl.coalesce((pl.col("label") == OTHER).cast(pl.Float32), "other")
    usages = tally.usages(lemmas).filter(pl.col("label").ne_missing(INVALID))
    usages = usages.with_columns(other=other, awkwardness=AWKWARDNESS)
    for key, own in usages.group_by(KEY, maintain_order=True):
        spans, figures = own["text", "start", "end"].rows(), own["other", "awkwardness"].to_numpy()
        yield _Sample(Lemma(*key), own["id"].to_list(), spans, *figures.T)


def _search(model: SenseModel, samples: list[_Sample]) -> list[Row]:
    reader = Documents(model.language, ())
    return [row for sample in samples for row in _rows(model, reader, _scored(model, sample))]


def _scored(model: SenseModel, sample: _Sample) -> _Sample:
    if not np.isnan(sample.other).any():
        return sample
    judge = model.tagger  # An encoder that is used as it comes has no thresholds.
    vectors = usage_vectors(judge.encoder, judge.language, sample.spans)
    number = model.inventory.numbers.get(sample.lemma, UNLISTED)
    other = score(judge, np.full(len(vectors), number), vectors).other
    return replace(sample, other=np.where(np.isnan(sample.other), other, sample.other))


def _rows(model: SenseModel, reader: Documents, sample: _Sample) -> Iterator[Row]:
    model, found = model.tagger, []
    read = partial(usage_vectors, model.encoder, model.language)
    suspects = np.flatnonzero(sample.other >= _SUSPECT)[:_MOST_CLUSTERED]
    if len(suspects) >= FEWEST_IN_A_GROUP:
        vectors = read([sample.spans[row] for row in suspects])
        found = [(suspects[own], vectors[own]) for own in _groups(model, sample.lemma, vectors)]
    earlier = read(sample.reference) if sample.reference else None
    if not found:
        worst = np.argsort(-sample.other, kind="stable")[:FEWEST_IN_A_GROUP]
        found = [
            (worst, np.zeros(0) if earlier is None else read([sample.spans[n] for n in worst]))
        ]
    words = nearby_words(reader, sample.spans)
    for members, vectors in found:
        share, merit = len(members) / len(words), sample.other[members]
        row: Row = {
            "lemma": sample.lemma.word,
            "pos": sample.lemma.pos,
            "score": merit.mean() * len(members) / (len(members) + _HALF_CONVINCING),
            "share": share,
            "usages": len(members),
            "words": distinctive(words, np.isin(np.arange(len(words)), members).tolist()),
            "nearest": [],
        }
        if len(vectors):
            merit = merit / 4 + vectors[:, :-1] @ unit(vectors[:, :-1].mean(axis=0))
            row["nearest"] = fitting_rivals(model, sample.lemma, vectors)
        if earlier is not None:
            row["reference_share"] = (edges(model, earlier, vectors).mean(axis=1) > 0).mean()
            row["score"] *= share / (share + row["reference_share"])
        typical = members[np.argsort(sample.awkwardness[members] - merit, kind="stable")]
        first, *more = dict.fromkeys(sample.spans[place][0] for place in typical)
        ids = [sample.ids[place] for place in typical]
        yield row | {"example": first, "more_examples": more[: _EXAMPLES - 1], "usage_ids": ids}


def _groups(model: SenseModel, lemma: Lemma, vectors: Array) -> list[Array]:
    """Clusters that the same rival fits best are one sense."""
    by_sense: dict[object, list[int]] = {}
    for number, members in groups(clusters(edges(model, vectors, vectors))):
        rival = next(iter(fitting_rivals(model, lemma, vectors[members])), number)
        by_sense.setdefault(rival, []).extend(members.tolist())
    return [np.array(own) for own in by_sense.values() if len(own) >= FEWEST_IN_A_GROUP]
