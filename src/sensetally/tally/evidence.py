"""What shares rest on, as arrays."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from sensetally.plain_types import Array
from sensetally.tally.tables import INVALID, KEY, OTHER, matrix

UNLABELLED = -1
_USAGES_AT_ONCE = 100_000


@dataclass(frozen=True)
class Evidence:
    """The usages of some strata, each a lemma in a corpus or in one group of it, in order of
    stratum. All have the same number of senses. A stratum with labels comes alone."""

    strata: Array
    probabilities: Array
    """(usages, senses), from the context alone."""
    other: Array
    weights: Array
    """1, or for a topic model how like the glosses each usage's topic is (equation 3.1). It is 0
    for a usage that is not in the sample, and is there only for its label."""
    clusters: Array
    counts: Array
    """How many usages each stratum has in the whole corpus."""
    priors: Array
    """(strata, senses), as logarithms."""
    labels: Array | None = None
    """The place of a sense; one past the last for `other`, two for `invalid`; or `UNLABELLED`."""
    groups: Array | None = None
    vectors: Array | None = None

    @cached_property
    def _firsts(self) -> Array:
        return np.searchsorted(self.strata, np.arange(len(self.counts)))

    def part(self, rows: Array) -> "Evidence":
        """Some usages of one stratum, without their labels."""
        stratum = self.strata[rows[:1]]
        return Evidence(
            0 * rows,
            self.probabilities[rows],
            self.other[rows],
            self.weights[rows],
            self.clusters[rows],
            self.counts[stratum],
            self.priors[stratum],
        )

    def totals(self, values: Array) -> Array:
        """For each stratum."""
        return np.add.reduceat(values, self._firsts)

    def means(self, values: Array, weights: Array) -> Array:
        totals = self.totals(values * weights[:, None])
        means: Array = totals / np.maximum(self.totals(weights), 1e-300)[:, None]
        return means


def batches(
    counts: pl.DataFrame,
    usages: pl.DataFrame,
    senses: pl.DataFrame,
    keys: list[str],
    *,
    alone: bool = False,
) -> Iterator[tuple[pl.DataFrame, Array, Evidence]]:
    """Each batch's strata by their `keys`, its rows of `usages`, and its evidence. With
    `alone`, every stratum is given as one with labels is."""
    listed = senses.sort(*KEY, "number").group_by(KEY).agg("prior", "sense")
    counted = pl.col("is_sampled") * pl.col("weight")
    rows = usages.select(
        *keys, "label", counted=counted, is_scored=pl.col("probabilities").list.len() > 0
    )
    strata = (
        rows.with_row_index("row")
        .filter("is_scored")
        .group_by(keys, maintain_order=True)
        .agg("row", pl.col("counted").sum(), has_labels=pl.col("label").is_not_null().any() | alone)
        .filter(pl.col("counted") > 0)
        .join(counts.select(*keys, "matched"), on=keys, maintain_order="left")
        .join(listed, on=KEY, maintain_order="left")
        .with_columns(size=pl.col("sense").list.len(), usages=pl.col("row").list.len())
    )
    apart = pl.when("has_labels").then(-1 - pl.int_range(pl.len()))
    batch = apart.otherwise(pl.col("usages").cum_sum().over("size") // _USAGES_AT_ONCE)
    for own in strata.with_columns(batch=batch).partition_by("size", "batch"):
        places = own["row"].explode().to_numpy()
        yield own.select(keys), places, _evidence(own, usages[places])


def stored_vectors(packed: Collection[bytes]) -> Array:
    """Some cells of the column `vector`, as rows."""
    return np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), -1)


def _evidence(strata: pl.DataFrame, usages: pl.DataFrame) -> Evidence:
    labels = groups = vectors = None
    if strata["has_labels"][0]:
        # A dictionary may call a sense of its own `other`, and then that is what is meant.
        names = [*strata["sense"][0], OTHER, INVALID]
        labels = np.array([names.index(n) if n in names else UNLABELLED for n in usages["label"]])
        groups = usages["group"].fill_null("").rank("dense").to_numpy() - 1
        if not usages["vector"].has_nulls():
            vectors = stored_vectors(usages["vector"].to_list())
    return Evidence(
        np.arange(len(strata)).repeat(strata["usages"].to_numpy()),
        matrix(usages["probabilities"]).astype(np.float64),
        usages["other"].fill_null(0).to_numpy().astype(np.float64),
        (usages["weight"] * usages["is_sampled"]).to_numpy().astype(np.float64),
        usages["cluster"].to_numpy(),
        strata["matched"].to_numpy(),
        matrix(strata["prior"]),
        labels,
        groups,
        vectors,
    )
