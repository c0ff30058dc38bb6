"""The shares of English Wikipedia that come with sensetally."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
import polars as pl

from sensetally.errors import InputError, ResourceError, StorageError
from sensetally.files.cache import cache_folder, digest, file_digest
from sensetally.inventory.inventory import Inventory, open_inventory
from sensetally.tally import folder
from sensetally.tally.manifest import Manifest
from sensetally.tally.stored import read
from sensetally.tally.tables import KEY, SCHEMAS, VERSION, Tables, conform, lemmas_of

SHIPPED = Path(__file__).parent / "english.parquet"
SHIPPED_MANIFEST = SHIPPED.with_suffix(".json")
STEPS = 1000
"""Shares are stored in thousandths."""
_ABOUT = {
    "gloss": pl.String(),
    "synonyms": pl.List(pl.String),
    "tagged": pl.Int64(),
    "synset": pl.String(),
}


def shipped_tables() -> tuple[Manifest, Tables]:
    """It holds none of WordNet's text, which is added once, where WordNet can be had."""
    place = (
        cache_folder() / "tallies" / digest(VERSION, *map(file_digest, (SHIPPED, SHIPPED_MANIFEST)))
    )
    with suppress(StorageError):
        return read(place)
    try:
        wordnet = open_inventory("wordnet")
    except ResourceError, InputError:
        return _unpacked(None)
    unpacked = _unpacked(wordnet)
    if wordnet.label == unpacked[0].inventory.label:
        with suppress(StorageError), folder.reserve(place) as claimed:
            claimed.write(*unpacked)
    return unpacked


@cache
def _unpacked(wordnet: Inventory | None) -> tuple[Manifest, Tables]:
    rows = pl.read_parquet(SHIPPED)
    rows = rows.with_columns(
        pl.col("^(low|high|other.*)$") / STEPS,
        sense=pl.col("lemma") + "%" + pl.col("sense"),  # A key is stored without its lemma.
        share=pl.col("share") / pl.col("share").sum().over(KEY),
        matched="count",
        labels=0,
        prior=0.0,
    )
    about = [
        (sense.id, concept.gloss, concept.synonyms(lemma.word), sense.tagged, wordnet.synset(sense))
        for lemma in lemmas_of(rows)
        if wordnet and lemma in wordnet.numbers
        for sense in wordnet.senses(wordnet.numbers[lemma])
        for concept in [wordnet.concept(sense.concept)]
    ]
    described = pl.DataFrame(about, {"sense": pl.String(), **_ABOUT}, orient="row")
    senses = rows.join(described, on="sense", how="left", maintain_order="left").with_columns(
        pl.col("gloss").fill_null(""),
        pl.col("synonyms").fill_null([]),
        pl.col("tagged").fill_null(0),
    )
    tables = {
        "lemmas": conform("lemmas", rows.unique(KEY, maintain_order=True)),
        "senses": conform("senses", senses),
    } | {name: pl.LazyFrame(schema=SCHEMAS[name]) for name in ("usages", "sentences")}
    return msgspec.json.decode(SHIPPED_MANIFEST.read_bytes(), type=Manifest), tables
