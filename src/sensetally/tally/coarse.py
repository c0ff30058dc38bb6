"""Adds a tally's shares up over groups of senses."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from sensetally.errors import InputError, SensetallyWarning
from sensetally.inventory.groupings import Grouping
from sensetally.plain_types import Lemma
from sensetally.stats.ragged import ranges
from sensetally.tally.findings import Findings, add_up
from sensetally.tally.tables import DIGITS, KEY, conform, in_share_order, lists_of, only
from sensetally.tally.tally import Tally


def coarsen(tally: Tally, grouping: Grouping | None, lemmas: Sequence[Lemma] | None) -> Tally:
    """With no grouping, joins the senses that the model cannot tell apart."""
    manifest, fine = tally.manifest, tally.table("senses").sort(*KEY, "number").collect()
    # Coarse senses have other numbers, so what the order tells goes into the priors.
    calibration = manifest.calibration
    fine = fine.with_columns(
        pl.col("prior") - (calibration.order_weight or 0) * pl.col("number").log()
    )
    manifest = replace(manifest, calibration=replace(calibration, order_weight=0.0))
    names = _group_names(fine, grouping, manifest.inventory.label)
    first = (
        pl.when(pl.col("name").is_null())
        .then("number")
        .otherwise(pl.col("number").min().over(*KEY, "name"))
    )
    fine = only(fine.with_columns(name=pl.Series(names, dtype=pl.String)).lazy(), lemmas).collect()
    fine = fine.with_columns(into=first).with_columns(
        pl.col("into").rank("dense").over(KEY).cast(pl.Int32)
    )
    given = pl.col("name").first() if grouping and grouping.is_named else pl.lit(None)
    coarse = fine.group_by(*KEY, "into", maintain_order=True).agg(
        sense=pl.coalesce(given, pl.col("sense").str.join("+")),
        gloss=pl.col("gloss").str.join(" | "),
        synonyms=pl.col("synonyms").explode().drop_nulls().unique(maintain_order=True),
        tagged=pl.col("tagged").sum(),
        prior=pl.col("prior").exp().sum().log(),
        synset=pl.when(pl.len() == 1).then(pl.col("synset").first()),
        twin=pl.col("into").first(),
    )
    estimated = add_up(replace(Findings.of(tally, lemmas), senses=fine), manifest)
    tables = {
        name: only(tally.table(name), lemmas) for name in tally.table_names if "lemmas" in name
    }
    for name in estimated.table_names:
        if name.endswith("senses"):
            stored = only(tally.table(name), lemmas).collect()
            table = _shares(stored, estimated.table(name).collect(), fine, coarse)
            tables[name] = conform(
                name, in_share_order(table, by_id=manifest.settings.unsupervised)
            )
        elif name.endswith("usages"):
            tables[name] = conform(name, _usages(estimated.table(name).collect(), fine, coarse))
        elif name in ("sentences", "expressions"):
            tables[name] = estimated.table(name)
    return Tally(replace(manifest, is_coarse=True), tables)


def _shares(
    stored: pl.DataFrame, estimated: pl.DataFrame, fine: pl.DataFrame, coarse: pl.DataFrame
) -> pl.DataFrame:
    """The stored figures stand, as those of an imported tally, or of a refined one of format 1, do
    not follow from its usages. The usages tell only how far a sum's bounds lie from it; where there
    are none, the bounds add up too."""
    keys = [name for name in ("group", *KEY) if name in stored.columns]
    sums = (
        stored.join(fine.select(*KEY, "number", "into"), on=[*KEY, "number"])
        .group_by(*keys, "into")
        .agg(pl.col("share", "low", "high").sum().clip(0, 1).round(DIGITS), is_sum=pl.len() > 1)
    )
    share, ends = pl.col("share"), ("low", "high")
    reach = estimated.select(
        *keys, into="number", **{f"to_{end}": pl.col(end) - share for end in ends}
    )
    bounds = {
        end: pl.coalesce(pl.when("is_sum").then(share + pl.col(f"to_{end}")), end)
        .clip(0, 1)
        .round(DIGITS)
        for end in ends
    }
    return (
        sums.join(reach, on=[*keys, "into"], how="left")
        .join(coarse, on=[*KEY, "into"])
        .with_columns(number="into", **bounds)
    )


def _usages(usages: pl.DataFrame, fine: pl.DataFrame, coarse: pl.DataFrame) -> pl.DataFrame:
    """With their probabilities and labels in the coarse senses' terms."""
    fine = fine.join(coarse, on=[*KEY, "into"], suffix="_coarse", maintain_order="left")
    runs = (
        fine.with_row_index("first")
        .group_by(KEY)
        .agg(pl.col("first").min(), size=pl.len(), joined=pl.col("into").max())
    )
    placed = usages.join(runs, on=KEY, how="left", maintain_order="left")
    first, size, joined = (
        placed[name].fill_null(0).cast(pl.Int64).to_numpy() for name in ("first", "size", "joined")
    )
    senses = ranges(first, size)
    weights = (fine["prior"] - fine["prior_coarse"]).exp().to_numpy()[senses]
    chances = placed.filter(pl.col("size") > 0)["probabilities"].explode().to_numpy()
    places = (np.cumsum(joined) - joined).repeat(size) + fine["into"].to_numpy()[senses] - 1
    summed = lists_of(np.bincount(places, chances * weights, joined.sum()), joined)
    labels = fine.select(*KEY, label="sense", coarse_label="sense_coarse")
    return (
        usages.with_columns(probabilities=summed)
        .join(labels, on=[*KEY, "label"], how="left", maintain_order="left")
        .with_columns(
            probabilities=pl.col("probabilities") / pl.col("probabilities").list.sum(),
            label=pl.coalesce("coarse_label", "label"),
        )
    )


def _group_names(fine: pl.DataFrame, grouping: Grouping | None, label: str) -> list[str | None]:
    if grouping is None:
        return list(map(str, fine["twin"]))
    version = label.rpartition(" ")[2]
    rows = fine.select("lemma", "pos", "sense", "number").iter_rows()
    names = [grouping.group(Lemma(word, pos), sense, n, version) for word, pos, sense, n in rows]
    if not any(names):
        raise InputError(f"The grouping has none of this tally's senses, which are from {label}.")
    ids, words = set(fine["sense"]), set(fine["lemma"])
    strays = [key for _, key in grouping.by_id if key not in ids and key.partition("%")[0] in words]
    strays += [
        f"{lemma} sense {number} of {other}"
        for lemma, other, number in grouping.by_number
        if other != version and lemma.word in words
    ]
    if strays:
        warnings.warn(
            f"{len(strays):,} senses in the grouping are not in this tally of {label}, and were "
            f"not used: {', '.join(strays[:5])}. Senses that it does not group stay as they are.",
            SensetallyWarning,
            stacklevel=2,
        )
    return names
