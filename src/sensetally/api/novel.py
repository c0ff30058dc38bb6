"""`novel`: senses that the dictionary may lack."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from sensetally.analysis import novel as analysis
from sensetally.analysis.missing_senses import FEWEST_IN_A_GROUP
from sensetally.api.arguments import (
    Lemmas,
    Paths,
    as_tally,
    dictionary_of,
    lemma_names,
    lemmas_in,
)
from sensetally.api.learn import learn_from
from sensetally.api.models import model_of
from sensetally.api.options import LearnOptions
from sensetally.api.outputs import outputs_for
from sensetally.corpus.options import CorpusOptions
from sensetally.corpus.stream import FileCorpus
from sensetally.errors import OptionError
from sensetally.exports.drafts import with_drafts
from sensetally.files.streams import kind_of
from sensetally.methods.protocol import Job
from sensetally.plain_types import Lemma, PathLike, Progress, no_progress
from sensetally.stats.results import Results
from sensetally.tally.edits import edits_of, with_edits
from sensetally.tally.pairing import check_dictionary
from sensetally.tally.tables import KEY, lemmas_of
from sensetally.tally.tally import Tally
from sensetally.workers import Workers

_DEEPER_SAMPLE, _WORTH_A_DRAFT = 500, 0.4


def novel(
    tally: Tally | PathLike,
    *,
    lemmas: Lemmas | None = None,
    all_lemmas: bool = False,
    corpus: Paths | None = None,
    corpus_format: str | None = None,
    text_column: str | None = None,
    columns: str | Sequence[str] | None = None,
    max_usages: int | None = None,
    reference: Tally | PathLike | None = None,
    draft: PathLike | None = None,
    force: bool = False,
    inventory: PathLike | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Results:
    """Looks for senses that the dictionary lacks, and for listed senses that are never used.

    Args:
        tally: A tally.
        lemmas: Only these, as in `bank.n,run`, or a list, or the `Path` of a list.
        all_lemmas: Cover lemmas with one sense or none too.
        corpus: Files to draw a deeper sample of `lemmas` from. They are read as the tally's own
            were.
        corpus_format: For `corpus`; see `ReadingOptions`.
        text_column: Likewise.
        columns: Likewise.
        max_usages: The size of that sample; 500 by default.
        reference: Another tally. What its corpus lacks is favoured.
        draft: A file to write the dictionary to, with the candidates as new senses.
        force: Replace a file that sensetally did not write, or that has changed since.
        inventory: The tally's dictionary, if it has moved.
        workers: How many processes to use; by default, one for each core.
        progress: Called with a stage's name, the work done, and the total if it is known.

    Returns:
        The table `candidates`, with the likeliest missing senses first, which is a list to review
        and not a finding; and the table `unseen`.

    Raises:
        OptionError: The options do not go together, or the dictionary has other senses now.
        NoEvidenceError: The tally lacks one of `lemmas`.
        OverwriteError: `draft` is a file that must be kept.

    Examples:
        >>> tally = sensetally.learn_text("The bank raised its rates.")
        >>> list(sensetally.novel(tally))
        ['candidates', 'unseen']
    """
    tally = as_tally(tally)
    given = {"format": corpus_format, "text_column": text_column, "columns": columns}
    if (corpus and lemmas is None) or ((max_usages or any(given.values())) and not corpus):
        raise OptionError("A deeper sample needs both --corpus and --lemmas.")
    other = None if reference is None else as_tally(reference)
    corpus = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus or ())
    outputs = outputs_for(tally, other, corpus, lemmas, inventory, force=force)
    outputs.check(draft)
    if corpus and lemmas is not None:
        reading: dict[str, Any] = tally.manifest.corpus.reading | {
            name: value for name, value in given.items() if value
        }
        files = FileCorpus(corpus, CorpusOptions(**reading))
        tally = _deeper(tally, files, lemma_names(lemmas), max_usages, inventory, workers, progress)
    named = lemmas_in(tally, lemmas)
    wanted = named or searchable(tally, all_lemmas=all_lemmas)
    if "topics" in tally.table_names:
        if reference:
            raise OptionError("--reference is for tallies of --method context.")
        found = analysis.topic_candidates(tally, wanted)
    else:
        model = model_of(tally, inventory)
        check_dictionary(tally, model.inventory)
        with Workers(workers) as pool:
            found = analysis.candidates(
                tally, wanted, other, Job(model, tally.manifest, pool, progress)
            )
    results = Results()
    results.add("candidates", "Usages that no listed sense may fit, likeliest first", found)
    results.add(
        "unseen",
        "Listed senses that the corpus does not seem to use",
        analysis.unseen(tally, named),
    )
    if draft:
        is_named_best = pl.struct(KEY).is_first_distinct() & bool(named)
        chosen = found.filter((pl.col("score") >= _WORTH_A_DRAFT) | is_named_best)
        opened, kind = dictionary_of(inventory, tally), kind_of(Path(draft))
        outputs.write(draft, with_drafts(opened, lemmas_of(tally.table("lemmas")), chosen, kind))
    return results


def searchable(tally: Tally, *, all_lemmas: bool = False) -> list[Lemma]:
    """Commonest first."""
    lemmas = tally.table("lemmas").filter(pl.col("usages") >= FEWEST_IN_A_GROUP)
    if not all_lemmas:
        lemmas = lemmas.join(tally.table("senses").filter(number=2), on=KEY, how="semi")
    return [Lemma(*row) for row in lemmas.sort(-pl.col("count"), *KEY).select(KEY).collect().rows()]


def _deeper(
    tally: Tally,
    corpus: FileCorpus,
    names: list[str],
    size: int | None,
    inventory: PathLike | None,
    workers: int | None,
    progress: Progress,
) -> Tally:
    settings = tally.manifest.settings
    options = LearnOptions(
        model=model_of(tally, inventory),
        method=settings.method,
        seed=settings.seed,
        keep_repeats=settings.keep_repeats,
        lemmas=names,
        max_usages=size or _DEEPER_SAMPLE,
        unlisted=True,
        workers=workers,
        progress=progress,
    )
    return with_edits(learn_from(corpus, options), edits_of(tally).values())
