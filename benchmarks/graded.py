"""Graded meaning: McCarthy's table of models, and the speed of the analyses of judgments."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

import sensetally
from benchmarks.common import DATA, command_seconds, heading, row, seconds
from sensetally.judgments.read import read_matrix
from sensetally.plain_types import no_progress
from sensetally.sense_model.similarity import similarities
from training.calibration.pairs import comedi_pairs

GRADED = DATA / "graded"


def graded(baselines: bool = True) -> None:
    """Ours, McCarthy's models and people, on each set of ratings."""
    warnings.simplefilter("ignore")
    for name, models in (
        ("wssim1", ["all"]),
        ("wssim2", []),
        ("usim2-means", ["all"]),
        ("dwug-en", []),
    ):
        table = sensetally.evaluate_graded(GRADED / name, models=models * baselines)["scores"]
        heading(name, *table.columns[1:])
        for cells in table.rows():
            if name == "wssim1" or not cells[0].startswith("annotator"):
                row(*cells)


def comedi(size: str = "small") -> None:
    """Similarity in other languages, on CoMeDi's development pairs, with no dictionary."""
    heading(f"CoMeDi dev, {size}", "Pairs", "Spearman")
    for code, name in (("de", "german"), ("es", "spanish"), ("sv", "swedish")):
        model = sensetally.SenseModel.load(size, lang=code, inventory="none")
        scores = np.hstack(
            [
                (similarities(model, pairs.usages, pairs.places, 1, no_progress), pairs.targets)
                for pairs in comedi_pairs(GRADED / "comedi/dev" / name)
            ]
        )
        row(name.capitalize(), scores.shape[1], spearmanr(*scores).statistic)


def judgments() -> None:
    """MACE beside crowd-kit's, and a million judgments through the commands."""
    import pandas as pd
    from crowdkit.aggregation import MACE

    heading("MACE", "Accuracy", "Seconds", "crowd-kit's seconds", "Speed-up")
    for name in ("rte", "temporal", "wsd"):
        labels, key = (
            read_matrix(GRADED / f"mace/test/{name}.csv"),
            GRADED / f"mace/test/{name}.key",
        )
        accuracy = sensetally.aggregate(labels, key=key)["accuracy"]["accuracy"].item()
        ours = seconds(lambda labels=labels: sensetally.aggregate(labels), repeats=3)
        theirs = pd.DataFrame(
            labels.rows["usage", "annotator", "answer"].rows(), columns=["task", "worker", "label"]
        )
        peer = seconds(lambda theirs=theirs: MACE().fit_predict(theirs))
        row(name, accuracy, ours, peer, f"{peer / ours:.0f}x")

    rng, at = np.random.default_rng(0), np.arange(1_000_000)
    truth = rng.integers(1, 6, len(at) // 8).repeat(8)
    answers = np.where(rng.random(len(at)) < 0.6, truth, rng.integers(1, 6, len(at)))
    common = {"lemma": at // 2000, "annotator": at % 8}
    heading("A million judgments", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        ratings, labels = Path(folder, "ratings.csv"), Path(folder, "labels.csv")
        pl.DataFrame(
            common | {"usage": at // 40, "sense": at // 8 % 5, "rating": answers}
        ).write_csv(ratings)
        pl.DataFrame(common | {"usage": at // 8, "label": answers}).write_csv(labels)
        for command, path in (
            ("agree", ratings),
            ("correlate", ratings),
            ("agree", labels),
            ("aggregate", labels),
        ):
            row(f"`{command} {path.name}`", f"{command_seconds(command, path):.1f}")
