"""Aligns each lemma's topics with the dictionary."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import batched
from typing import Any

import numpy as np
import polars as pl

from sensetally.methods.protocol import Job
from sensetally.methods.topics.context_words import POSITION_MARK, Documents
from sensetally.plain_types import Array, Lemma
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.vectors import usage_vectors
from sensetally.stats.vectors import dot_rows, softmax
from sensetally.tally.findings import Findings
from sensetally.tally.tables import KEY

_WORDS_OF_A_TOPIC = 20
_LEMMAS_A_TASK = 200


def align_topics(findings: Findings, align: str, job: Job) -> Findings:
    """Gives each usage its topic's similarities to the senses, as probabilities and a weight."""
    table, common_words = findings.more["topics"].collect(), job.manifest.corpus.common_words
    lemmas = (
        (Lemma(word, pos), [dict(zip(*row, strict=True)) for row in own["words", "counts"].rows()])
        for (word, pos), own in table.group_by(KEY, maintain_order=True)
    )
    parts = batched(lemmas, _LEMMAS_A_TASK)
    results = job.workers.map(_align, ((job.model, align, common_words, part) for part in parts))
    rows = [row or None for result in results for own in result for row in own.tolist()]
    table = table.with_columns(similarities=pl.Series(rows, dtype=pl.List(pl.Float64)))

    senses, weight = pl.col("similarities").list.len(), pl.col("similarities").list.sum()
    weight = pl.when(senses == 1).then(1.0).otherwise(weight)
    even = pl.col("similarities") + 1e-12  # For a topic that matches no gloss, and has no weight.
    scores = table.select(
        *KEY, "topic", "share", probabilities=even / even.list.sum(), weight=weight
    )
    usages = (
        findings.usages.drop("probabilities", "weight")
        .with_columns(topic=pl.col("topic_counts").list.arg_max().cast(pl.Int32))
        .join(scores, on=[*KEY, "topic"], how="left", maintain_order="left")
    )
    unmatched = (pl.col("weight") * pl.col("share")).sum() == 0
    problem = (
        pl.when(pl.col("probabilities").is_null().all())
        .then(pl.lit("the dictionary has no senses for it"))
        .when(unmatched)
        .then(pl.lit("none of its glosses shares a word with a topic"))
    )
    problems = scores.group_by(KEY).agg(found=problem, has_topics=True)
    counts = findings.counts.join(problems, on=KEY, how="left", maintain_order="left").with_columns(
        problem=pl.when("has_topics").then("found").otherwise("problem")
    )
    more = {**findings.more, "topics": table.lazy()}
    return replace(findings, counts=counts.drop("found", "has_topics"), more=more).with_usages(
        usages
    )


def similarities(
    model: SenseModel,
    align: str,
    reader: Documents,
    lemma: Lemma,
    topics: Sequence[Mapping[str, int]],
) -> Array:
    """(topics, senses)."""
    inventory, language = model.inventory, model.language
    senses = inventory.senses(inventory.numbers[lemma]) if lemma in inventory.numbers else []
    concepts = [inventory.concept(sense.concept) for sense in senses]
    if align == "words" or not senses:
        own = [c.english is None or inventory.concept(c.english).gloss != c.gloss for c in concepts]
        glosses = [
            reader.of_gloss(lemma.word, concept, has_own_gloss=has_own)
            for concept, has_own in zip(concepts, own, strict=True)
        ]
        return word_similarities(topics, glosses)
    [table] = model.sense_vectors.of([inventory.numbers[lemma]])
    texts = [" ".join([lemma.word, *top_words(topic, lemma.word)]) for topic in topics]
    vectors = usage_vectors(model.encoder, language, [(text, 0, len(lemma.word)) for text in texts])
    return softmax(model.calibration.scale * dot_rows(vectors[:, :-1], table[:, :-1]))


def _align(
    model: SenseModel, align: str, common_words: Sequence[str], lemmas: list[tuple[Lemma, Any]]
) -> list[Array]:
    reader = Documents(model.language, common_words)
    return [similarities(model, align, reader, lemma, topics) for lemma, topics in lemmas]


def word_similarities(
    topics: Sequence[Mapping[str, int]], glosses: Sequence[Sequence[str]]
) -> Array:
    """(topics, senses): one less the Jensen-Shannon divergence, as in the thesis's equation 3.2.
    Only the words that a topic and a gloss share add to it."""
    similarities = np.zeros((len(topics), len(glosses)))
    bags = [Counter(gloss) for gloss in glosses]
    for row, topic in zip(similarities, topics, strict=True):
        size = sum(topic.values())
        for place, bag in enumerate(bags):
            if shared := [(topic[w] / size, n / bag.total()) for w, n in bag.items() if w in topic]:
                pairs = np.array(shared)
                row[place] = (pairs * np.log2(pairs.sum(axis=1, keepdims=True) / pairs)).sum() / 2
    return similarities


def top_words(topic: Mapping[str, int], word: str, count: int = _WORDS_OF_A_TOPIC) -> list[str]:
    """The commonest, less the lemma's own word and the position tokens."""
    plain = (one for one in topic if one != word and POSITION_MARK not in one)
    return sorted(plain, key=lambda one: (-topic[one], one))[:count]
