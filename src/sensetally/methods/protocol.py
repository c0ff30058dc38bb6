"""What a run asks of a method."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from sensetally.plain_types import Array, Lemma, Progress
from sensetally.sense_model.model import SenseModel
from sensetally.tally.findings import Findings
from sensetally.tally.manifest import Manifest, ShareCalibration
from sensetally.tally.tally import Tally
from sensetally.workers import Workers

type Arrays = Mapping[str, Array]


@dataclass(frozen=True)
class Job:
    model: SenseModel
    manifest: Manifest
    workers: Workers
    progress: Progress


class Checkpoints(Protocol):
    """Finished pieces of work, from which a stopped run goes on."""

    def pieces(self, stage: str) -> Iterator[Arrays]: ...

    def record(self, stage: str, piece: Arrays) -> None: ...


class Method(Protocol):
    """Gives each usage `probabilities` and a `weight`. All else follows from those."""

    scores_each_usage: bool
    """Whether a usage's score is its own, and so is found as the usage is checked."""
    neighbours: int
    """How many sentences on either side of a usage it reads."""
    seconds_a_usage: float
    """Beside the encoder's time."""

    def calibration(self, model: SenseModel) -> ShareCalibration: ...

    def fit(self, findings: Findings, job: Job, checkpoints: Checkpoints) -> Findings:
        """Finishes a run, whose findings do not have their `senses` yet."""
        ...

    def realign(self, findings: Findings, job: Job) -> Findings:
        """Scores stored findings against the job's dictionary."""
        ...

    def seen_senses(self, tally: Tally, lemmas: Sequence[Lemma] | None) -> pl.LazyFrame:
        """The `lemma`, `pos` and `number` of the senses that the corpus seems to use."""
        ...
