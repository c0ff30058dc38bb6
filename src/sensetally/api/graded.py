"""`similar` and `evaluate_graded`: usage similarity, and scores for graded output."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

import numpy as np
import polars as pl

from sensetally.analysis.usage_graph import UsageGraphs
from sensetally.api.arguments import as_tables
from sensetally.api.judgments import read_judgments
from sensetally.api.models import open_model
from sensetally.api.options import ModelOptions, check_keywords, workers_of
from sensetally.api.outputs import outputs_for
from sensetally.baselines.mccarthy import check_installed, rater, tag_with, trained
from sensetally.corpus.usage_table import UsageTable, read_usages, read_weights
from sensetally.errors import OptionError
from sensetally.evaluation.graded import score_graded
from sensetally.evaluation.scores import OURS
from sensetally.files.frames import table_source
from sensetally.files.table_reader import Columns, read_table
from sensetally.judgments.judgments import ITEM, RATED, WSSIM, Judgments
from sensetally.judgments.write import check_no_others
from sensetally.plain_types import Array, Frame, PathLike, Table, no_progress
from sensetally.sense_model.pairs import PAIR, NamedPairs, check_distinct_ids, chosen_pairs
from sensetally.sense_model.similarity import similarities, similarity_table
from sensetally.sense_model.tagging import TaggedUsage, Tagger
from sensetally.stats.results import Results


def similar(
    usages: UsageTable,
    *,
    pairs: NamedPairs | None = None,
    clusters: bool = False,
    graph: PathLike | None = None,
    force: bool = False,
    train: UsageTable | None = None,
    **options: Unpack[ModelOptions],
) -> pl.DataFrame:
    """Rates how alike two usages of a word are.

    It uses the dictionary's senses where it has the lemma, and works without them too.

    Args:
        usages: A usage table, or a mapping for each of its rows.
        pairs: Pairs of its ids, or a table with `id1` and `id2`. By default, all pairs of each
            lemma.
        clusters: Give each usage's `cluster`, in place of the pairs.
        graph: A folder to write each lemma's usage graph to, in WUG's layout.
        force: Replace files there that sensetally did not write, or that have changed since.
        train: What one of McCarthy's models learns from: `semcor`, or a table of tagged usages.
        **options: See `ModelOptions`.

    Returns:
        The columns `id1`, `id2` and `similarity`, which runs from 1 to 5.

    Raises:
        InputError: The table is malformed, a pair names no usage, or there are too many pairs.
        OptionError: An option's value cannot be used.

    Examples:
        >>> rows = [
        ...     {"lemma": "bank", "pos": "n", "context": text, "start": 4, "end": 8}
        ...     for text in ("The bank lent it.", "The bank was muddy.")
        ... ]
        >>> sensetally.similar(rows)["id1", "id2"].rows()
        [('1', '2')]
    """
    check_keywords("similar", options, ModelOptions)
    name = baseline if isinstance(baseline := options.get("model"), str) else None
    if train is not None and not name:
        raise OptionError("--train is for one of McCarthy's models. Name it with --model.")
    given, outputs = read_usages(usages), outputs_for(usages, train, force=force)
    if is_clustered := clusters or graph:
        if pairs is not None:
            raise OptionError("A usage graph needs all the pairs of a lemma. Leave out --pairs.")
        check_distinct_ids(given)
    model, progress = (
        open_model(options, lemmas=None if name else 0),
        options.get("progress", no_progress),
    )
    other = rater(name, trained(train, model, given), model) if name else None
    table = similarity_table(model, given, pairs, workers_of(options), progress, other)
    if not is_clustered:
        return table
    graphs = UsageGraphs(given, chosen_pairs(given, None), table["similarity"].to_numpy())
    if graph:
        check_no_others(Path(graph), files := graphs.wug_files())
        outputs.write_folder(graph, files)
    return graphs.table() if clusters else table


def evaluate_graded(
    gold: Judgments | Table | Sequence[PathLike],
    *,
    tags: Table | Iterable[TaggedUsage] | None = None,
    models: Sequence[str] = (),
    train: UsageTable | None = None,
    scale: str | None = None,
    **options: Unpack[ModelOptions],
) -> Results:
    """Scores the output of `tag` or `similar` against people's ratings.

    Without `tags`, it rates the gold's own usages.

    Args:
        gold: Ratings of senses (wssim) or of pairs of usages (usim).
        tags: What `tag` or `similar` gave, as it is or as a file.
        models: Names of McCarthy's models to score beside ours, or `["all"]`.
        train: What one of McCarthy's models learns from: `semcor`, or a table of tagged usages.
        scale: Of ratings, as in `1-4`, where the source does not tell. By default it is `1-5`.
        **options: See `ModelOptions`.

    Returns:
        The table `scores`, with each system beside the annotators, and the table `lemmas`.

    Raises:
        InputError: The gold or the tags are malformed, or have no item in common.
        OptionError: The gold has no ratings, or lacks the text that it would take to rate it.

    Examples:
        >>> pairs = pl.DataFrame({"id1": [1, 1, 2], "id2": [2, 3, 3]})
        >>> gold = pairs.with_columns(annotator=pl.lit("ann"), rating=pl.Series([5, 1, 2]))
        >>> tags = pairs.with_columns(similarity=pl.Series([4.5, 1.5, 2.5]))
        >>> round(sensetally.evaluate_graded(gold, tags=tags)["scores"]["pooled"].item(), 3)
        1.0
    """
    check_keywords("evaluate_graded", options, ModelOptions)
    sources = [gold] if isinstance(gold, Judgments) else as_tables(gold)
    if len(sources) != 1 or (truth := read_judgments(sources[0], scale=scale)).task not in RATED:
        raise OptionError("Graded output is scored against one set of wssim or usim ratings.")
    if tags is not None:
        system = Path(tags).name if isinstance(tags, str | os.PathLike) else OURS
        return score_graded(truth, {system: _read_output(tags, truth)})
    if not (truth := truth.with_targets()).usages:
        raise OptionError("The gold has no text of its usages, so it needs --tags.")
    if list(models) == ["all"]:
        check_installed()
        from sensetally.baselines import mccarthy_ratings, mccarthy_similarity

        models = (mccarthy_ratings if truth.task == WSSIM else mccarthy_similarity).MODELS
    usages, model = list(truth.usages.values()), open_model(options, lemmas=0)
    workers, progress = workers_of(options), options.get("progress", no_progress)
    baselines, systems = trained(train, model, usages) if models else None, {}
    for name in (None, *models):
        if truth.task == WSSIM:
            ours = Tagger(model, workers=workers, progress=progress).usages(usages)
            tagged = zip(
                truth.usages,
                tag_with(name, baselines, model, usages) if name and baselines else ours,
                strict=True,
            )
            rows = [(*key, *cell) for key, one in tagged for cell in one.ratings.items()]
            systems[name or OURS] = pl.DataFrame(rows, [*ITEM, "a"], orient="row")
        else:
            other = rater(name, baselines, model) if name and baselines else None
            scores = similarities(model, usages, _rated_pairs(truth), workers, progress, other)
            systems[name or OURS] = truth.means.select(ITEM).with_columns(a=scores)
    return score_graded(truth, systems)


def _rated_pairs(gold: Judgments) -> Array:
    places = {key: row for row, key in enumerate(gold.usages)}
    keys = [(lemma, name) for lemma, *pair in gold.means.select(ITEM).rows() for name in pair]
    if lacking := [name for lemma, name in keys if (lemma, name) not in places]:
        raise OptionError(f"The gold has no text of usage {lacking[0]}, so it needs --tags.")
    return np.array([places[key] for key in keys]).reshape(-1, 2).T


def _read_output(tags: Table | Iterable[TaggedUsage], gold: Judgments) -> pl.DataFrame:
    rows: list[tuple[str, str, float]] = []
    if not isinstance(tags, str | os.PathLike | Frame):
        rows += ((one.id, *cell) for one in tags for cell in one.ratings.items())
    elif gold.task == WSSIM:
        for row in read_table(table_source(tags, "tags"), Columns({"id": [], "ratings": []})):
            rows += [
                (row.text("id"), *cell) for cell in (read_weights(row, "ratings") or {}).items()
            ]
    else:
        columns = Columns({**PAIR.required, "similarity": []})
        for row in read_table(table_source(tags, "similarities"), columns):
            first, second = sorted((row.text("id1"), row.text("id2")))
            rows.append((first, second, row.amount("similarity")))
    rated = pl.DataFrame(
        rows, {"usage": pl.String, "other": pl.String, "a": pl.Float64}, orient="row"
    )
    return gold.means.select(ITEM).join(rated.unique(["usage", "other"]), on=["usage", "other"])
