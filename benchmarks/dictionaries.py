"""Gold usages, with dictionaries other than WordNet, as a user would bring them."""

import csv
import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

import sensetally
from benchmarks.common import DATA
from sensetally.evaluation.scores import Evaluation
from sensetally.inventory.inventory import open_inventory
from sensetally.plain_types import Lemma, Usage
from training.items import Entries, Item

Row = dict[str, str]


@dataclass(frozen=True)
class Trial:
    senses: list[Row]
    usages: list[Usage]

    @contextmanager
    def files(self) -> Iterator[tuple[Path, Path]]:
        """The usage table and the dictionary."""
        rows = [
            {"lemma": u.lemma.word, "pos": u.lemma.pos, "context": u.context, "start": u.start}
            | {"end": u.end, "id": str(n), "gold": u.gold}
            for n, u in enumerate(self.usages)
        ]
        with tempfile.TemporaryDirectory() as folder:
            pl.DataFrame(self.senses).write_csv(dictionary := Path(folder, "dictionary.csv"))
            (usages := Path(folder, "usages.jsonl")).write_text("\n".join(map(json.dumps, rows)))
            yield usages, dictionary

    def evaluated(self, **options: str) -> Evaluation:
        with self.files() as (usages, dictionary):
            tally = sensetally.learn(usages=usages, inventory=dictionary, **options)
            return sensetally.evaluate(usages, tally=tally)

    def accuracy(self, **options: str) -> float:
        with self.files() as (usages, dictionary):
            tagged = sensetally.tag(usages=usages, inventory=dictionary, **options)
            return 100 * np.mean(
                [t.sense in u.gold for t, u in zip(tagged, self.usages, strict=True)]
            )

    def bare(self) -> "Trial":
        kept = ("lemma", "pos", "id", "gloss")
        return replace(self, senses=[{key: row[key] for key in kept} for row in self.senses])

    def without_commonest_senses(self) -> "Trial":
        """Their usages become `other`. A lemma with one sense is left out."""
        counts, sizes = Counter(), Counter(Lemma(row["lemma"], row["pos"]) for row in self.senses)
        for usage in self.usages:
            counts.update({(usage.lemma, s): n for s, n in usage.gold.items() if s != "other"})
        gone = dict(key for key, _ in reversed(counts.most_common()))
        usages = [_renamed(u, {gone[u.lemma]: "other"}) for u in self.usages if sizes[u.lemma] > 1]
        return Trial(
            [row for row in self.senses if gone.get((row["lemma"], row["pos"])) != row["id"]],
            usages,
        )


def _renamed(usage: Usage, names: dict[str, str]) -> Usage:
    gold = Counter()
    for name, weight in usage.gold.items():
        gold[names.get(name, name)] += weight
    return replace(usage, gold=dict(gold))


def with_wordnets_glosses(usages: Sequence[Usage]) -> Trial:
    wordnet = open_inventory("wordnet")
    senses = [
        {
            "lemma": lemma.word,
            "pos": lemma.pos,
            "id": sense.id,
            "gloss": wordnet.concept(sense.concept).gloss,
        }
        for lemma in dict.fromkeys(usage.lemma for usage in usages)
        for sense in wordnet.senses(wordnet.numbers[lemma])
    ]
    return Trial(senses, list(usages))


def with_the_learners_dictionary(name: str, usages: Sequence[Usage]) -> Trial:
    """Each of its senses lists the WordNet senses that it takes in."""
    with (DATA / f"gold/learners-dictionary/{name}.tsv").open(encoding="utf-8") as file:
        senses = list(csv.DictReader(file, delimiter="\t"))
    names = {key: "other" for usage in usages for key in usage.gold}
    names |= {key: row["id"] for row in senses for key in row.pop("keys").split(";")}
    listed = {(row["lemma"], row["pos"]) for row in senses}
    return Trial(senses, [_renamed(usage, names) for usage in usages if usage.lemma in listed])


def of_items(items: Iterable[Item], entries: Entries) -> Trial:
    """Their ambiguous words. An entry keeps one of each gloss, as a dictionary must."""
    usages, senses = [], {}
    for item in items:
        for start, end, number, place in item.senses:
            if len((entry := entries[number]).senses) > 1:
                for concept in entry.senses:
                    row = {
                        "lemma": entry.word,
                        "pos": entry.pos,
                        "id": f"s{len(senses)}",
                        "gloss": concept.gloss,
                    }
                    senses.setdefault((entry.word, entry.pos, concept.gloss), row)
                gold = {senses[entry.word, entry.pos, entry.senses[place].gloss]["id"]: 1.0}
                usages.append(
                    Usage(Lemma(entry.word, entry.pos), item.text, start, end, "", gold=gold)
                )
    return Trial(list(senses.values()), usages)
