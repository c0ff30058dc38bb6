"""The dictionary's senses, as a tally lists them."""

from dataclasses import replace
from itertools import batched
from typing import Any

import polars as pl

from sensetally.methods.protocol import Job
from sensetally.plain_types import Lemma
from sensetally.sense_model.model import SenseModel
from sensetally.tally.findings import Findings
from sensetally.tally.tables import KEY, SCHEMAS, lemmas_of

_LEMMAS_A_TASK = 2000
_COLUMNS = [
    *KEY,
    "sense",
    "number",
    "gloss",
    "synonyms",
    "tagged",
    "mark",
    "parent",
    "synset",
    "twin",
    "prior",
]


def with_senses(findings: Findings, job: Job, *, by_model: bool) -> Findings:
    """Only senses that are described `by_model` have twins and a prior."""
    lemmas = lemmas_of(findings.usages.filter(pl.col("probabilities").is_not_null()))
    tasks = ((job.model, part, by_model) for part in batched(lemmas, _LEMMAS_A_TASK))
    schema = {name: SCHEMAS["senses"][name] for name in _COLUMNS}
    parts = [pl.DataFrame(schema=schema)]
    for rows in job.workers.map(_rows, tasks):
        parts.append(pl.DataFrame(rows, schema, orient="row"))
        job.progress("Adding up", min((len(parts) - 1) * _LEMMAS_A_TASK, len(lemmas)), len(lemmas))
    return replace(findings, senses=pl.concat(parts))


def _rows(model: SenseModel, lemmas: list[Lemma], by_model: bool) -> list[tuple[Any, ...]]:
    inventory, calibration, rows = model.inventory, model.calibration, []
    numbers = [inventory.numbers[lemma] for lemma in lemmas]
    ambiguous = [n for n in numbers if by_model and inventory.sense_counts[n] > 1]
    tables = dict(zip(ambiguous, model.sense_vectors.of(ambiguous), strict=True))
    for lemma, number in zip(lemmas, numbers, strict=True):
        senses = inventory.senses(number)
        twins, priors = list(range(len(senses))), [0.0] * len(senses)
        if (table := tables.get(number)) is not None:
            twins = calibration.twins(table[:, :-1]).tolist()
            priors = calibration.share_prior.of(senses, table[:, -1]).tolist()
        for place, sense in enumerate(senses):
            concept = inventory.concept(sense.concept)
            listed = (
                concept.gloss,
                concept.synonyms(lemma.word),
                sense.tagged,
                sense.mark,
                sense.parent,
                inventory.synset(sense),
            )
            rows.append((*lemma, sense.id, place + 1, *listed, twins[place] + 1, priors[place]))
    return rows
