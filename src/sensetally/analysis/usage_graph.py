"""A word's usages as a graph, whose edges are similarities and whose clusters are senses."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import polars as pl

from sensetally.judgments.judgments import USIM, Judgments
from sensetally.judgments.write import tsv_bytes, wug_files, wug_name
from sensetally.plain_types import Array, Usage
from sensetally.sense_model.pairs import by_lemma
from sensetally.stats.clusters import clusters
from sensetally.stats.divergence import jsd

_MIDDLE = 3  # Of the scale of similarity.
_CHANGE = "lemma grouping nodes1 nodes2 cluster_freq_dist1 cluster_freq_dist2 change_graded COMPARE"


class UsageGraphs:
    def __init__(self, usages: Sequence[Usage], pairs: Array, similarities: Array) -> None:
        """`pairs` are all those of each lemma."""
        self._usages, self._pairs = usages, pairs
        self._ratings = 1 + (similarities - 1) * 3 / 4
        self._clusters = np.zeros(len(usages), int)
        for places, (own, first, second) in by_lemma(usages, pairs):
            edges = np.zeros((len(own), len(own)), np.float32)
            edges[first, second] = similarities[places] - _MIDDLE
            self._clusters[np.unique(pairs[:, places])] = clusters(edges + edges.T)

    def table(self) -> pl.DataFrame:
        """Each lemma's clusters are numbered from 0, largest first."""
        rows = [(*usage.lemma, usage.id, usage.group) for usage in self._usages]
        names = dict.fromkeys(("lemma", "pos", "id", "group"), pl.String)
        return pl.DataFrame(rows, names, orient="row").with_columns(cluster=self._clusters)

    def wug_files(self) -> dict[str, bytes]:
        nodes = self.table().with_columns(lemma=pl.format("{}.{}", "lemma", "pos"))
        first, second = (nodes[side] for side in self._pairs)
        edges = first.select(
            "lemma",
            usage="id",
            other=second["id"],
            rating=self._ratings,
            answer=pl.Series(self._ratings).round(2).cast(pl.String),
            annotator=pl.lit("sensetally"),
            comment=None,
            groups=pl.concat_list("group", second["group"]).list.sort(),
        )
        usages = {(str(usage.lemma), usage.id): usage for usage in self._usages}
        files, changes = wug_files(Judgments(USIM, edges, (1, 4), usages)), list[list[str]]()
        for (lemma,), own in nodes.group_by("lemma", maintain_order=True):
            members = own["id", "cluster"].cast(pl.String).rows()
            files[f"clusters/opt/{wug_name(lemma)}.csv"] = tsv_bytes("identifier cluster", members)
            changes += _changes(lemma, own, edges.filter(lemma=lemma))
        if changes:
            files["stats/opt/stats_groupings.csv"] = tsv_bytes(_CHANGE, changes)
        return files


def _changes(lemma: str, nodes: pl.DataFrame, edges: pl.DataFrame) -> Iterator[list[str]]:
    """For each two groups: the Jensen-Shannon distance of their clusters, and the mean rating."""
    size = nodes["cluster"].n_unique()
    for pair in combinations(nodes["group"].drop_nulls().unique().sort(), 2):
        counts = [np.bincount(nodes.filter(group=name)["cluster"], minlength=size) for name in pair]
        between = edges.filter(pl.col("groups") == list(pair))["rating"].to_numpy().mean()
        distance = np.sqrt(jsd(*(own / own.sum() for own in counts)))
        sizes, lists = [str(own.sum()) for own in counts], [str(own.tolist()) for own in counts]
        yield [lemma, "_".join(pair), *sizes, *lists, f"{distance:.4f}", f"{between:.4f}"]
