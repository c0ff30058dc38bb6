"""How well `compare` and `refine` do."""

import random
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import sensetally
from benchmarks.common import DATA, GOLD_SEMCOR, WIKI, heading, row
from sensetally.api.learn import learn_from
from sensetally.corpus.stream import FileCorpus
from sensetally.evaluation.gold import read_gold
from sensetally.inventory.inventory import open_inventory
from sensetally.judgments.judgments import WSBEST, checked, frame_of
from sensetally.plain_types import Lemma, Usage
from sensetally.stats.divergence import jsd

_LABELS, _SIDE, _SHIFT = 20, 100, 0.3


def compare(lemmas: int = 400) -> None:
    """False alarms, power, and agreement with DWUG's measure of change."""
    warnings.simplefilter("ignore")
    wordnet, rng = open_inventory("wordnet"), random.Random(0)
    documents: dict[str, list[str]] = {}
    for chunk in FileCorpus(WIKI / "enwiki-part1.txt.xz").chunks(10**6):
        for *_, passage in chunk:
            documents.setdefault(passage.document, []).append(passage.text)
    common = [
        n
        for n, size in enumerate(wordnet.sense_counts)
        if size > 1 and sum(s.tagged for s in wordnet.senses(n)) >= 10
    ]
    names = [str(wordnet.lemmas[n]) for n in rng.sample(common, lemmas)]
    texts = ["\n".join(own) for own in documents.values()]
    rng.shuffle(texts)
    halves = sensetally.compare(
        *(sensetally.learn_text(texts[n::2], lemmas=names) for n in (0, 1))
    )["shifts"]
    heading("compare", "Result")
    row(
        "Lemmas flagged between two halves of a corpus",
        f"{halves['significant'].sum()} of {halves['usage_q'].count()}",
    )

    trials = pl.concat(_planted(random.Random(seed)) for seed in range(3))
    planted = trials.filter("planted")
    row(
        "Planted shifts of 30 points that are found",
        f"{planted['significant'].sum()} of {len(planted)}",
    )
    others = trials.filter(~pl.col("planted"))
    row("Lemmas flagged beside them", f"{others['significant'].sum()} of {len(others)}")

    dwug = sensetally.read_judgments(DATA / "graded/dwug-en")
    change = pl.read_csv(DATA / "graded/dwug-en/stats/opt/stats_groupings.csv", separator="\t")
    change = change.select("change_graded", lemma=pl.col("lemma").str.split("_").list.first())
    shifts = sensetally.compare(learn_from(list(dwug.usages.values()), {"group_by": "group"}))[
        "shifts"
    ]
    joined = change.join(shifts, on="lemma", how="left").fill_null(0)
    for column in ("score", "distance", "jsd", "mismatch"):
        row(
            f"Spearman of `{column}` with DWUG's graded change",
            spearmanr(joined[column], joined["change_graded"]).statistic,
        )


def _planted(rng: random.Random) -> pl.DataFrame:
    """Two samples of each Koeling noun, with no sentence in both. In half of the nouns that allow
    it, 30% of the usages move from one sense to another."""
    usages = read_gold(
        sorted((DATA / "gold/koeling2005").glob("*.jsonl")), open_inventory("wordnet")
    ).usages
    by_lemma: dict[Lemma, list[Usage]] = {}
    for usage in rng.sample(usages, len(usages)):
        by_lemma.setdefault(usage.lemma, []).append(usage)
    drawn, shifted, moved = [], set(), round(_SIDE * _SHIFT)
    for lemma, own in by_lemma.items():
        senses = [max(usage.gold, key=usage.gold.get) for usage in own]
        top = sorted(set(senses), key=lambda sense: (-senses.count(sense), sense))[:2]
        extra = [
            [u for u, s in zip(own, senses, strict=True) if s == sense][:moved] for sense in top
        ]
        if len(extra) == 2 and len(extra[1]) == moved and rng.random() < 0.5:
            shifted.add(lemma.word)
        else:
            extra = [[], []]
        rest = [usage for usage in own if usage not in extra[0] + extra[1]]
        drawn += [replace(u, group=str(n)) for n in (0, 1) for u in (extra[n] + rest[n::2])[:_SIDE]]
    shifts = sensetally.compare(learn_from(drawn, {"group_by": "group"}))["shifts"]
    return shifts.select("significant", planted=pl.col("lemma").is_in(shifted))


def refine(gold: Path = GOLD_SEMCOR, draws: int = 5) -> None:
    """Twenty random labels a lemma, alone and joined with the model."""
    truth = read_gold([gold], open_inventory("wordnet"))
    tally, figures = sensetally.learn(usages=_rows(truth.usages)), []
    for rng in map(random.Random, range(draws)):
        rows, alone = [], []
        for lemma, weights in truth.weights.items():
            own = rng.sample([usage for usage in truth.usages if usage.lemma == lemma], _LABELS)
            labels = [rng.choices(list(u.gold), list(u.gold.values()))[0] for u in own]
            rows += [
                {"lemma": str(lemma), "usage": u.id, "annotator": "a", "answer": s}
                for u, s in zip(own, labels, strict=True)
            ]
            counts, expected = np.array([(labels.count(s), n) for s, n in weights.items()]).T
            alone.append(jsd(counts / _LABELS, expected / expected.sum()))
        scores = sensetally.evaluate(
            gold, tally=sensetally.refine(tally, checked(WSBEST, frame_of(rows)))[0]
        )
        figures.append(
            (np.mean(alone), scores.summary[0].jsd, scores.interval_coverage, scores.interval_width)
        )
    heading("JSD, labels alone", "JSD, refined", "Intervals hold", "Mean width")
    row(*np.mean(figures, axis=0))


def _rows(usages: Sequence[Usage]) -> list[dict]:
    return [
        {
            "lemma": u.lemma.word,
            "pos": u.lemma.pos,
            "context": u.context,
            "start": u.start,
            "end": u.end,
            "id": u.id,
        }
        for u in usages
    ]
