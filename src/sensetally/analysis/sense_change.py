"""Change of meaning as the shares of a dictionary's senses show it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sensetally.plain_types import Array, Lemma
from sensetally.stats.divergence import jsd
from sensetally.stats.ragged import groups
from sensetally.stats.tails import student_tail
from sensetally.tally.findings import evidence_in
from sensetally.tally.intervals import Z
from sensetally.tally.shares import estimate
from sensetally.tally.tables import KEY, only
from sensetally.tally.tally import Tally

FEWEST_DOCUMENTS = 3


class Shares(NamedTuple):
    """One lemma in one corpus, with its senses in dictionary order."""

    senses: list[str]
    glosses: list[str]
    shares: Array
    variances: Array
    documents: int


def shares_in(tally: Tally, lemmas: list[Lemma]) -> Iterator[tuple[Lemma, Shares]]:
    moments = {}
    # Without feedback, which would tie each usage's score to the others'.
    plain = replace(tally.manifest.calibration, feedback=0.0)
    for own, evidence in evidence_in(tally, lemmas):
        chances = estimate(evidence, plain).posteriors[:, :-2]
        for stratum, rows in groups(evidence.strata):
            rows = rows[evidence.weights[rows] > 0]
            moments[own[stratum]] = _variance(
                chances[rows], evidence.weights[rows], evidence.clusters[rows]
            )
    senses = (
        only(tally.table("senses"), lemmas).sort(*KEY, "number").group_by(KEY, maintain_order=True)
    )
    table = senses.agg("sense", "gloss", "share").join(tally.table("lemmas"), on=KEY).collect()
    for word, pos, ids, glosses, listed, size in table[
        [*KEY, "sense", "gloss", "share", "usages"]
    ].rows():
        shares, lemma = np.array(listed), Lemma(word, pos)
        # A table of shares alone is taken for a simple random sample.
        variance, documents = moments.get(lemma, (shares * (1 - shares) / size, size))
        # A few documents that happen to agree must not look certain.
        yield lemma, Shares(ids, glosses, shares, variance + 0.25 / (documents + 1) ** 2, documents)


def _variance(chances: Array, weights: Array, clusters: Array) -> tuple[Array, int]:
    """Of the shares, by leaving out one document at a time; and the number of documents."""
    documents, members = np.unique(clusters, return_inverse=True)
    totals = np.zeros((len(documents), chances.shape[1]))
    np.add.at(totals, members, chances * weights[:, None])
    rest = totals.sum(axis=0) - totals + 1e-12
    rest /= rest.sum(axis=1, keepdims=True)
    return rest.var(axis=0) * (len(documents) - 1), len(documents)


def sense_change(before: Shares, after: Shares) -> dict[str, Any]:
    """Tests each sense by Welch's t over documents."""
    difference, variance = after.shares - before.shares, before.variances + after.variances
    spread = sum(side.variances**2 / max(side.documents - 1, 1) for side in (before, after))
    p = student_tail(variance**2 / spread, difference / np.sqrt(variance)).min()
    gained, lost = difference.argmax(), difference.argmin()
    return {
        "q": p * (1 if len(difference) == 2 else len(difference))
        if _is_testable(before, after)
        else None,
        "shift": difference[gained],
        "least_shift": least_shift(before, after),
        "jsd": jsd(before.shares, after.shares),
        "mismatch": 1 - before.shares @ after.shares,
        "from_share": before.shares[gained],
        "to_share": after.shares[gained],
        "sense": after.senses[gained],
        "gloss": after.glosses[gained],
        "lost": after.senses[lost],
        "lost_gloss": after.glosses[lost],
        "loss": -difference[lost],
    }


def least_shift(before: Shares, after: Shares) -> float:
    """The least that the largest shift of a share is likely to be."""
    margins = np.abs(after.shares - before.shares) - Z * np.sqrt(before.variances + after.variances)
    return max(float(margins.max()), 0) * _is_testable(before, after)


def _is_testable(before: Shares, after: Shares) -> bool:
    return min(before.documents, after.documents) >= FEWEST_DOCUMENTS
