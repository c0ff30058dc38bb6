"""Checks sampled candidates in order of priority, and scores them, until each lemma has enough."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from sensetally.learning.journal import Journal
from sensetally.learning.plan import Plan
from sensetally.learning.scan import Scan
from sensetally.methods.protocol import Arrays, Job
from sensetally.plain_types import Array
from sensetally.sense_model.finding import find_usages
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.scoring import Scores, score
from sensetally.sense_model.vectors import vectors_at
from sensetally.stats.ragged import rank_in_run
from sensetally.usages.sample import MOST_GROUPS, strata_of

_FEWEST_SENTENCES, _MOST_SENTENCES = 16, 800
_MOST_CHARACTERS = 200_000
_WORTH_PROCESSES = 1000
_LOOK_AHEAD = 100_000


@dataclass(frozen=True)
class Checked:
    usages: Array
    """The candidates that passed, in order of priority."""
    scores: Scores
    checked: Array
    """How many candidates each stratum took to get them."""
    absorbed: Array
    """(2, words): the stratum of each checked word that was inside an expression, and its lemma."""
    encoder_seconds: float


def check_sample(scan: Scan, plan: Plan, job: Job, journal: Journal) -> Checked:
    """Workers run ahead on stale needs, but a stratum keeps just its first usages, so the result
    is the same however the work was shared out."""
    unseen = np.bincount(_strata(scan, scan.candidates), minlength=len(scan.strata))
    quotas = plan.needs(
        job.model.inventory, scan.strata // MOST_GROUPS, scan.counts, scan.sentences
    )
    needs = np.minimum(quotas, unseen)
    checked, total, seconds = np.zeros_like(needs), needs.sum(), 0.0
    usages, scores, absorbed = [scan.candidates[:0]], [], [np.zeros((2, 0), int)]
    for batch in _batches(scan, needs, plan, job, journal):
        candidates, passed = batch["candidates"], batch["passed"]
        strata = _strata(scan, candidates)
        counted = _passes_before(strata, passed) < needs[strata]
        kept = counted & passed
        np.add.at(checked, strata[counted], 1)
        np.subtract.at(unseen, strata, 1)
        np.subtract.at(needs, strata[kept], 1)
        usages.append(candidates[kept])
        scored = Scores(*(batch[field.name] for field in fields(Scores)))
        scores.append(scored.take(np.flatnonzero(kept[passed])))
        absorbed.append(np.stack([strata, batch["inside"]])[:, counted & (batch["inside"] >= 0)])
        seconds += float(batch["seconds"])
        job.progress("Reading the sample", _share_done(np.minimum(needs, unseen).sum() / total), 1)
    job.progress("Reading the sample", 1, 1)
    return Checked(
        np.concatenate(usages), Scores.joined(scores), checked, np.hstack(absorbed), seconds
    )


def _strata(scan: Scan, candidates: Array) -> Array:
    return np.searchsorted(scan.strata, strata_of(candidates))


def _batches(scan: Scan, needs: Array, plan: Plan, job: Job, journal: Journal) -> Iterator[Arrays]:
    last = None
    for batch in journal.pieces("check"):
        last = batch["candidates"]["priority"][-1]
        yield batch
    start = 0 if last is None else int(np.searchsorted(scan.candidates["priority"], last, "right"))
    tasks = (
        (job.model, plan.method.scores_each_usage, *task)
        for task in _tasks(scan, start, needs, journal)
    )
    small = min(scan.sentences, needs.sum()) < _WORTH_PROCESSES
    for batch in job.workers.map(check_batch, tasks, small=small):
        journal.record("check", batch)
        yield batch


def _share_done(needs_left: float) -> float:
    """Early sentences each serve many lemmas and late ones few, so needs fall faster than time."""
    return float(1 - needs_left**0.6)


def _passes_before(strata: Array, passed: Array) -> Array:
    """For each candidate, how many earlier ones of its stratum passed."""
    order = np.argsort(strata, kind="stable")
    running = np.cumsum(passed[order]) - passed[order]
    before = np.empty(len(strata), np.int64)
    before[order] = running - running[np.arange(len(order)) - rank_in_run(strata[order])]
    return before


def _tasks(scan: Scan, at: int, needs: Array, journal: Journal) -> Iterator[tuple[Any, ...]]:
    """Runs of the sentences that are still wanted. `needs` is read afresh for each."""
    candidates, order = scan.candidates, np.ascontiguousarray(scan.candidates["priority"])
    strata = _strata(scan, candidates).astype(np.int32)
    while at < len(candidates):
        horizon = np.searchsorted(order, order[min(at + _LOOK_AHEAD, len(order)) - 1], "right")
        wanted = at + np.flatnonzero(needs[strata[at:horizon]] > 0)
        at = int(horizon)
        if not len(wanted):
            continue
        _, firsts, rows = np.unique(order[wanted], return_index=True, return_inverse=True)
        firsts = wanted[firsts[: np.clip(needs.sum(), _FEWEST_SENTENCES, _MOST_SENTENCES)]]
        texts = [text for (text,) in journal.sentences(candidates["sentence"][firsts], ["text"])]
        del texts[1 + np.searchsorted(np.cumsum(list(map(len, texts))), _MOST_CHARACTERS) :]
        at = int(np.searchsorted(order, order[firsts[len(texts) - 1]], "right"))
        yield texts, candidates[wanted[wanted < at]], rows[wanted < at]


def check_batch(
    model: SenseModel, scoring: bool, texts: list[str], candidates: Array, rows: Array
) -> Arrays:
    """Which candidates are usages, and the scores of those."""
    began, lemmas, trusted = model.encoder_seconds, candidates["lemma"], candidates["trusted"]
    spans = np.stack([rows, candidates["start"], candidates["end"]])
    places, vectors, inside = [np.flatnonzero(trusted)], [], np.full(len(lemmas), -1)
    if scoring and trusted.any():
        vectors.append(vectors_at(model.encoder, model.language, texts, spans[:, trusted]))
    if len(unsure := np.flatnonzero(~trusted)):
        needed = set(rows[unsure].tolist())
        own = [text if row in needed else "" for row, text in enumerate(texts)]
        found = find_usages(model, own, wanted=lemmas[unsure])
        asked = np.vstack([lemmas, spans[:2]])[:, unsure]
        inside[unsure] = np.append(found.absorbed[3], -1)[_places(asked, found.absorbed[:3])]
        matches = _places(asked, np.vstack([found.lemmas, found.spans[:2]]))
        places.append(unsure[matches >= 0])
        vectors += [found.vectors[matches[matches >= 0]]] * bool(len(places[-1]))
    passed = np.concatenate(places)
    order, scores = np.argsort(passed), Scores.blank(len(passed))
    if scoring and len(passed):
        scores = score(model, lemmas[passed[order]], np.concatenate(vectors)[order])
    return {
        "candidates": candidates,
        "passed": np.isin(np.arange(len(candidates)), passed),
        "inside": inside,
        "seconds": np.array(model.encoder_seconds - began),
        **asdict(scores),
    }


def _places(asked: Array, found: Array) -> Array:
    """For each column of `asked`, the number of the same column in `found`, or -1."""
    numbers = {key: number for number, key in enumerate(map(tuple, found.T.tolist()))}
    return np.array([numbers.get(key, -1) for key in map(tuple, asked.T.tolist())])
