"""Which lemmas change in meaning from one corpus, or group of texts, to another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from sensetally.analysis.gains import with_gains_and_losses
from sensetally.analysis.sense_change import (
    FEWEST_DOCUMENTS,
    Shares,
    least_shift,
    sense_change,
    shares_in,
)
from sensetally.analysis.usage_change import Sample, usage_change
from sensetally.errors import OptionError
from sensetally.plain_types import Lemma
from sensetally.stats.results import Results
from sensetally.stats.vectors import unit
from sensetally.tally.evidence import stored_vectors
from sensetally.tally.tables import INVALID, KEY, lemmas_of, only
from sensetally.tally.tally import Tally

FALSE_DISCOVERIES, SMALLEST_SHIFT, SMALLEST_EXCESS = 0.05, 0.1, 0.05
_MOST_USAGES = 400
_HALF_TELLING = 5  # With so many documents a side, the score is halved.
_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(KEY, pl.String),
    "score": pl.Float64,
    "significant": pl.Boolean,
    **dict.fromkeys(("q", "shift", "jsd", "mismatch"), pl.Float64),
    **{
        name: kind
        for side in ("from", "to")
        for name, kind in ((side, pl.String), (f"{side}_share", pl.Float64))
    },
    **dict.fromkeys(("sense", "gloss", "lost", "lost_gloss"), pl.String),
    **dict.fromkeys(("loss", "least_shift", "usage_q", "distance", "excess"), pl.Float64),
    **dict.fromkeys(("from_novelty", "to_novelty"), pl.List(pl.Float32)),
}


class _Side(NamedTuple):
    name: str
    shares: Shares | None
    sample: Sample | None


def shifts(sides: Mapping[str, Tally], lemmas: Sequence[Lemma] | None = None) -> Results:
    """Always from an earlier side to a later one."""
    manifests = [tally.manifest for tally in sides.values()]
    runs = {mark for one in manifests for mark in one.corpus.fingerprints}
    if manifests[0].settings.topics and (len(runs) > 1 or not all(one.group for one in manifests)):
        raise OptionError(
            "Two runs of a topic model differ by chance. Learn one tally with --group-by."
        )
    same_meaning, found = manifests[0].calibration.same_meaning, _gather(sides, lemmas)
    rows = (_change(lemma, own, same_meaning) for lemma, own in found.items() if len(own) > 1)
    table = pl.DataFrame(list(filter(None, rows)), schema=_COLUMNS)
    table = _adjusted(_adjusted(table, "q"), "usage_q")
    by_senses = (pl.col("q") < FALSE_DISCOVERIES) & (
        pl.max_horizontal("shift", "loss") >= SMALLEST_SHIFT
    )
    by_usages = (pl.col("usage_q") < FALSE_DISCOVERIES) & (pl.col("excess") >= SMALLEST_EXCESS)
    shown_by = pl.when(by_senses).then(pl.lit("senses")).when(by_usages).then(pl.lit("usages"))
    table = table.with_columns(shown_by=shown_by, significant=shown_by.is_not_null())
    table = with_gains_and_losses(table.sort(-pl.col("score"), *KEY), sides)
    results, tested = Results(), table.select(pl.coalesce("q", "usage_q").count()).item()
    results.add("shifts", "What each lemma gains and loses, greatest change first", table)
    results.notes.append(
        f"{table['significant'].sum():,} of {tested:,} tested lemmas change, at a false discovery "
        f"rate of {FALSE_DISCOVERIES:.0%}: a sense's share moves by {SMALLEST_SHIFT:.0%} or more, "
        f"or the usages themselves differ. A test needs {FEWEST_DOCUMENTS} documents, or "
        "paragraphs where there are none, on each side."
    )
    return results


def in_words(table: pl.DataFrame) -> pl.DataFrame:
    """A few columns, for reading."""

    def said(gloss: str, points: str, sign: str, words: str) -> pl.Expr:
        sense = pl.format(f"{sign}{{}}% {{}}", (100 * pl.col(points)).round().cast(pl.Int32), gloss)
        company = pl.format("near: {}", pl.col(words).list.join(", "))
        return pl.when(shown_by="senses").then(sense).otherwise(company)

    gained = said("gloss", "shift", "+", "gained_words").alias("gained")
    return table.select(
        *KEY, "from", "to", gained, "example", lost=said("lost_gloss", "loss", "-", "lost_words")
    )


def _adjusted(table: pl.DataFrame, column: str) -> pl.DataFrame:
    """Benjamini and Hochberg's adjustment of the lemmas' own p."""
    scaled = pl.col(column) * pl.col(column).count() / pl.int_range(1, pl.len() + 1)
    return table.sort(column, nulls_last=True).with_columns(scaled.cum_min(reverse=True).clip(0, 1))


def _gather(sides: Mapping[str, Tally], lemmas: Sequence[Lemma] | None) -> dict[Lemma, list[_Side]]:
    def shared(tables: Iterable[pl.LazyFrame]) -> list[Lemma]:
        keys = pl.concat(only(one, lemmas).select(KEY) for one in tables)
        return lemmas_of(keys.filter(pl.len().over(KEY) > 1))

    enough, found = pl.col("usages") >= FEWEST_DOCUMENTS, defaultdict(list)
    ambiguous = shared(tally.table("senses").filter(number=2) for tally in sides.values())
    attested = shared(tally.table("lemmas").filter(enough) for tally in sides.values())
    for name, tally in sides.items():
        shares = dict(shares_in(tally, ambiguous))
        samples = dict(_samples_in(tally, [*ambiguous, *attested]))
        for lemma in [*shares, *(samples.keys() - shares.keys())]:
            found[lemma].append(_Side(name, shares.get(lemma), samples.get(lemma)))
    return found


def _samples_in(tally: Tally, lemmas: Sequence[Lemma]) -> Iterator[tuple[Lemma, Sample]]:
    usages = only(tally.table("usages"), lemmas).drop_nulls("vector")
    usages = usages.filter("is_sampled", pl.col("label").ne_missing(INVALID))
    table = usages.group_by(KEY).agg(pl.col("vector", "cluster").head(_MOST_USAGES))
    for word, pos, vectors, documents in table.collect().iter_rows():
        yield Lemma(word, pos), Sample(stored_vectors(vectors), np.array(documents))


def _change(lemma: Lemma, sides: list[_Side], same_meaning: float) -> dict[str, Any] | None:
    pairs = list(combinations(sides, 2))
    before, after = max(pairs, key=_promise) if len(pairs) > 1 else pairs[0]
    row: dict[str, Any] = {}
    if before.shares and after.shares:
        row = sense_change(before.shares, after.shares)
        row["score"] = row["mismatch"] * row["least_shift"]
    if before.sample and after.sample:
        change = usage_change(before.sample, after.sample, same_meaning)
        documents = min(len(set(side.documents.tolist())) for side in (before.sample, after.sample))
        row |= {
            "score": change.score * documents / (documents + _HALF_TELLING),
            "usage_q": change.p if documents >= FEWEST_DOCUMENTS else None,
            "distance": change.distance,
            "excess": change.excess,
            "from_novelty": change.novelty[0].tolist(),
            "to_novelty": change.novelty[1].tolist(),
        }
    tests = {name: row[name] * len(pairs) for name in ("q", "usage_q") if row.get(name) is not None}
    names = {"lemma": lemma.word, "pos": lemma.pos, "from": before.name, "to": after.name}
    return row | tests | names if row else None


def _promise(pair: tuple[_Side, _Side]) -> tuple[float, float]:
    """Chooses among many groups: by a clear shift of shares, or else by mean vectors."""
    before, after = pair
    shift = least_shift(before.shares, after.shares) if before.shares and after.shares else 0
    if not (before.sample and after.sample):
        return shift, 0
    first, second = (
        unit(side.vectors.astype(np.float32)) for side in (before.sample, after.sample)
    )
    gap = ((first.mean(axis=0) - second.mean(axis=0)) ** 2).sum()
    return shift, float(gap - 1 / len(first) - 1 / len(second))
