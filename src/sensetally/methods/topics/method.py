"""HCA-WSI and HDP-WSI: induce topics from a lemma's usages, then align them with its glosses."""

from collections.abc import Sequence

import polars as pl

from sensetally.methods.listing import with_senses
from sensetally.methods.protocol import Checkpoints, Job
from sensetally.methods.topics.alignment import align_topics
from sensetally.methods.topics.fitting import fit_topics
from sensetally.plain_types import Lemma
from sensetally.sense_model.card import untuned_calibration
from sensetally.sense_model.model import SenseModel
from sensetally.tally.findings import Findings
from sensetally.tally.manifest import ShareCalibration, TopicSettings
from sensetally.tally.tables import KEY, only
from sensetally.tally.tally import Tally

PRESETS = {
    "thesis": {"topics": 10, "sweeps": 300, "max_usages": 10_000},
    "lexsemtm": {"topics": 20, "sweeps": 1000, "max_usages": 40_000},
}
_TOKENS_A_USAGE, _SECONDS_A_TOKEN = 26, 4e-8


class TopicMethod:
    scores_each_usage = False

    def __init__(self, settings: TopicSettings) -> None:
        self._settings, self.neighbours = settings, settings.neighbours
        self.seconds_a_usage = _TOKENS_A_USAGE * settings.sweeps * _SECONDS_A_TOKEN

    def calibration(self, model: SenseModel) -> ShareCalibration:
        """It has no intervals of its own, and borrows the widest."""
        return ShareCalibration(width=untuned_calibration().bare_shares.width)

    def fit(self, findings: Findings, job: Job, checkpoints: Checkpoints) -> Findings:
        return self.realign(fit_topics(findings, self._settings, job, checkpoints), job)

    def realign(self, findings: Findings, job: Job) -> Findings:
        return with_senses(align_topics(findings, self._settings.align, job), job, by_model=False)

    def seen_senses(self, tally: Tally, lemmas: Sequence[Lemma] | None) -> pl.LazyFrame:
        """Those with a third of an even affinity, or more."""
        likeness = pl.col("similarities")
        number = pl.int_ranges(1, likeness.list.len() + 1, dtype=pl.Int32)
        each = only(tally.table("topics"), lemmas).select(*KEY, likeness, number=number)
        sums = each.explode("similarities", "number").group_by(*KEY, "number").agg(likeness.sum())
        return sums.filter(3 * likeness >= likeness.mean().over(KEY)).select(*KEY, "number")
