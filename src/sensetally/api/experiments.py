"""`convergence`, `pooling` and `survey`: the thesis's analyses, for any tally."""

from typing import Literal, Unpack

from sensetally.api.arguments import Paths, as_tables, as_tally, dictionary_of
from sensetally.api.learn import learn_from
from sensetally.api.models import model_of
from sensetally.api.options import LearnOptions, check_keywords, workers_of
from sensetally.api.outputs import outputs_for
from sensetally.errors import OptionError, check_at_least, check_choice
from sensetally.evaluation import experiments
from sensetally.evaluation import survey as surveys
from sensetally.evaluation.gold import Gold, read_gold
from sensetally.exports import charts
from sensetally.plain_types import Frame, PathLike, Table, no_progress
from sensetally.stats.results import Results
from sensetally.tally.pairing import check_dictionary
from sensetally.tally.tally import Tally
from sensetally.workers import Workers


def experiment(
    gold: Paths | Frame,
    kind: Literal["usages", "sweeps", "pooling"],
    *,
    tally: Tally | PathLike | None = None,
    trials: int = 50,
    plot: PathLike | None = None,
    **options: Unpack[LearnOptions],
) -> Results:
    """Runs one of the thesis's experiments, by using a tally's method again on its usages.

    With no tally, it first learns one from the gold's own sentences.

    Args:
        gold: As for `evaluate`.
        kind: `usages` or `sweeps` gives the error against that number. `pooling` gives the gain
            from one topic model for several lemmas.
        tally: A tally.
        trials: Runs for each lemma, or for pooling, clusters of lemmas.
        plot: Also save a chart to this `.svg` or `.png` file.
        **options: See `LearnOptions`.

    Returns:
        The tables `convergence` and `by_lemma`, or for pooling, `gains` and `clusters`.

    Raises:
        InputError: The gold is malformed, or the tally has none of its lemmas.
        OptionError: The experiment is on topic models, and the tally has none.

    Examples:
        >>> tally = sensetally.learn_text("The bank raised its rates.")
        >>> gold = pl.DataFrame(
        ...     {"lemma": "bank", "pos": "n", "sense": "bank%1:14:00::", "share": 1}
        ... )
        >>> list(sensetally.experiment(gold, "usages", tally=tally, trials=1))
        ['convergence', 'by_lemma']
    """
    check_keywords("experiment", options, LearnOptions)
    inventory, force, progress = (
        options.get("inventory"),
        options.get("force", False),
        options.get("progress", no_progress),
    )
    check_choice("--convergence", kind, ("usages", "sweeps", "pooling"))
    check_at_least("--trials", trials, 1)
    learned, tables = None if tally is None else as_tally(tally), as_tables(gold)
    outputs = outputs_for(learned, tables, inventory, force=force)
    charts.check_plot(plot, outputs)
    opened = dictionary_of(inventory, learned, options.get("lang"))
    truth = read_gold(tables, opened)
    if learned is None:
        if not truth.usages:
            raise OptionError("This gold has distributions but no usages, so it needs --tally.")
        learned = learn_from(truth.usages, options)
    check_dictionary(learned, opened, in_order=True)
    model = model_of(learned, inventory)
    with Workers(workers_of(options)) as pool:
        if kind == "pooling":
            results = experiments.pooling(learned, truth, model, trials, pool, progress)
        else:
            results = experiments.convergence(learned, truth, model, kind, trials, pool, progress)
    if plot:
        draw = charts.pooling if kind == "pooling" else charts.convergence
        charts.save(draw(results), plot, outputs)
    return results


def survey(
    tally: Tally | PathLike,
    *,
    against: Tally | PathLike | None = None,
    gold: Paths | Frame | None = None,
    inventory: Table | None = None,
    plot: PathLike | None = None,
    force: bool = False,
) -> Results:
    """Describes a whole tally: its coverage, its error and the shape of its shares.

    Args:
        tally: A tally.
        against: Another tally, to give the divergence from.
        gold: Gold data to take the error against, in place of the dictionary's counts.
        inventory: The tally's dictionary, if it has moved.
        plot: Also save a chart to this `.svg` or `.png` file.
        force: Replace a chart that sensetally did not write, or that has changed since.

    Returns:
        The tables `lemmas`, `coverage` and `multiword`; `semcor` if the dictionary has counts; and
        `divergence` if there is another tally.

    Raises:
        InputError: The gold is malformed, or the tallies have no lemma with the same senses.
        OptionError: The dictionary has other senses than the tally, or no counts to plot.

    Examples:
        >>> tally = sensetally.learn_text("The bank raised its rates.")
        >>> sensetally.survey(tally)["coverage"]["kind"].to_list()
        ['simple', 'multiword']
    """
    tally, other = as_tally(tally), None if against is None else as_tally(against)
    tables = [] if gold is None else as_tables(gold)
    outputs = outputs_for(tally, other, tables, inventory, force=force)
    charts.check_plot(plot, outputs)
    opened = dictionary_of(inventory, tally)
    truth: Gold | None = read_gold(tables, opened) if tables else None
    results = surveys.survey(tally, opened, truth, other)
    if plot:
        if "semcor" not in results:
            raise OptionError(
                f"The plot needs the dictionary's counts, and {opened.label} has none."
            )
        charts.save(charts.against_semcor(results), plot, outputs)
    return results
