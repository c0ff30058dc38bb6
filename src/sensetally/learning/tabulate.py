"""What a run found, as tables: each stratum's count, the usages, and their sentences."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from sensetally.inventory.inventory import Inventory
from sensetally.learning.check import Checked
from sensetally.learning.journal import Journal
from sensetally.learning.scan import Scan
from sensetally.methods.context import with_scores
from sensetally.plain_types import Array, Usage
from sensetally.tally.findings import Findings
from sensetally.tally.folder import write_parquet
from sensetally.tally.tables import KEY, SCHEMAS, conform
from sensetally.usages.sample import MOST_GROUPS, strata_of

_SENTENCES_AT_ONCE = 100_000


def tabulate(
    scan: Scan,
    checked: Checked,
    table: Sequence[Usage] | None,
    inventory: Inventory,
    journal: Journal,
) -> Findings:
    """`table` is the usage table that the candidates came from, if they did."""
    usages, groups = checked.usages, pl.Series(scan.groups, dtype=pl.String)
    passed = np.bincount(
        np.searchsorted(scan.strata, strata_of(usages)), minlength=len(scan.strata)
    )
    counts = _names(scan.strata // MOST_GROUPS, inventory).with_columns(
        group=groups.gather(scan.strata % MOST_GROUPS),
        matched=np.rint(scan.counts * passed / np.maximum(checked.checked, 1)),
        candidates=scan.counts,
        checked=checked.checked,
    )
    # Sentences are numbered in order of priority. Two groups may each have a copy of one.
    _, firsts, numbers = np.unique(usages["sentence"], return_index=True, return_inverse=True)
    order = np.argsort(usages["priority"][firsts], kind="stable")
    firsts, numbers = firsts[order], np.argsort(order)[numbers]
    sentences = _write_sentences(usages["sentence"][firsts], journal)
    given = [table[row] for row in usages["row"].tolist()] if table else []
    found = _names(usages["lemma"], inventory).with_columns(
        id=pl.Series([usage.id for usage in given]) if given else None,
        group=groups.gather(usages["group"])
        if any(scan.groups) or not given
        else pl.Series([u.group for u in given]),
        sentence=numbers,
        start=usages["start"],
        end=usages["end"],
        cluster=_clusters(sentences).gather(numbers),
        priority=usages["priority"],
        is_sampled=True,
        weight=1.0,
    )
    found = (
        conform("usages", with_scores(found, checked.scores))
        .sort(*KEY, maintain_order=True)
        .collect()
    )
    more = {"expressions": _expressions(counts, checked.absorbed, inventory)}
    return Findings(
        conform("group_lemmas", counts).collect(), found, pl.DataFrame(), sentences, more
    )


def _expressions(counts: pl.DataFrame, absorbed: Array, inventory: Inventory) -> pl.LazyFrame:
    (strata, lemmas), times = np.unique(absorbed, axis=1, return_counts=True)
    names = _names(lemmas, inventory).select(pl.concat_str(KEY, separator=".")).to_series()
    count = (pl.Series(times) * pl.col("candidates") / pl.col("checked")).round()
    rows = counts[strata].with_columns(expression=names, count=count)
    return conform("expressions", rows.sort(*KEY, "group", -pl.col("count"), "expression"))


def _names(lemmas: Array, inventory: Inventory) -> pl.DataFrame:
    distinct, places = np.unique(lemmas, return_inverse=True)
    rows = [inventory.lemmas[number] for number in distinct.tolist()]
    return pl.DataFrame(rows, dict.fromkeys(KEY, pl.String), orient="row")[places]


def _write_sentences(saved_at: Array, journal: Journal) -> pl.LazyFrame:
    """In parts, as together they may be most of the corpus."""
    schema = {name: kind for name, kind in SCHEMAS["sentences"].items() if name != "sentence"}
    paths = []
    for at in range(0, max(len(saved_at), 1), _SENTENCES_AT_ONCE):
        rows = journal.sentences(saved_at[at : at + _SENTENCES_AT_ONCE], list(schema))
        part = pl.DataFrame(rows, schema=schema, orient="row").with_row_index("sentence", at)
        paths.append(journal.folder / f"sentences-{at}.parquet")
        write_parquet(conform("sentences", part), paths[-1])
    return pl.scan_parquet(paths, glob=False)


def _clusters(sentences: pl.LazyFrame) -> pl.Series:
    """For each sentence, the first of its document, or of its paragraph where there are none."""
    paragraph = pl.when(pl.col("document").is_null()).then("line")
    firsts = pl.col("sentence").min().over("source", "document", paragraph)
    return sentences.select(firsts).collect().to_series()
