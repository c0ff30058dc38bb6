"""Examples, and telling words, of what a changed lemma has gained and lost."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from sensetally.analysis.collocates import distinctive, nearby_words
from sensetally.inventory.inventory import open_inventory
from sensetally.inventory.locate import NO_DICTIONARY
from sensetally.language.registry import open_language
from sensetally.methods.topics.context_words import Documents
from sensetally.tally.examples import AWKWARDNESS, TYPICALITY
from sensetally.tally.tables import INVALID, KEY, lemmas_of
from sensetally.tally.tally import Tally

_WORDS = 5
_SIDES = (
    ("to", "sense", "example", "gained_words"),
    ("from", "lost", "lost_example", "lost_words"),
)


def with_gains_and_losses(table: pl.DataFrame, sides: Mapping[str, Tally]) -> pl.DataFrame:
    """Takes the place of `from_novelty` and `to_novelty`, for the significant lemmas."""
    flagged = table.filter("significant")
    for side, sense, example, words in _SIDES:
        wanted = flagged.select(
            *KEY,
            side=side,
            wanted=pl.when(shown_by="senses").then(sense),
            novelty=f"{side}_novelty",
        )
        rows = [
            row for (name,), own in wanted.group_by("side") for row in _described(sides[name], own)
        ]
        schema: dict[str, Any] = dict.fromkeys([*KEY, example], pl.String)
        described = pl.DataFrame(rows, schema | {words: pl.List(pl.String)}, orient="row")
        table = table.join(described, on=KEY, how="left", maintain_order="left")
    return table.drop("from_novelty", "to_novelty")


def _described(tally: Tally, wanted: pl.DataFrame) -> Iterator[tuple[str, str, str, list[str]]]:
    """By the usages of the wanted sense, or else by those that the other side has least of."""
    reader = Documents(
        open_language(tally.manifest.settings.lang, open_inventory(NO_DICTIONARY)), ()
    )
    usages = tally.usages(lemmas_of(wanted)).filter(pl.col("label").ne_missing(INVALID))
    usages = usages.with_columns(awkwardness=AWKWARDNESS, typicality=TYPICALITY)
    by_lemma = usages.partition_by(KEY, as_dict=True)
    for word, pos, _, sense, novelty in wanted.iter_rows():
        if (own := by_lemma.get((word, pos))) is None:
            continue
        if sense:
            merit = (own["sense"].eq_missing(sense) * own["typicality"]).fill_null(0).to_numpy()
        else:
            own, merit = own.head(len(novelty)), np.array(novelty) / max(*novelty, 1e-9)
        if (inside := merit > (0 if sense else 0.5)).any():
            best = np.where(inside, merit - own["awkwardness"].to_numpy(), -np.inf).argmax()
            near = nearby_words(reader, own["text", "start", "end"].rows())
            yield word, pos, own["text"][int(best)], distinctive(near, inside.tolist(), _WORDS)
