"""The quality of shares and tags, beside the published figures."""

from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

import sensetally
from benchmarks.common import DATA, GOLD_SEMCOR, WIKI, heading, row
from benchmarks.dictionaries import (
    Trial,
    of_items,
    with_the_learners_dictionary,
    with_wordnets_glosses,
)
from sensetally.evaluation.gold import read_gold
from sensetally.evaluation.scores import OURS, Evaluation
from sensetally.inventory.inventory import open_inventory
from sensetally.language.english import English
from training.items import Entries
from training.sources.dictionaries import dictionary_lessons, is_held_out

KOELING = {"bnc": ".211 / .635", "sports": ".318 / .534", "finance": ".345 / .604"}
ALL = DATA / "gold/wsd-raganato2017/ALL"
THESIS = ".142 / .728"


def quality(size: str = "small") -> None:
    """Shares and tags in English."""
    wordnet = open_inventory("wordnet")
    gold, koeling = (
        read_gold(paths, wordnet) for paths in ([GOLD_SEMCOR], list(map(_koeling, KOELING)))
    )
    heading(f"Shares, {size}", "JSD / ERR", "Published", "Intervals hold", "Mean width")
    default = sensetally.evaluate(GOLD_SEMCOR, size=size)
    _shares("GoldSemCor", default, THESIS)
    _shares("GoldSemCor as raw text", _from_raw_text(gold, size))
    for system in ("SemCor", "SemCor + 1", "uniform"):
        row(f"GoldSemCor, baseline: {system}", _pair(default, system), "", "", "")
    for name, published in KOELING.items():
        _shares(f"Koeling {name}", sensetally.evaluate(_koeling(name), size=size), published)
    for name, trial in {
        "GoldSemCor, bare definitions": with_wordnets_glosses(gold.usages),
        "GoldSemCor, learner's dictionary": with_the_learners_dictionary("goldsemcor", gold.usages),
        "Koeling, learner's dictionary, bare": with_the_learners_dictionary(
            "koeling2005", koeling.usages
        ).bare(),
    }.items():
        _shares(name, trial.evaluated(size=size), "")

    heading(f"Tags (F1), {size}", "Usages", "sensetally", "First sense")
    _tags("ALL", sensetally.evaluate(ALL, size=size), detailed=True)
    wiktionary = _wiktionary()
    row(
        "Wiktionary's examples, held-out words",
        len(wiktionary.usages),
        f"{wiktionary.accuracy(size=size):.1f}",
        "",
    )


def shipped() -> None:
    """The shipped table's shares, and its first sense beside WordNet's."""
    wordnet, table = open_inventory("wordnet"), sensetally.load("wikipedia")
    heading("Shares", "JSD / ERR", "Published", "Intervals hold", "Mean width")
    _shares("GoldSemCor, the shipped table", sensetally.evaluate(GOLD_SEMCOR, tally=table))
    usages = read_gold([ALL], wordnet).usages
    firsts = [wordnet.senses(wordnet.numbers[usage.lemma])[0].id for usage in usages]
    ours = [
        table[u.lemma].first.id if u.lemma in table else first
        for u, first in zip(usages, firsts, strict=True)
    ]
    hits = (
        [sense in u.gold for sense, u in zip(own, usages, strict=True)] for own in (ours, firsts)
    )
    heading("First sense on ALL: the shipped table's", "WordNet's")
    row(*(f"{100 * np.mean(own):.1f}" for own in hits))


def unsupervised(size: str = "small") -> None:
    """The row that is like for like with the thesis: no sense tags, and Wikipedia's raw text."""
    lemmas = list(map(str, read_gold([GOLD_SEMCOR], open_inventory("wordnet")).weights))
    tally = sensetally.learn(
        sorted(WIKI.glob("enwiki*")), lemmas=lemmas, unsupervised=True, size=size
    )
    heading(f"Shares, {size}", "JSD / ERR", "Published", "Intervals hold", "Mean width")
    _shares(
        "GoldSemCor, `--unsupervised`, from Wikipedia",
        sensetally.evaluate(GOLD_SEMCOR, tally=tally),
    )


