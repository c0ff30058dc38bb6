"""The command that checks against gold data."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import sensetally
from sensetally.cli import options as shared
from sensetally.cli import terminal
from sensetally.errors import OptionError

_GRADED, _EXPERIMENTS = "Ratings", "Experiments"


def evaluate(
    gold: Annotated[
        list[Path], Argument(help="Gold usages, distributions or ratings: files or folders.")
    ],
    tally: Annotated[Path | None, Option(help="Score this tally's shares.")] = None,
    tags: Annotated[
        Path | None, Option(help="Score this output of tag --usages, or of similar.")
    ] = None,
    format: shared.Format = "text",
    table: shared.Table = None,
    by_lemma: Annotated[bool, Option("--by-lemma", help="Print each lemma's scores too.")] = False,
    graded: Annotated[
        bool, Option("--graded", help="The gold is a table of ratings.", rich_help_panel=_GRADED)
    ] = False,
    models: Annotated[
        str | None, Option(help="all, or some of McCarthy's beside ours.", rich_help_panel=_GRADED)
    ] = None,
    train: shared.Train = None,
    scale: shared.Scale = None,
    convergence: Annotated[
        Literal["usages", "sweeps"] | None,
        Option(help="Error against this number.", rich_help_panel=_EXPERIMENTS),
    ] = None,
    pooling: Annotated[
        bool,
        Option(
            "--pooling",
            help="The gain from one model for several lemmas.",
            rich_help_panel=_EXPERIMENTS,
        ),
    ] = False,
    trials: Annotated[
        int | None,
        Option(help="Runs for each lemma, or clusters: 50.", rich_help_panel=_EXPERIMENTS),
    ] = None,
    plot: shared.Plot = None,
    force: shared.Force = False,
    method: shared.Method = None,
    lang: shared.Lang = None,
    inventory: shared.Inventory = None,
    size: shared.Size = None,
    unsupervised: shared.Unsupervised = False,
    encoder: shared.Encoder = None,
    device: shared.Device = None,
    workers: shared.Workers = None,
) -> None:
    """Score shares (JSD, ERR), tags (F1) or ratings (Spearman) against gold data.

    With neither --tally nor --tags, it works on the gold's own sentences, without their labels.

    Example: sensetally evaluate gold.jsonl --tally news
    """
    options = shared.passed(
        locals(), "format", "table", "by_lemma", "graded", "convergence", "pooling", "force"
    )
    from sensetally.cli.print_evaluation import print_evaluation
    from sensetally.cli.print_results import print_results
    from sensetally.judgments.read import release_reader

    def without(*names: str) -> dict[str, Any]:
        if misplaced := [name for name in names if name in options]:
            raise OptionError(f"--{misplaced[0]} does not apply to this kind of evaluation.")
        return options

    with terminal.progress_bars() as progress:
        options["progress"] = progress
        if convergence or pooling:
            kind = convergence or "pooling"
            results = sensetally.experiment(
                kind=kind, force=force, **without("tags", "models", "train", "scale")
            )
        elif graded or models or (len(gold) == 1 and release_reader(gold[0])):
            results = sensetally.evaluate_graded(**without("tally", "trials", "plot", "method"))
        else:
            evaluation = sensetally.evaluate(**without("train", "scale", "trials", "plot"))
            results = evaluation.results()
            if format != "tsv" and not table:
                results = None
    if results is not None:
        shown = table or (None if by_lemma or format == "json" else next(iter(results)))
        print_results(results, format, shown)
    elif format == "json":
        terminal.write_json(evaluation)
    else:
        print_evaluation(evaluation, by_lemma=by_lemma)
