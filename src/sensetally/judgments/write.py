"""Writes judgments as long or wide tables, or in the WUG and PhiTag layouts."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import polars as pl

from sensetally.errors import OptionError, OverwriteError
from sensetally.judgments.judgments import (
    CANNOT_DECIDE,
    ITEM,
    RATED,
    USIM,
    WSBEST,
    WSSIM,
    Judgments,
)

_OWN_COLUMNS = {*ITEM, "sense", "usage2", "task", "scale", "annotator"}
_READ_TOGETHER = ("data/*/judgments.csv", "data/*/scale.txt", "instances.tsv", "senses.tsv")


def long_table(judgments: Judgments) -> pl.DataFrame:
    rows = _named(judgments, judgments.rows.drop("rating", "source", "line"))
    return rows.with_columns(pl.col("answer").fill_null(CANNOT_DECIDE))


def wide_table(judgments: Judgments) -> pl.DataFrame:
    rows = judgments.rows.with_columns(
        pl.col("answer").fill_null(CANNOT_DECIDE), pl.col("annotator").fill_null("all")
    )
    if taken := _OWN_COLUMNS.intersection(rows["annotator"].str.to_lowercase()):
        raise OptionError(
            f"An annotator is called {min(taken)!r}, as is a column of a wide table. "
            "Use --format long."
        )
    cells = rows.group_by(*ITEM, "annotator", maintain_order=True).agg(
        pl.col("answer").str.join(";")
    )
    return _named(judgments, cells.pivot("annotator", index=ITEM, values="answer"))


def _named(judgments: Judgments, rows: pl.DataFrame) -> pl.DataFrame:
    declared = {"task": pl.lit(judgments.task)}
    if judgments.task not in RATED:
        return rows.drop("other").with_columns(**declared)
    declared["scale"] = pl.lit("{:g} to {:g}".format(*judgments.scale))
    return rows.rename({"other": "sense" if judgments.task == WSSIM else "usage2"}).with_columns(
        **declared
    )


def check_no_others(folder: Path, files: Collection[str]) -> None:
    """What is left of another dataset would be read as part of this one."""
    there = {file for pattern in _READ_TOGETHER for file in folder.glob(pattern)}
    if others := there - {folder / name for name in files}:
        raise OverwriteError(
            f"{folder} holds other judgments ({min(others)}), which would be read together with "
            "these. Choose another folder."
        )


def wug_name(lemma: str) -> str:
    return re.sub(r"[^\w-]", "_", lemma or "all")


def wug_files(judgments: Judgments) -> dict[str, bytes]:
    if judgments.task != USIM or judgments.scale[0] <= 0:
        raise OptionError("The WUG layout holds usage similarity on a scale from 1. Use phitag.")
    files = {}
    for (lemma,), rows in judgments.rows.group_by("lemma", maintain_order=True):
        own = f"data/{wug_name(lemma)}"
        uses = [
            (
                lemma,
                u.lemma.pos,
                "",
                u.group or "",
                u.id,
                "",
                u.context,
                f"{u.start}:{u.end}",
                f"0:{len(u.context)}",
            )
            for (name, _), u in judgments.usages.items()
            if name == lemma
        ]
        header = (
            "lemma pos date grouping identifier description context indexes_target_token "
            "indexes_target_sentence"
        )
        files[f"{own}/uses.csv"] = tsv_bytes(header, uses)
        cells = rows.select(
            "usage",
            "other",
            pl.col("annotator").fill_null("all"),
            pl.col("answer").fill_null("0"),
            "comment",
            "lemma",
        )
        files[f"{own}/judgments.csv"] = tsv_bytes(
            "identifier1 identifier2 annotator judgment comment lemma", cells.rows()
        )
        if judgments.scale != (1, 4):  # The layout has no place for another scale.
            files[f"{own}/scale.txt"] = tsv_bytes("{:g}-{:g}".format(*judgments.scale), [])
    return files


def phitag_files(judgments: Judgments) -> dict[str, bytes]:
    if not judgments.usages:
        raise OptionError(
            "The PhiTag layout needs the usages' text, and these judgments have none."
        )
    rows, labels = judgments.rows, ""
    named = rows.select(
        "lemma", sense="other" if judgments.task == WSSIM else "answer"
    ).drop_nulls()
    glosses = {
        (lemma, s): gloss for lemma, own in judgments.senses.items() for s, gloss in own.items()
    }
    glosses = dict.fromkeys(named.unique(maintain_order=True).rows(), "-") | glosses
    if judgments.task == WSBEST:
        senses = pl.DataFrame(list(glosses), ["lemma", "other"], orient="row")
        asked = rows.group_by("lemma", "usage", "annotator", maintain_order=True).agg(
            "answer", pl.col("comment").first()
        )
        chosen = pl.col("answer").list.contains(pl.col("other")).cast(pl.Int8).cast(pl.String)
        rows = asked.join(senses, on="lemma", maintain_order="left")
        rows, labels = (
            rows.with_columns(
                answer=pl.when(pl.col("answer").list.first().is_not_null()).then(chosen)
            ),
            "1,0",
        )
    elif judgments.task in RATED:
        labels = ",".join(
            map(str, range(round(judgments.scale[1]), round(judgments.scale[0]) - 1, -1))
        )
    # Its ids must differ across lemmas, and hold no comma.
    ids = [name for _, name in judgments.usages]
    keep = len(set(ids)) == len(ids) and not any("," in name for name in ids)
    names = {key: key[1] if keep else str(n) for n, key in enumerate(judgments.usages, 1)}
    data = [
        [
            names[lemma, usage],
            *([] if other is None else [names[lemma, other] if judgments.task == USIM else other]),
        ]
        for lemma, usage, other in rows[ITEM].rows()
    ]
    uses = [
        (names[key], u.context, f"{u.start}:{u.end}", f"0:{len(u.context)}", key[0])
        for key, u in judgments.usages.items()
    ]
    header = "dataID context indices_target_token indices_target_sentence lemma"
    files = {"uses.tsv": tsv_bytes(header, uses)}
    instances = dict.fromkeys(("-".join(one), ",".join(one), labels, "-") for one in data)
    files["instances.tsv"] = tsv_bytes("instanceID dataIDs label_set non_label", instances)
    answers = rows.select(pl.col("answer", "comment").fill_null("-"), "annotator").rows()
    cells = (("-".join(one), *rest) for one, rest in zip(data, answers, strict=True))
    files["judgments.tsv"] = tsv_bytes("instanceID label comment annotator", cells)
    if judgments.task in (WSSIM, WSBEST):
        listed = ((sense, gloss, lemma) for (lemma, sense), gloss in glosses.items())
        files["senses.tsv"] = tsv_bytes("senseID definition lemma", listed)
    return files


def tsv_bytes(header: str, rows: Iterable[Sequence[str | None]]) -> bytes:
    """These layouts have no quoting, so a tab or line end becomes a space; spans still hold."""
    lines = (
        "\t".join(re.sub(r"[\t\r\n]", " ", cell or "") for cell in row)
        for row in (header.split(), *rows)
    )
    return "".join(f"{line}\n" for line in lines).encode()
