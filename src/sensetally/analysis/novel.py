"""Senses that a dictionary may lack, and senses that its corpus lacks."""

from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from sensetally.analysis.missing_senses import missing_senses
from sensetally.analysis.topics import topics_of
from sensetally.methods.protocol import Job
from sensetally.methods.registry import method_of
from sensetally.plain_types import Lemma
from sensetally.tally.tables import KEY, only
from sensetally.tally.tally import Tally

_SMALLEST_TOPIC, _ENOUGH_USAGES = 0.04, 20
_TEXTS = pl.List(pl.String)
_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(KEY, pl.String),
    **dict.fromkeys(("score", "share"), pl.Float64),
    "usages": pl.Int64,
    "words": _TEXTS,
    "example": pl.String,
    "more_examples": _TEXTS,
    "nearest": _TEXTS,
    "draft": pl.String,
    "usage_ids": _TEXTS,
    "reference_share": pl.Float64,
}


def candidates(
    tally: Tally, lemmas: Sequence[Lemma], reference: Tally | None, job: Job
) -> pl.DataFrame:
    return _ranked(
        missing_senses(tally, lemmas, reference, job), with_reference=reference is not None
    )


def topic_candidates(tally: Tally, lemmas: Sequence[Lemma]) -> pl.DataFrame:
    """By Lau and others' affinity of a topic: its share of all the lemma's similarities."""
    own = pl.col("similarities").list.sum().fill_null(0)
    topics = only(tally.table("topics"), lemmas).with_columns(
        affinity=(own / own.mean().over(KEY)).fill_nan(0)
    )
    lowest = topics.filter(pl.col("share") >= _SMALLEST_TOPIC).sort("affinity", -pl.col("share"))
    table = lowest.unique(KEY, keep="first").join(tally.table("lemmas"), on=KEY).collect()
    rows = []
    for row in table.iter_rows(named=True):
        topic = next(
            one
            for one in topics_of(tally, Lemma(row["lemma"], row["pos"]))
            if one.number == row["topic"]
        )
        texts = [example.text for example in topic.examples] or [""]
        about = {
            "words": list(topic.words),
            "example": texts[0],
            "more_examples": texts[1:],
            "nearest": [],
        }
        rows.append(
            row
            | about
            | {"score": max(1 - row["affinity"], 0), "usages": round(row["share"] * row["usages"])}
        )
    return _ranked(rows, with_reference=False)


def unseen(tally: Tally, lemmas: Sequence[Lemma] | None) -> pl.DataFrame:
    """Of lemmas with enough usages, the senses that fit none of them best. For a topic model, those
    with under a third of an even affinity."""
    senses = only(tally.table("senses"), lemmas).join(tally.table("lemmas"), on=KEY)
    senses = senses.filter(pl.col("usages") >= _ENOUGH_USAGES)
    seen = method_of(tally.manifest.settings).seen_senses(tally, lemmas)
    absent = senses.join(seen, on=[*KEY, "number"], how="anti").sort(
        "number", -pl.col("count"), *KEY
    )
    return absent.select(*KEY, "sense", "number", "share", "high", "usages", "gloss").collect()


def _ranked(rows: Iterable[dict[str, Any]], *, with_reference: bool) -> pl.DataFrame:
    rival = pl.col("nearest").list.first().str.splitn(": ", 2).struct[1]
    company = pl.format("(used with: {})", pl.col("words").list.join(", "))
    draft = pl.coalesce(
        rival, pl.when(pl.col("words").list.len() > 0).then(company), pl.lit("(to be defined)")
    )
    table = pl.DataFrame(list(rows), schema=_COLUMNS).with_columns(draft=draft)
    table = table.sort(-pl.col("score"), *KEY, maintain_order=True)
    return table if with_reference else table.drop("reference_share")
