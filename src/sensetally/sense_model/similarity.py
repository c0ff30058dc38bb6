"""How alike two usages of a word are: a weighted sum of the cosines of several views of them."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from sensetally.plain_types import Array, Lemma, Progress, Usage, no_progress
from sensetally.sense_model.pairs import NamedPairs, Pairs, by_lemma, chosen_pairs
from sensetally.sense_model.ratings import on_scale
from sensetally.sense_model.vectors import usage_vectors
from sensetally.stats.ragged import groups
from sensetally.stats.vectors import dot_rows, softmax
from sensetally.usages.spans import check_usages
from sensetally.workers import Workers

if TYPE_CHECKING:
    from sensetally.sense_model.model import SenseModel

_USAGES_AT_ONCE = 1000
_SOFTER = 0.5
Rater = Callable[[Pairs], Array]
"""Another model than ours, with ratings from 1 to 5."""


def similarity_table(
    model: "SenseModel",
    usages: Sequence[Usage],
    pairs: NamedPairs | None,
    workers: int | None,
    progress: Progress = no_progress,
    rater: Rater | None = None,
) -> pl.DataFrame:
    check_usages(usages, model.language)
    chosen, ids = chosen_pairs(usages, pairs), pl.Series([usage.id for usage in usages])
    scores = similarities(model, usages, chosen, workers, progress, rater).round(4)
    return pl.DataFrame(
        {"id1": ids.gather(chosen[0]), "id2": ids.gather(chosen[1]), "similarity": scores}
    )


def similarities(
    model: "SenseModel",
    usages: Sequence[Usage],
    pairs: Array,
    workers: int | None,
    progress: Progress,
    rater: Rater | None = None,
) -> Array:
    """`pairs` has two rows of places among the usages."""
    lemmas, scores = list(by_lemma(usages, pairs)), np.zeros(pairs.shape[1])
    jobs = [job for _, job in lemmas]
    # Small lemmas go to a worker together, which lets them share sentences and batches.
    ends = np.cumsum([len(own) for own, _, _ in jobs], dtype=int)
    tasks = ((model, [jobs[n] for n in members]) for _, members in groups(ends // _USAGES_AT_ONCE))
    with Workers(workers) as pool:
        results = map(rater, jobs) if rater else chain.from_iterable(pool.map(_rate, tasks))
        for done, ((places, _), result) in enumerate(zip(lemmas, results, strict=True), 1):
            scores[places] = result
            progress("Comparing usages", done, len(lemmas))
    return scores


def similarity_features(
    model: "SenseModel", lemma: Lemma, usages: Array, first: Array, second: Array
) -> Array:
    """(pairs, views). The last view is there only if the lemma has several senses."""
    own, number = usages[:, :-1], model.inventory.number_of(lemma)
    views = [np.ones((len(own), 1), np.float32), own]
    if number is not None and model.inventory.sense_counts[number] > 1:
        cosines = dot_rows(own, model.sense_vectors.of([number])[0][:, :-1])
        views.append(np.sqrt(softmax(_SOFTER * model.calibration.scale * cosines)))
    if len(first) > len(own) ** 2 / 50:
        return np.stack([(view @ view.T)[first, second] for view in views], axis=1)
    return np.stack([np.einsum("pw,pw->p", view[first], view[second]) for view in views], axis=1)


def edges(model: "SenseModel", first: Array, second: Array) -> Array:
    """Each of some usages' vectors against each of others: above 0 if their meaning is likelier
    the same than not."""
    margins: Array = first[:, :-1] @ second[:, :-1].T - model.calibration.shares.same_meaning
    return margins


def _rate(model: "SenseModel", jobs: Sequence[Pairs]) -> list[Array]:
    options = model.calibration.similarity, model.calibration.similarity_without_senses
    weights = {len(own): own for own in options}
    spans = [(u.context, u.start, u.end) for usages, _, _ in jobs for u in usages]
    ends = np.cumsum([len(usages) for usages, _, _ in jobs])
    vectors = np.split(usage_vectors(model.encoder, model.language, spans), ends[:-1])
    features = (
        similarity_features(model, usages[0].lemma, own, *pairs)
        for (usages, *pairs), own in zip(jobs, vectors, strict=True)
    )
    return [on_scale(own @ weights[own.shape[1]]) for own in features]
