"""What was found in a corpus, and how it adds up to a tally's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from sensetally.plain_types import Array, Lemma
from sensetally.tally.evidence import Evidence, batches
from sensetally.tally.manifest import Manifest
from sensetally.tally.order import order_power
from sensetally.tally.shares import estimate
from sensetally.tally.tables import (
    BEST_IS_OTHER,
    BY_GROUP,
    DIGITS,
    IS_LABELLED,
    KEY,
    SCHEMAS,
    USAGE_KEY,
    Tables,
    conform,
    in_share_order,
    only,
)
from sensetally.tally.tally import Tally

_FIGURES = ("share", "low", "high")
_OTHER = ("other", "other_low", "other_high")


@dataclass(frozen=True)
class Findings:
    counts: pl.DataFrame
    """The columns of `group_lemmas`. The group is null in a run without groups."""
    usages: pl.DataFrame
    """By lemma, and then in order of priority."""
    senses: pl.DataFrame
    """Without their shares. For coarse senses, a column `into` has the number of each one's own."""
    sentences: pl.LazyFrame
    more: Tables = field(default_factory=dict)
    """The tables that shares do not depend on."""

    @classmethod
    def of(cls, tally: Tally, lemmas: Sequence[Lemma] | None = None) -> "Findings":
        prefix = "group_" if tally.groups else ""
        counts, usages = (only(tally.table(prefix + n), lemmas) for n in ("lemmas", "usages"))
        rest = {n for n in tally.table_names if n.removeprefix("group_") not in BY_GROUP}
        return cls(
            conform("group_lemmas", counts).collect(),
            conform("usages", usages).collect(),
            only(tally.table("senses"), lemmas).collect(),
            tally.table("sentences"),
            {name: only(tally.table(name), lemmas) for name in rest - {"sentences"}},
        )

    @property
    def is_grouped(self) -> bool:
        return bool(self.counts["group"].is_not_null().any())

    def with_usages(self, usages: pl.DataFrame) -> "Findings":
        return replace(self, usages=conform("usages", usages).collect())


def evidence_in(
    tally: Tally, lemmas: Sequence[Lemma] | None = None
) -> Iterator[tuple[list[Lemma], Evidence]]:
    """What the shares of a whole tally, or of one of its groups, rest on."""
    counts, usages, senses = (
        only(tally.table(name), lemmas).collect() for name in ("lemmas", "usages", "senses")
    )
    for strata, _, evidence in batches(counts, usages, senses, KEY):
        yield [Lemma(*row) for row in strata.iter_rows()], evidence


def add_up(findings: Findings, manifest: Manifest) -> Tally:
    counts, usages, calibration = findings.counts, findings.usages, manifest.calibration
    if calibration.order_trust and calibration.order_weight is None:
        keys = ["group"] * findings.is_grouped + KEY
        evidence = (own for _, _, own in batches(counts, usages, findings.senses, keys))
        weight = round(calibration.order_trust * order_power(evidence), 2)
        manifest = replace(manifest, calibration=replace(calibration, order_weight=weight))
    tables: dict[str, Any] = {"sentences": findings.sentences, **findings.more}
    if findings.is_grouped:
        by_group = _tables(counts, usages, findings.senses, ["group", *KEY], manifest)
        tables |= {f"group_{name}": table for name, table in by_group.items()}
        counts, usages = pooled(counts, usages, ["group"], KEY, manifest.settings.max_usages)
    tables |= _tables(counts, usages, findings.senses, KEY, manifest)
    return Tally(
        manifest, {name: conform(name, tables[name]) for name in SCHEMAS if name in tables}
    )


