"""A whole run: scan, check, score and add up."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from sensetally.corpus.stream import Corpus
from sensetally.errors import InputError, OptionError, UnknownLemmaError
from sensetally.files.cache import digest
from sensetally.learning.check import check_sample
from sensetally.learning.journal import Journal
from sensetally.learning.plan import Plan
from sensetally.learning.scan import scan_corpus, scan_usages
from sensetally.learning.tabulate import tabulate
from sensetally.methods.context import prepare_senses
from sensetally.methods.protocol import Job
from sensetally.methods.registry import method_of
from sensetally.plain_types import Progress, Usage
from sensetally.sense_model.model import SenseModel
from sensetally.tally.findings import add_up
from sensetally.tally.folder import Destination
from sensetally.tally.manifest import CorpusRecord, Manifest, Settings
from sensetally.tally.tally import Tally
from sensetally.usages.sample import MOST_GROUPS
from sensetally.workers import Workers

Source = Corpus | Sequence[Usage]
_log = logging.getLogger(__name__)


def run(
    source: Source,
    model: SenseModel,
    plan: Plan,
    workers: Workers,
    destination: Destination,
    progress: Progress,
) -> Tally:
    if isinstance(source, Corpus):
        corpus = CorpusRecord(tuple(source.names), reading=source.reading)
        mark: object = source.size
    else:
        names, mark = sorted({usage.source for usage in source}), digest(*source)
        corpus = CorpusRecord(tuple(names), fingerprints=(str(mark),))
    manifest = describe(model, plan.settings, corpus)
    identity = asdict(plan.settings) | {
        "corpus": [corpus.names, mark],
        "calibration": digest(model.calibration),
        "made_by": manifest.made_by,
        # By content, as their files may have moved.
        "inventory": f"{Path(manifest.inventory.name).name} ({manifest.inventory.fingerprint})",
        "model": f"{Path(model.name).name} ({manifest.model.fingerprint})",
    }
    with _journal(destination, identity) as journal:
        tally = _learn(source, plan, Job(model, manifest, workers, progress), journal)
    return tally.saved_at(destination)


def describe(model: SenseModel, settings: Settings, corpus: CorpusRecord) -> Manifest:
    return Manifest(
        f"sensetally {version('sensetally')}",
        replace(settings, unsupervised=model.unsupervised),
        model.dictionary_record,
        model.record,
        method_of(settings).calibration(model),
        corpus,
    )


@contextmanager
def _journal(destination: Destination, identity: dict[str, Any]) -> Iterator[Journal]:
    """Work is kept for the next run, unless there is none or the input must change first."""
    journal, worth_keeping = Journal(destination.work, identity, owner=destination.partial), True
    try:
        yield journal
    except InputError, OptionError, UnknownLemmaError:
        worth_keeping = journal.is_resumed
        raise
    finally:
        worth_keeping = worth_keeping and not journal.is_empty
        journal.close()
        if not worth_keeping:
            destination.discard_work()


def _learn(source: Source, plan: Plan, job: Job, journal: Journal) -> Tally:
    model, corpus = job.model, job.manifest.corpus
    if isinstance(source, Corpus):
        scan, table = scan_corpus(source, plan, job, journal), None
        corpus = replace(corpus, fingerprints=(source.fingerprint,))
    else:
        scan, table = scan_usages(source, model, plan, journal), source
    sizes: dict[str, Any] = {
        name: getattr(scan, name) for name in ("words", "sentences", "repeats", "common_words")
    }
    job = replace(job, manifest=replace(job.manifest, corpus=replace(corpus, **sizes)))
    seen = np.unique(scan.strata // MOST_GROUPS).tolist()
    seconds = prepare_senses(job, seen) if plan.method.scores_each_usage else 0
    checked = check_sample(scan, plan, job, journal)
    _log.debug("Seconds in the encoder, over all workers: %.1f", seconds + checked.encoder_seconds)
    if plan.lemmas is None and not len(checked.usages):
        raise InputError(
            f"No word of {model.inventory.label} was found in {', '.join(corpus.names)}."
        )
    findings = tabulate(scan, checked, table, model.inventory, journal)
    del scan, checked
    return add_up(plan.method.fit(findings, job, journal), job.manifest)
