"""The tables of a tally. docs/formats.md describes them; a change needs a new version."""

from collections.abc import Iterable, Mapping

import polars as pl

from sensetally.plain_types import Array, Lemma

FORMAT = "sensetally-tally"
VERSION = 2
MANIFEST, JOURNAL = "manifest.json", "journal.sqlite"
type Tables = Mapping[str, pl.LazyFrame]

KEY = ["lemma", "pos"]
_LEMMA = dict.fromkeys(KEY, pl.String())
SCHEMAS: dict[str, pl.Schema] = {
    "lemmas": pl.Schema(
        _LEMMA
        | dict.fromkeys(("count", "usages", "candidates", "checked"), pl.Int64())
        | {"problem": pl.String(), "matched": pl.Int64(), "labels": pl.Int64()}
        | dict.fromkeys(("other", "other_low", "other_high"), pl.Float64())
    ),
    "senses": pl.Schema(
        {
            **_LEMMA,
            "sense": pl.String(),
            "number": pl.Int32(),
            "share": pl.Float64(),
            "low": pl.Float64(),
            "high": pl.Float64(),
            "gloss": pl.String(),
            "synonyms": pl.List(pl.String()),
            "tagged": pl.Int64(),
            "twin": pl.Int32(),
            "prior": pl.Float32(),
            "mark": pl.String(),
            "parent": pl.String(),
            "synset": pl.String(),
        }
    ),
    "usages": pl.Schema(
        {
            **_LEMMA,
            "id": pl.String(),
            "group": pl.String(),
            "sentence": pl.Int64(),
            "start": pl.Int32(),
            "end": pl.Int32(),
            "cluster": pl.Int64(),
            "probabilities": pl.List(pl.Float32()),
            "weight": pl.Float32(),
            "topic_counts": pl.List(pl.Int32()),
            "priority": pl.UInt64(),
            "is_sampled": pl.Boolean(),
            "other": pl.Float32(),
            "vector": pl.Binary(),
            "label": pl.String(),
            "labelled_gloss": pl.String(),
            "best": pl.Int32(),
            "confidence": pl.Float32(),
        }
    ),
    "sentences": pl.Schema(
        {
            "sentence": pl.Int64(),
            "text": pl.String(),
            "source": pl.String(),
            "line": pl.Int64(),
            "offset": pl.Int64(),
            "document": pl.String(),
            "before": pl.String(),
            "after": pl.String(),
        }
    ),
    "expressions": pl.Schema(
        {**_LEMMA, "group": pl.String(), "expression": pl.String(), "count": pl.Int64()}
    ),
    "topics": pl.Schema(
        {
            **_LEMMA,
            "topic": pl.Int32(),
            "share": pl.Float64(),
            "words": pl.List(pl.String()),
            "counts": pl.List(pl.Int64()),
            "similarities": pl.List(pl.Float64()),
        }
    ),
    "traces": pl.Schema(
        {**_LEMMA, "sweep": pl.Int64(), "perplexity": pl.Float64(), "topics": pl.Int64()}
    ),
    "edits": pl.Schema(
        dict.fromkeys((*KEY, "was", "sense", "gloss"), pl.String())
        | {"examples": pl.List(pl.String()), "mark": pl.String(), "parent": pl.String()}
    ),
    "changes": pl.Schema(
        dict.fromkeys((*KEY, "id", "kind", "summary", "undo"), pl.String())
        | {"time": pl.Datetime("ms", "UTC")}
    ),
    "marks": pl.Schema(dict.fromkeys((*KEY, "queue", "item"), pl.String())),
}
BY_GROUP = ("lemmas", "senses", "usages")
SCHEMAS |= {f"group_{n}": pl.Schema({"group": pl.String(), **SCHEMAS[n]}) for n in BY_GROUP}

