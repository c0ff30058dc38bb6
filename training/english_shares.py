"""Packs a tally of Wikipedia as the shipped table: python -m training.english_shares TALLY"""

from dataclasses import replace
from pathlib import Path

import msgspec
import polars as pl
import typer

import sensetally
from sensetally.tally.shipped import SHIPPED, SHIPPED_MANIFEST, STEPS
from sensetally.tally.tables import KEY


def main(tally: Path) -> None:
    learned = sensetally.load(tally)
    manifest, millions = learned.manifest, round(learned.manifest.corpus.words / 1e6)
    learned.table("senses").join(learned.table("lemmas"), on=KEY, maintain_order="left").select(
        *KEY,
        pl.col("sense").str.split("%").list.last(),
        pl.col("number", "twin").cast(pl.UInt8),
        (pl.col("share", "other") * STEPS).round().cast(pl.UInt16),
        (pl.col("low", "other_low") * STEPS).floor().cast(pl.UInt16),
        (pl.col("high", "other_high") * STEPS).ceil().cast(pl.UInt16),
        pl.col("count", "usages").cast(pl.UInt32),
    ).collect().write_parquet(SHIPPED, compression_level=22)
    name = f"sensetally's sample of English Wikipedia ({millions} million words, 2015)"
    manifest = replace(manifest, source=name, corpus=replace(manifest.corpus, names=(name,)))
    SHIPPED_MANIFEST.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


if __name__ == "__main__":
    typer.run(main)