def other(size: str = "small") -> None:
    """Each entry whole, and without its commonest sense."""
    usages = read_gold([GOLD_SEMCOR], open_inventory("wordnet")).usages
    learners = with_the_learners_dictionary("goldsemcor", usages)
    heading(f"other on GoldSemCor, {size}", "AUC over usages", "Mean error", "Intervals hold")
    for name, trial in {
        "Learner's dictionary": learners,
        "Learner's dictionary, bare": learners.bare(),
        "WordNet's glosses, bare": with_wordnets_glosses(usages),
    }.items():
        table = pl.concat(_other(one, size) for one in (trial, trial.without_commonest_senses()))
        lemmas = table.group_by("lemma", "senses").mean()
        held = lemmas["gold"].is_between(lemmas["low"] - 1e-9, lemmas["high"] + 1e-9).mean()
        error = (lemmas["gold"] - lemmas["other"]).abs().mean()
        row(name, roc_auc_score(table["gold"] > 0.5, table["chance"]), error, f"{held:.1%}")


def _other(trial: Trial, size: str) -> pl.DataFrame:
    with trial.files() as (usages, dictionary):
        tally = sensetally.learn(usages=usages, inventory=dictionary, size=size)
    chances, entries = dict(tally.usages()["id", "other"].rows()), dict(tally)
    return pl.DataFrame(
        {
            "lemma": str(usage.lemma),
            "senses": len((entry := entries[str(usage.lemma)]).senses),
            "gold": usage.gold.get("other", 0) / sum(usage.gold.values()),
            "chance": chances[str(number)],
            "other": entry.other,
            "low": entry.other_low,
            "high": entry.other_high,
        }
        for number, usage in enumerate(trial.usages)
    )


def sample_size() -> None:
    """The error of shares against the number of usages scored, on the tuning sets."""
    heading("Usages", *KOELING)
    for size in (5, 10, 20, 40, 60, 80, 100):
        errors = []
        for path in map(_koeling, KOELING):
            tallies = (sensetally.learn(usages=path, max_usages=size, seed=s) for s in range(3))
            errors.append(
                np.mean([sensetally.evaluate(path, tally=t).summary[0].jsd for t in tallies])
            )
        row(size, *errors)


def _koeling(name: str) -> Path:
    return DATA / f"gold/koeling2005/{name}.jsonl"


def _pair(evaluation: Evaluation, system: str = OURS) -> str:
    summary = next(one for one in evaluation.summary if one.system == system)
    return f"{summary.jsd:.3f} / {summary.err:.3f}"


def _shares(name: str, evaluation: Evaluation, published: str = THESIS) -> None:
    held, width = evaluation.interval_coverage, evaluation.interval_width
    row(name, _pair(evaluation), published, f"{held:.1%}", f"{width:.2f}")


def _tags(name: str, evaluation: Evaluation, *, detailed: bool = False) -> None:
    half = len(evaluation.tags) // 2
    for ours, first in zip(
        evaluation.tags[: half if detailed else 1], evaluation.tags[half:], strict=False
    ):
        label = name if ours.subset == "all" else f"{name}: {ours.subset}"
        row(label, ours.usages, f"{ours.f1 * 100:.1f}", f"{first.f1 * 100:.1f}")


def _wiktionary() -> Trial:
    entries, path = Entries(), DATA / "inventories/wiktionary-en/senses.jsonl.xz"
    items = chain.from_iterable(
        dictionary_lessons(path, English(open_inventory("wordnet")), entries)
    )
    return of_items(
        [item for item in items if is_held_out(entries[item.senses[0].entry].word)], entries
    )


def _from_raw_text(gold, size: str) -> Evaluation:
    texts = dict.fromkeys(usage.context for usage in gold.usages)
    tally = sensetally.learn_text(list(texts), lemmas=list(map(str, gold.weights)), size=size)
    return sensetally.evaluate(GOLD_SEMCOR, tally=tally)