def pooled(
    counts: pl.DataFrame, usages: pl.DataFrame, parts: list[str], keys: list[str], most: int | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One uniform sample for each of `keys`, from those of its `parts`.

    A part's sample has all its usages up to some priority, so together they have all the usages up
    to the lowest such priority. A labelled usage is kept even if it falls out of the sample.
    """
    strata, sampled = list(dict.fromkeys([*parts, *keys])), pl.col("is_sampled")
    reach = usages.filter(sampled).group_by(strata).agg(pl.col("priority").max(), size=pl.len())
    cut_short = reach.join(counts, on=strata, nulls_equal=True).filter(
        pl.col("size") < pl.col("matched")
    )
    usages = usages.join(
        cut_short.group_by(keys).agg(reach=pl.col("priority").min()),
        on=keys,
        how="left",
        nulls_equal=True,
    ).sort(*KEY, "priority", "sentence", "start", maintain_order=True)
    within = sampled & (pl.col("priority") <= pl.col("reach")).fill_null(True)
    # A sentence that two parts both have is one sentence.
    is_first = pl.struct(list(dict.fromkeys([*keys, *USAGE_KEY, "id"]))).is_first_distinct()
    usages = usages.with_columns(within=within, is_first=is_first)
    distinct = usages.filter("within").group_by(keys).agg(distinct=pl.col("is_first").mean())
    totals = pl.col("matched", "candidates", "checked").sum(), pl.col("problem").first()
    counts = (
        counts.group_by(keys).agg(*totals).join(distinct, on=keys, how="left", nulls_equal=True)
    )
    counts = counts.with_columns((pl.col("matched") * pl.col("distinct").fill_null(1)).round())
    usages = (
        usages.with_columns(
            pl.col("label", "labelled_gloss").first(ignore_nulls=True).over(USAGE_KEY)
        )
        .filter("is_first")
        .with_columns(
            is_sampled=pl.col("within")
            & (pl.col("within").cum_sum().over(keys) <= (most or len(usages)))
        )
    )
    return counts, conform("usages", usages.filter(sampled | IS_LABELLED)).collect()


def with_borrowed_labels(usages: pl.DataFrame, strata: pl.DataFrame) -> pl.DataFrame:
    """Each group's usages, and beside them the labelled usages of the other groups, which tell of
    the model's errors too. `stratum` is the group that a row serves."""
    labelled = usages.filter(pl.col("label").is_not_null()).with_columns(is_sampled=False)
    borrowed = labelled.join(strata.select(*KEY, stratum="group"), on=KEY, maintain_order="left")
    own = usages.with_columns(stratum="group")
    return pl.concat([own, borrowed.filter(pl.col("group") != pl.col("stratum"))])


def _tables(
    counts: pl.DataFrame,
    usages: pl.DataFrame,
    senses: pl.DataFrame,
    keys: list[str],
    manifest: Manifest,
) -> dict[str, pl.DataFrame]:
    """`lemmas`, `senses` and `usages`, with a stratum for each of `keys`."""
    rows, strata = usages, counts
    if "group" in keys:
        rows, strata = with_borrowed_labels(usages, counts), counts.rename({"group": "stratum"})
    own_keys = ["stratum" if key == "group" else key for key in keys]
    best, confidence = np.full((2, len(rows)), np.nan)
    schema = dict.fromkeys(keys, pl.String)
    by_lemma = [pl.DataFrame(schema=schema | dict.fromkeys((*_OTHER, "valid"), pl.Float64))]
    by_sense = [
        pl.DataFrame(schema=schema | {"number": pl.Int32} | dict.fromkeys(_FIGURES, pl.Float64))
    ]
    for names, places, evidence in batches(strata, rows, senses, own_keys):
        names.columns, size = keys, evidence.probabilities.shape[1]
        found = estimate(evidence, manifest.calibration, _joining(names, senses, size))
        numbers = np.array([*range(1, size + 1), BEST_IS_OTHER, np.nan])
        best[places], confidence[places] = (
            numbers[found.posteriors.argmax(axis=1)],
            found.posteriors.max(axis=1),
        )
        by_lemma.append(names.with_columns(**_columns(_OTHER, found.other), valid=found.valid))
        each = names[np.arange(len(names)).repeat(size)]
        number = np.tile(np.arange(1, size + 1, dtype=np.int32), len(names))
        by_sense.append(each.with_columns(number=number, **_columns(_FIGURES, found.senses)))

    sizes = usages.group_by(keys).agg(
        usages=pl.col("is_sampled").sum(),
        labels=pl.col("label").count(),
        knows_other=(pl.col("other").is_not_null() | (pl.col("label") == "other")).any(),
    )
    lemmas = (
        counts.drop("usages", "labels", *_OTHER, strict=False)
        .join(sizes, on=keys, how="left")
        .join(pl.concat(by_lemma), on=keys, how="left")
        .with_columns(
            pl.col("usages", "labels").fill_null(0),
            *(pl.when("knows_other").then(name) for name in _OTHER),
            count=(pl.col("matched") * pl.col("valid").fill_null(1)).round(),
        )
    )
    shares = pl.concat(by_sense).join(senses.drop(_FIGURES, strict=False), on=[*KEY, "number"])
    decided = {"best": best[: len(usages)], "confidence": confidence[: len(usages)].round(3)}
    return {
        "lemmas": lemmas.sort(keys),
        "senses": in_share_order(shares, by_id=manifest.settings.unsupervised),
        "usages": usages.with_columns(
            pl.Series(n, v, nan_to_null=True) for n, v in decided.items()
        ),
    }


def _columns(names: Sequence[str], figures: Array) -> dict[str, Array]:
    return dict(zip(names, figures.reshape(-1, 3).round(DIGITS).T, strict=True))


def _joining(strata: pl.DataFrame, senses: pl.DataFrame, size: int) -> Array | None:
    if "into" not in senses.columns:
        return None
    own = strata.with_row_index().join(senses, on=KEY).sort("index", "number")
    joining: Array = np.eye(size)[own["into"].to_numpy().reshape(-1, size) - 1]
    return joining
