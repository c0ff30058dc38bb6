"""What a run will cost, from a trial on the start of its corpus."""

import math
import time
from dataclasses import dataclass
from itertools import islice

import numpy as np

from sensetally.corpus.stream import Corpus
from sensetally.errors import OptionError
from sensetally.learning.check import check_batch
from sensetally.learning.plan import Plan
from sensetally.learning.scan import CHUNK_CHARACTERS, Groups, scan_chunk
from sensetally.plain_types import Array
from sensetally.sense_model.model import SenseModel
from sensetally.usages.sample import MOST_GROUPS, CutOffs, strata_of

_CHUNKS, _SENTENCES, _LEMMAS = 6, 300, 40
_RARE_WORD_DISCOUNT = 0.7  # A word seen once in a trial is, on average, rarer than that.
# Measured on English Wikipedia; see docs/scale.md.
_PROCESS_BYTES = {"en": 650e6, "other": 1100e6}
_BYTES_A_CANDIDATE, _TALLY_BYTES_A_USAGE, _PACKED_TEXT = 160, 25, 0.4


@dataclass(frozen=True)
class Estimate:
    words: int
    sentences_to_encode: int
    seconds: float
    memory_bytes: int
    """Of the largest process."""
    work_bytes: int
    """Of `TALLY.partial`, at its largest."""
    tally_bytes: int
    workers: int


def estimate(corpus: Corpus, model: SenseModel, plan: Plan, workers: int) -> Estimate:
    if corpus.size is None:
        raise OptionError("--dry-run needs files, whose size is known, and not a stream.")
    chunks, groups = corpus.chunks(CHUNK_CHARACTERS), Groups()
    scanning, words, parts, texts = [], 0, [], list[str]()
    for chunk in islice(chunks, _CHUNKS):
        began = time.perf_counter()
        piece, sentences = scan_chunk(model, plan, chunk, not groups, groups.of(chunk), CutOffs())
        scanning.append((time.perf_counter() - began) / max(piece["sizes"][0], 1))
        words += piece["sizes"][0]
        piece["candidates"]["sentence"] += len(texts)
        parts.append(piece["candidates"])
        texts += [sentence.text for sentence in sentences]
    scale = corpus.size / max(corpus.position, 1) if next(chunks, None) else 1.0
    found = np.concatenate(parts)
    strata, places, counts = np.unique(strata_of(found), return_inverse=True, return_counts=True)
    lemmas = strata // MOST_GROUPS
    expected = counts + (counts - _RARE_WORD_DISCOUNT) * (scale - 1)
    limits = plan.candidate_limits(model.inventory)[lemmas]
    quotas = np.minimum(plan.needs(model.inventory, lemmas, expected, len(texts) * scale), limits)

    def sampled(most: Array) -> tuple[float, float, float]:
        """The candidates, sentences and characters that the whole corpus's sample will have."""
        chances = np.minimum(most / expected, 1)[places]
        by_sentence = np.zeros(len(texts))
        np.maximum.at(by_sentence, found["sentence"], chances)
        lengths = np.fromiter(map(len, texts), float)
        return (
            chances.sum() * scale,
            by_sentence.sum() * scale,
            float(by_sentence @ lengths) * scale,
        )

    usages, sentences_read, characters = sampled(quotas)
    candidates, _, characters_kept = sampled(limits)
    seconds = min(scanning) * words * scale
    seconds += _encoding_seconds(model, plan, texts, found, characters, lemmas)
    seconds += usages * plan.method.seconds_a_usage
    context = 1 + 2 * plan.method.neighbours
    # Early sentences enter the sample and are pushed out again; their share grows as a logarithm.
    spilled = characters_kept * (
        1 + math.log(max(sum(map(len, texts)) * scale / max(characters_kept, 1), 1))
    )
    tally = characters * context * _PACKED_TEXT + usages * _TALLY_BYTES_A_USAGE
    return Estimate(
        words=round(words * scale),
        sentences_to_encode=round(sentences_read),
        seconds=seconds / workers,
        memory_bytes=round(
            _PROCESS_BYTES.get(model.lang, _PROCESS_BYTES["other"])
            + candidates * _BYTES_A_CANDIDATE
        ),
        work_bytes=round(1.5 * spilled * context + candidates * _BYTES_A_CANDIDATE + 2 * tally),
        tally_bytes=round(tally),
        workers=workers,
    )


def _encoding_seconds(
    model: SenseModel, plan: Plan, texts: list[str], found: Array, characters: float, lemmas: Array
) -> float:
    if not texts:
        return 0.0
    trial = found[found["sentence"] < _SENTENCES]
    texts = texts[:_SENTENCES]
    check_batch(model, False, texts[:1], first := trial[trial["sentence"] == 0], first["sentence"])
    began = time.perf_counter()
    check_batch(model, False, texts, trial, trial["sentence"])
    seconds = (time.perf_counter() - began) * characters / sum(map(len, texts))
    seen = np.unique(lemmas).tolist()
    if plan.method.scores_each_usage and (unprepared := model.sense_vectors.unprepared(seen)):
        began, some = time.perf_counter(), unprepared[:: len(unprepared) // _LEMMAS + 1]
        model.sense_vectors.of(some)
        seconds += (time.perf_counter() - began) * len(unprepared) / len(some) / 2
    return seconds
