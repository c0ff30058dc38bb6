"""One pass over the corpus, which counts every lemma's candidates and keeps a sample."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sensetally.corpus.passage import Chunk
from sensetally.corpus.stream import Corpus
from sensetally.corpus.usage_table import lemma_numbers
from sensetally.errors import InputError
from sensetally.inventory.inventory import no_garbage_collection
from sensetally.language.identify import check_language
from sensetally.language.tokens import is_alphabetic
from sensetally.learning.journal import Journal
from sensetally.learning.plan import Plan
from sensetally.methods.protocol import Arrays, Job
from sensetally.plain_types import Array, Usage, fold
from sensetally.sense_model.model import SenseModel
from sensetally.usages.matcher import GIVEN
from sensetally.usages.sample import (
    CANDIDATE,
    MOST_GROUPS,
    CutOffs,
    RepeatCounter,
    Sample,
    priorities,
    strata_of,
)
from sensetally.usages.sentences import Sentence, split
from sensetally.usages.spans import check_usages

CHUNK_CHARACTERS = 1_000_000
_WORDS_OF_A_REPEAT = 6
_STAGE = "Reading the corpus"
# The thesis's stopwords include every word that is a thousandth of the corpus. In a small corpus
# that would be all of them.
_COMMON_SHARE, _COMMON_COUNT, _COMMON_IN_A_CHUNK = 0.001, 1000, 2000


@dataclass(frozen=True)
class Scan:
    candidates: Array
    """The sample, in order of priority."""
    strata: Array
    counts: Array
    """How many candidates each stratum has in the whole corpus."""
    groups: list[str | None]
    words: int
    sentences: int
    repeats: int = 0
    common_words: tuple[str, ...] = ()


class Groups(dict[str | None, int]):
    """Numbers them as they first appear. `News` and `news` are one, under the first spelling."""

    def __init__(self) -> None:
        self.names: list[str | None] = []
        self._folded: dict[str | None, int] = {}

    def __missing__(self, name: str | None) -> int:
        self[name] = number = self._folded.setdefault(name and fold(name), len(self.names))
        if number == MOST_GROUPS:
            raise InputError(f"There are over {MOST_GROUPS:,} groups. Group by a coarser field.")
        self.names += [name] * (number == len(self.names))
        return number

    def of(self, chunk: Chunk) -> dict[str | None, int]:
        return {name: self[name] for name in dict.fromkeys(one.group for *_, one in chunk)}


def scan_corpus(corpus: Corpus, plan: Plan, job: Job, journal: Journal) -> Scan:
    sample, groups = Sample(plan.candidate_limits(job.model.inventory)), Groups()
    sizes, words, repeats, progress = (
        np.zeros(3, np.int64),
        Counter[str](),
        RepeatCounter(),
        job.progress,
    )
    progress(_STAGE, 0, corpus.size)
    for piece in _pieces(corpus, plan, sample, groups, job, journal):
        sample.add(piece["candidates"], piece["counts"])
        sizes += piece["sizes"]
        repeats.add(piece["repeatable"])
        words.update(dict(zip(piece["words"].tolist(), piece["times"].tolist(), strict=True)))
        progress(_STAGE, corpus.position, corpus.size)
    progress(_STAGE, 1, 1)
    corpus.report_gaps(int(sizes[2]))
    least = max(_COMMON_SHARE * sizes[0], _COMMON_COUNT)
    common = sorted(word for word, times in words.items() if times > least)
    candidates, (strata, counts) = sample.finish()
    return Scan(
        candidates,
        strata,
        counts,
        groups.names,
        int(sizes[0]),
        int(sizes[1]),
        repeats.count(),
        tuple(common),
    )


def _pieces(
    corpus: Corpus,
    plan: Plan,
    sample: Sample,
    groups: Groups,
    job: Job,
    journal: Journal,
) -> Iterator[Arrays]:
    """Finished chunks are read again, but only to see that they have not changed."""
    chunks, changed = corpus.chunks(CHUNK_CHARACTERS), journal.refusal("the corpus has changed")
    for piece in journal.pieces("scan"):
        if not groups.of(next(chunks, [])) or corpus.fingerprint != piece["fingerprint"]:
            raise changed
        yield piece
    if any(journal.pieces("scanned")):
        if next(chunks, None):
            raise changed
        return
    fingerprints: deque[str] = deque()

    def tasks() -> Iterator[tuple[Any, ...]]:
        for chunk in chunks:
            fingerprints.append(corpus.fingerprint)
            yield job.model, plan, chunk, not groups, groups.of(chunk), sample.cut_offs

    for piece, sentences in job.workers.map(scan_chunk, tasks()):
        piece["candidates"]["sentence"] += journal.next_sentence
        journal.record(
            "scan", {**piece, "fingerprint": np.array(fingerprints.popleft())}, sentences
        )
        yield piece
    journal.record("scanned", {"done": np.array(True)})


def scan_usages(usages: Sequence[Usage], model: SenseModel, plan: Plan, journal: Journal) -> Scan:
    firsts: dict[tuple[str, str | None], int] = {}
    rows = np.array([firsts.setdefault((u.context, u.document), n) for n, u in enumerate(usages)])
    sentences = [
        Sentence(text, usages[row].source, usages[row].line, 0, document)
        for (text, document), row in firsts.items()
    ]
    if not any(journal.pieces("scanned")):
        journal.record("scanned", {"done": np.array(True)}, sentences)
    groups, found = Groups(), np.zeros(len(usages), CANDIDATE)
    found["lemma"] = lemma_numbers(usages, model.inventory)
    check_usages(usages, model.language)
    found["group"] = [groups[usage.group if plan.settings.group_by else None] for usage in usages]
    found["priority"] = priorities(
        plan.settings.seed, [u.context for u in usages], 1 + rows[:, None]
    )
    found["sentence"] = 1 + np.unique(rows, return_inverse=True)[1]
    found["start"], found["end"] = np.array([(u.start, u.end) for u in usages]).T
    found["trusted"], found["row"] = True, np.arange(len(usages))
    sample = Sample(quotas := plan.quotas(model.inventory))
    found = found[quotas[found["lemma"]] > 0]
    sample.add(found, np.stack(np.unique(strata_of(found), return_counts=True)))
    candidates, (strata, counts) = sample.finish()
    words = sum(map(model.language.count_words, (one.text for one in sentences)))
    return Scan(candidates, strata, counts, groups.names, words, len(sentences))


@no_garbage_collection()
def scan_chunk(
    model: SenseModel,
    plan: Plan,
    chunk: Chunk,
    is_first: bool,
    groups: Mapping[str | None, int],
    cut_offs: CutOffs,
) -> tuple[Arrays, list[Sentence]]:
    """The candidates that the sample may want, and their sentences."""
    text = split(chunk, model.language, plan.method.neighbours)
    if is_first:
        check_language(model.language, text.texts)
    matches = model.matcher.match(text.texts, text.analyses)
    readings, trusted = matches.readings, np.zeros(len(matches.readings), bool)
    if any(text.analyses):  # Its tags are believed, but expressions are for the model to judge.
        trusted = (readings["cost"] == GIVEN) & ~matches.in_expressions()
    if plan.lemmas is not None:
        chosen = np.isin(readings["lemma"], plan.lemmas)
        readings, trusted = readings[chosen], trusted[chosen]

    # A short sentence may well be said twice, so its place counts too.
    lengths = np.fromiter(map(model.language.count_words, text.texts), np.int64)
    counts_once = (lengths >= _WORDS_OF_A_REPEAT) & (not plan.settings.keep_repeats)
    places = (1 + np.array(text.positions, np.int64).reshape(-1, 3)) * ~counts_once[:, None]
    order = priorities(plan.settings.seed, text.texts, places)
    found = np.zeros(len(readings), CANDIDATE)
    rows, found["start"], found["end"] = matches.spans(readings)
    found["lemma"], found["priority"], found["trusted"] = readings["lemma"], order[rows], trusted
    found["group"] = np.array([groups[name] for name in text.groups], np.int16)[rows]
    counts = np.stack(np.unique(strata_of(found), return_counts=True))
    admitted = cut_offs.admit(found)
    found = found.compress(admitted)
    used, found["sentence"] = np.unique(rows[admitted], return_inverse=True)

    whole = " ".join(text.texts)
    forms = model.language.tokens(whole.lower()).forms if not plan.method.scores_each_usage else []
    common = dict(Counter(filter(is_alphabetic, forms)).most_common(_COMMON_IN_A_CHUNK))
    piece = {
        "candidates": found,
        "counts": counts,
        "sizes": np.array([model.language.count_words(whole), len(text.sentences), text.gaps]),
        "repeatable": order[counts_once],
        "words": np.array(list(common), str),
        "times": np.array(list(common.values()), np.int64),
    }
    return piece, [text.sentences[row] for row in used.tolist()]
