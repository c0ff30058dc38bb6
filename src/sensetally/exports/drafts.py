"""The user's own dictionary, with a draft for each sense that it seems to lack."""

from collections.abc import Sequence
from itertools import count

import polars as pl

from sensetally.exports.dictionary import dictionary_bytes
from sensetally.inventory.editing import WantedSense
from sensetally.inventory.inventory import Inventory
from sensetally.plain_types import Lemma


def with_drafts(
    inventory: Inventory, lemmas: Sequence[Lemma], candidates: pl.DataFrame, kind: str
) -> bytes:
    """Of a wordnet, only the `lemmas` are written."""

    def listed(lemma: Lemma) -> list[WantedSense]:
        number = inventory.numbers.get(lemma)
        return [] if number is None else [WantedSense(one.id) for one in inventory.senses(number)]

    wanted = {lemma: listed(lemma) for lemma in lemmas} if inventory.is_wordnet else {}
    for row in candidates.iter_rows(named=True):
        lemma = Lemma(row["lemma"], row["pos"])
        own = wanted.setdefault(lemma, listed(lemma))
        names = (f"{lemma}.draft{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if all(name != sense.id for sense in own))
        own.append(WantedSense(name, row["draft"], [row["example"], *row["more_examples"]]))
    return dictionary_bytes(inventory, wanted, kind)
