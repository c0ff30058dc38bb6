"""The tuning sets of graded meaning: substitutes, and pairs of usages that people rated."""

import random
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

import sensetally
from sensetally.files.streams import Source
from sensetally.files.table_reader import Columns, read_table
from sensetally.inventory.inventory import Inventory
from sensetally.plain_types import ANY_POS, Array, Lemma, Usage, fold

Paraphrased = list[tuple[Usage, Counter[str]]]
"""One lemma's usages, each with the substitutes that people gave."""


@dataclass(frozen=True)
class RatedPairs:
    usages: Sequence[Usage]
    places: Array
    """(2, pairs)."""
    targets: Array
    """From 0 to 1."""


def substitutes(data: Path, inventory: Inventory) -> list[Paraphrased]:
    """Less the lemmas that McCarthy's ratings test."""
    rounds = (sensetally.read_judgments(data / "graded" / name) for name in ("wssim1", "wssim2"))
    tested = {usage.lemma.word for own in rounds for usage in own.usages.values()}
    judgments, lemmas = sensetally.read_judgments(data / "graded/lexsub2007"), defaultdict(list)
    for key, rows in judgments.decided.group_by("lemma", "usage", maintain_order=True):
        usage = judgments.usages.get(key)
        if usage and usage.lemma.word not in tested and usage.lemma in inventory.numbers:
            lemmas[usage.lemma].append((usage, Counter(map(fold, rows["answer"]))))
    return [own for own in lemmas.values() if len(own) > 2]


def pairs_by_substitutes(usages: Paraphrased) -> RatedPairs:
    pairs = np.array(list(combinations(range(len(usages)), 2)))
    given = [(usages[a][1], usages[b][1]) for a, b in pairs]
    overlaps = np.array([(a & b).total() / max(a.total(), b.total()) for a, b in given])
    # People's substitutes differ even for one usage, so a part overlap is a high similarity.
    return RatedPairs([usage for usage, _ in usages], pairs.T, 0.15 + 0.85 * np.sqrt(overlaps))


def graph_pairs(path: Path) -> Iterator[RatedPairs]:
    """Of word usage graphs, which are rated from 1 to 4."""
    with warnings.catch_warnings(action="ignore"):
        judgments = sensetally.read_judgments(path)
    for (lemma,), rows in judgments.means.group_by("lemma", maintain_order=True):
        ids, places = np.unique(
            rows["usage", "other"].to_numpy().T.astype(str), return_inverse=True
        )
        usages = [judgments.usages[lemma, name] for name in ids]
        yield RatedPairs(usages, places, (rows["rating"].to_numpy() - 1) / 3)


def comedi_pairs(folder: Path, most: int | None = None) -> Iterator[RatedPairs]:
    """One language's, rated from 1 to 4; up to `most` for each lemma."""
    usages, pairs = {}, defaultdict(list)
    columns = Columns({"identifier": [], "lemma": [], "context": [], "indices target token": []})
    for row in read_table(Source(folder / "uses.tsv.xz"), columns):
        start, end = map(int, row.text("indices target token").split(":"))
        name, context = (
            row.text("identifier"),
            str(getattr(row["context"], "written", row["context"])),
        )
        usages[name] = Usage(Lemma(row.text("lemma"), ANY_POS), context, start, end, name)
    columns = Columns({"identifier1": [], "identifier2": [], "lemma": [], "median cleaned": []})
    for row in read_table(Source(folder / "labels.tsv.xz"), columns):
        pair = row.text("identifier1"), row.text("identifier2")
        pairs[row.text("lemma")].append((*pair, row.amount("median cleaned")))
    for own in pairs.values():
        *sides, ratings = zip(
            *random.Random(0).sample(own, min(len(own), most or len(own))), strict=True
        )
        ids, places = np.unique(sides, return_inverse=True)
        yield RatedPairs([usages[name] for name in ids], places, (np.array(ratings) - 1) / 3)
