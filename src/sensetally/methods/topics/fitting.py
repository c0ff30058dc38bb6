"""Fits a topic model to each lemma's usages."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import polars as pl

from sensetally.errors import check_extra
from sensetally.methods.protocol import Arrays, Checkpoints, Job
from sensetally.methods.topics.bags import Bags, Topics
from sensetally.methods.topics.context_words import Documents, Passage
from sensetally.plain_types import Array, Lemma
from sensetally.sense_model.model import SenseModel
from sensetally.tally.findings import Findings
from sensetally.tally.manifest import TopicSettings
from sensetally.tally.tables import KEY, SCHEMAS, conform, matrix, with_sentences

_USAGES_AT_ONCE = 200_000


def check_sampler(name: str) -> None:
    check_extra("papers", f"The {name} method", ("numba", "scipy"))


def fit_topics(
    findings: Findings, options: TopicSettings, job: Job, checkpoints: Checkpoints
) -> Findings:
    """Gives each usage its `topic_counts`; a lemma with too few usages keeps none."""
    usages = findings.usages.filter(pl.len().over(KEY) >= options.min_usages)
    by_lemma = usages.partition_by(KEY, maintain_order=True)
    pools = [usages] if options.one_model and by_lemma else by_lemma
    done = list(checkpoints.pieces("topics"))
    waiting = _with_text(pools[len(done) :], findings.sentences)
    given = job.model, options, job.manifest.corpus.common_words, job.manifest.settings.seed
    tasks = ((*given, *passages_of(pool)) for pool in waiting)

    def fresh() -> Iterator[Arrays]:
        for piece in job.workers.map(fit_pool, tasks, small=len(pools) < 2):
            checkpoints.record("topics", piece)
            yield piece

    counted, topics, traces = [usages.head(0)], [], []
    for pool, piece in zip(pools, chain(done, fresh()), strict=True):
        by_topic = pl.Series(piece["documents"]).arr.to_list()
        counted.append(pool.with_columns(topic_counts=by_topic))
        for (word, pos), own in counted[-1].group_by(KEY, maintain_order=True):
            topics.append(
                topic_table(Lemma(word, pos), matrix(own["topic_counts"]), words_of(piece))
            )
            traces += [(word, pos, int(n), fit, int(k)) for n, fit, k in piece["trace"].tolist()]
        job.progress("Fitting topic models", len(counted) - 1, len(pools))
    tables = {
        "topics": pl.concat([pl.LazyFrame(schema=SCHEMAS["topics"]), *topics]),
        "traces": pl.LazyFrame(traces, schema=SCHEMAS["traces"], orient="row"),
    }
    too_few = pl.col("size") < options.min_usages
    problem = pl.when(too_few).then(pl.lit(f"it has fewer than {options.min_usages} usages"))
    counts = findings.counts.join(
        findings.usages.group_by(KEY).len("size"), on=KEY, how="left", maintain_order="left"
    )
    counts = counts.with_columns(problem=problem).drop("size")
    return replace(findings, counts=counts, more={**findings.more, **tables}).with_usages(
        pl.concat(counted)
    )


def passages_of(usages: pl.DataFrame) -> tuple[list[str], list[Passage]]:
    return usages["lemma"].to_list(), [Passage(*r) for r in usages[list(Passage._fields)].rows()]


def fit_pool(
    model: SenseModel,
    options: TopicSettings,
    common_words: Sequence[str],
    seed: int,
    words: list[str],
    passages: list[Passage],
) -> Arrays:
    reader = Documents(model.language, common_words)
    bags = Bags.of(list(map(reader.of_usage, words, passages, strict=False)))
    rng = np.random.default_rng([seed % 2**64, zlib.crc32(words[0].encode())])
    topics = induce(bags, options, rng)
    return {
        "documents": topics.documents,
        "words": topics.words,
        "vocabulary": np.array(bags.vocabulary),
        "trace": np.array(topics.trace),
    }


def words_of(piece: Arrays) -> list[dict[str, int]]:
    vocabulary = piece["vocabulary"]
    return [
        dict(zip(vocabulary[row > 0].tolist(), row[row > 0].tolist(), strict=True))
        for row in piece["words"]
    ]


def topic_table(
    lemma: Lemma, documents: Array, topics: Sequence[Mapping[str, int]]
) -> pl.LazyFrame:
    """A usage counts towards its commonest topic; a tie goes to the lowest."""
    table = {
        "topic": range(len(topics)),
        "share": np.bincount(documents.argmax(axis=1), minlength=len(topics)) / len(documents),
        "words": [list(topic) for topic in topics],
        "counts": [list(topic.values()) for topic in topics],
    }
    named = pl.DataFrame(table).with_columns(lemma=pl.lit(lemma.word), pos=pl.lit(lemma.pos))
    return conform("topics", named).collect().lazy()


def induce(bags: Bags, options: TopicSettings, rng: np.random.Generator) -> Topics:
    check_sampler(options.model)
    from sensetally.methods.topics.hca import Hca
    from sensetally.methods.topics.hdp import Hdp

    if options.model == "hdp":
        return Hdp(bags, rng).run(options.sweeps)
    switches = {
        "burstiness": options.burstiness,
        "pitman_yor_documents": options.pitman_yor_documents,
    }
    return Hca(bags, rng, topics=options.topics, **switches).run(options.sweeps)


def _with_text(pools: list[pl.DataFrame], sentences: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    """Several pools share each pass over the sentences."""
    sizes = np.array(list(map(len, pools)), np.int64)
    turns = (np.cumsum(sizes) - sizes) // _USAGES_AT_ONCE
    for turn in np.unique(turns):
        members = np.flatnonzero(turns == turn)
        joined = with_sentences(pl.concat([pools[n] for n in members]), sentences)
        starts = np.cumsum(sizes[members]) - sizes[members]
        yield from map(joined.slice, starts.tolist(), sizes[members].tolist(), strict=False)
