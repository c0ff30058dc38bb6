"""Scores a tally's stored usages again, against another dictionary or by another model."""

from collections.abc import Sequence
from dataclasses import replace

from sensetally.errors import InputError, OptionError
from sensetally.learning.run import describe
from sensetally.methods.protocol import Job
from sensetally.methods.registry import method_of
from sensetally.plain_types import Lemma, Progress
from sensetally.sense_model.model import SenseModel
from sensetally.tally.edits import warn_of_edits_set_aside
from sensetally.tally.findings import Findings, add_up
from sensetally.tally.labels import following, warn_of_unstored_labels
from sensetally.tally.tally import Tally
from sensetally.workers import Workers


def realign(
    tally: Tally,
    model: SenseModel,
    workers: Workers,
    progress: Progress,
    lemmas: Sequence[Lemma] | None = None,
) -> Tally:
    """The result has only the `lemmas`, if any are named."""
    old, findings = tally.manifest, Findings.of(tally, lemmas)
    if old.source:
        raise OptionError(
            f"There are no usages in {old.source}, only shares, so it cannot be realigned."
        )
    if old.is_coarse and old.settings.topics:
        raise OptionError(
            "A coarse tally has no topics. Realign the one that it was added up from."
        )
    warn_of_unstored_labels(tally)
    warn_of_edits_set_aside(tally, model.inventory)
    manifest = replace(describe(model, old.settings, old.corpus), group=old.group)
    if lemmas is not None and manifest.calibration.order_trust:  # A few lemmas cannot tell it.
        weight = old.calibration.order_weight
        manifest = replace(manifest, calibration=replace(manifest.calibration, order_weight=weight))
    # A file found through the tally keeps the name that it was given.
    if manifest.inventory.name == old.inventory.path:
        manifest = replace(manifest, inventory=replace(manifest.inventory, name=old.inventory.name))
    if manifest.model.name == old.model.path:
        manifest = replace(manifest, model=replace(manifest.model, name=old.model.name))
    scored = method_of(old.settings).realign(findings, Job(model, manifest, workers, progress))
    is_empty = len(findings.usages) and not len(scored.senses)
    if is_empty and lemmas is None and model.inventory.lemmas:
        raise InputError(f"{model.inventory.label} has none of the tally's lemmas.")
    return add_up(following(scored, findings.senses), manifest)
