"""The sense-tagged tuning sets."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sensetally.corpus.usage_table import read_usages
from sensetally.evaluation.gold import read_gold
from sensetally.inventory.inventory import Inventory, open_inventory
from sensetally.plain_types import Concept, Lemma
from training.calibration.cases import Case, Sets, cases_of, listed_cases
from training.material import Material
from training.sources.multilingual import ELEXIS


def english_sets(data: Path, material: Material, wordnet: Inventory) -> Sets:
    koeling = [
        case
        for name in ("bnc", "sports", "finance")
        for case in listed_cases(read_usages(data / f"gold/koeling2005/{name}.jsonl"), wordnet)
    ]
    unseen, running, wiktionary = (
        cases_of(material.aside[name], material.entries)
        for name in ("unseen lemmas", "running text", "wiktionary")
    )
    # WordNet's counts and order of these lemmas' senses come from these very labels. Shuffled, they
    # stand for a dictionary whose order tells nothing.
    unseen = [case.shuffled() for case in unseen]
    semeval = read_gold([data / "gold/wsd-raganato2017/semeval2007"], wordnet).usages
    learners = list(_learners(data / "gold/learners-dictionary/koeling2005.tsv", koeling, wordnet))
    sets = {"koeling": koeling, "learners": learners, "unseen": unseen}
    return (
        sets
        | {f"{name}, bare": [case.bare() for case in own] for name, own in sets.items()}
        | {
            "wiktionary": wiktionary,
            "semeval": listed_cases(semeval, wordnet),
            "running text": [_less_its_own_counts(case, wordnet) for case in running],
        }
    )


def foreign_sets(data: Path, material: Material) -> Sets:
    folder = data / "gold/russian-active"
    russian = (
        read_usages(folder / "usages.jsonl.xz"),
        open_inventory(folder / "dictionary.jsonl.xz"),
    )
    sets = {lang: cases_of(material.aside[lang], material.entries) for lang in ELEXIS}
    return sets | {"ru": listed_cases(*russian)}


def _less_its_own_counts(case: Case, wordnet: Inventory) -> Case:
    counts = [sense.tagged for sense in wordnet.senses(wordnet.numbers[case.lemma])]
    return replace(case, counts=(counts - case.gold.sum(axis=0)).clip(0).tolist())


def _learners(path: Path, cases: list[Case], wordnet: Inventory) -> Iterator[Case]:
    """Each of its senses lists the WordNet senses that it takes in."""
    entries = defaultdict(list)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            entries[Lemma(row["lemma"], row["pos"])].append(row)
    for case in cases:
        rows, senses = entries[case.lemma], wordnet.senses(wordnet.numbers[case.lemma])
        gold = case.gold @ [[s.id in row["keys"].split(";") for row in rows] for s in senses]
        concepts = [
            Concept(
                (row["lemma"],),
                row["gloss"],
                (row["example"],),
                labels=(row["label"],) * bool(row["label"]),
            )
            for row in rows
        ]
        yield Case(case.lemma, concepts, case.spans, gold)