USAGE_ID = pl.coalesce("id", pl.format("u{}+{}", pl.col("priority") // 2**24, "start"))
"""The id that a usage table gave it, or else one that follows from its sentence's text."""
USAGE_KEY = [*KEY, "priority", "start"]
OTHER, INVALID = "other", "invalid"
"""The labels of a usage that no listed sense fits, and of a match that is no usage of the word."""
IS_LABELLED = pl.col("label").is_not_null() | pl.col("labelled_gloss").is_not_null()
"""True too of a usage whose label is set aside, as the dictionary has changed."""
BEST_IS_OTHER = 0


def conform(name: str, frame: pl.LazyFrame | pl.DataFrame) -> pl.LazyFrame:
    """With just the table's columns, in its order; those that it lacks are null."""
    present = frame.collect_schema()
    return frame.lazy().select(
        (pl.col(column) if column in present else pl.repeat(None, pl.len()))
        .cast(kind)
        .alias(column)
        for column, kind in SCHEMAS[name].items()
    )


def file_name(table: str) -> str:
    return f"{table}.parquet"


FILES = (MANIFEST, JOURNAL, f"{JOURNAL}-journal", *map(file_name, SCHEMAS))
DIGITS = 10
"""Shares are rounded to this many decimals, so that a tie is not broken by rounding noise."""


def in_share_order(senses: pl.DataFrame, *, by_id: bool) -> pl.DataFrame:
    """Commonest first within each lemma. Ties go to dictionary order, or to the sense's id."""
    group = ["group"] if "group" in senses.columns else []
    return senses.sort(*group, *KEY, -pl.col("share"), "sense" if by_id else "number")


def is_among(lemmas: Iterable[Lemma]) -> pl.Expr:
    lemmas = list(lemmas)
    # The first test lets most of a stored table go unread.
    has_word = pl.col("lemma").is_in([lemma.word for lemma in lemmas])
    return has_word & pl.concat_str(KEY, separator=".").is_in(list(map(str, lemmas)))


def only(table: pl.LazyFrame, lemmas: Iterable[Lemma] | None) -> pl.LazyFrame:
    return table if lemmas is None else table.filter(is_among(lemmas))


def table_or_empty(tables: Tables, name: str) -> pl.LazyFrame:
    return tables[name] if name in tables else pl.LazyFrame(schema=SCHEMAS[name])


def with_lemmas_from(tables: Tables, others: Tables, lemmas: Iterable[Lemma]) -> Tables:
    """In each table that `others` has, its rows take the place of those of the lemmas."""
    replaced, joined = is_among(lemmas), dict(tables)
    for name in (name for name in others if name != "sentences"):
        keys = ["group"] * (name in ("group_lemmas", "group_senses")) + KEY
        both = pl.concat([table_or_empty(tables, name).filter(~replaced), others[name]])
        joined[name] = both.sort(keys, maintain_order=True)
    return joined


def lemmas_of(table: pl.DataFrame | pl.LazyFrame) -> list[Lemma]:
    rows = table.lazy().select(KEY).unique(maintain_order=True).collect().iter_rows()
    return [Lemma(*row) for row in rows]


def with_sentences(usages: pl.DataFrame, sentences: pl.LazyFrame) -> pl.DataFrame:
    wanted = pl.col("sentence").is_in(usages["sentence"].unique().implode())
    return usages.join(sentences.filter(wanted).collect(), on="sentence", maintain_order="left")


def matrix(lists: pl.Series) -> Array:
    """Lists of one length, as rows."""
    return lists.explode().to_numpy().reshape(len(lists), -1)


def lists_of(values: Array, sizes: Array) -> pl.Series:
    """Runs of the given sizes; null for a size of 0."""
    rows = pl.DataFrame({"row": pl.int_range(len(sizes), eager=True)})
    flat = pl.DataFrame({"row": rows["row"].to_numpy().repeat(sizes), "value": values})
    runs = flat.set_sorted("row").group_by("row", maintain_order=True).agg("value")
    return rows.join(runs, on="row", how="left", maintain_order="left")["value"]
