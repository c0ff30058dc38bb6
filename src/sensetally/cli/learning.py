"""The commands that make a tally."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import sensetally
from sensetally.cli import options as shared
from sensetally.cli import terminal
from sensetally.cli.main import Stopped
from sensetally.errors import OptionError

_TOPICS = "Topic models"


def _topic_option(help: str, *names: str) -> Any:
    return Option(*names, help=help, rich_help_panel=_TOPICS, show_default=False)


def learn(
    corpus: shared.Corpus = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The tally to write.", metavar="TALLY")
    ] = None,
    force: shared.ForceTally = False,
    usages: shared.Usages = None,
    corpus_format: shared.CorpusFormat = None,
    text_column: shared.TextColumn = None,
    columns: shared.Columns = None,
    lang: shared.Lang = None,
    group_by: Annotated[
        str | None,
        Option(
            help="Also tally each group: a column, a <doc> attribute, file or folder.",
            rich_help_panel="Input",
        ),
    ] = None,
    keep_repeats: Annotated[
        bool,
        Option(
            "--keep-repeats",
            help="Count a sentence of six words or more each time that it is repeated.",
            rich_help_panel="Input",
        ),
    ] = False,
    use_order: Annotated[
        bool,
        Option(
            "--order/--no-order",
            help="Let the dictionary's order of senses count, as far as the corpus bears it out.",
            rich_help_panel="Model",
        ),
    ] = True,
    lemmas: shared.Lemmas = None,
    unlisted: Annotated[
        bool,
        Option(
            "--unlisted",
            help="Allow lemmas that the dictionary lacks.",
            rich_help_panel="Dictionary",
        ),
    ] = False,
    inventory: shared.Inventory = None,
    multiwords: shared.Multiwords = "precise",
    names: shared.Names = False,
    method: shared.Method = None,
    size: shared.Size = None,
    unsupervised: shared.Unsupervised = False,
    encoder: shared.Encoder = None,
    device: shared.Device = None,
    max_usages: Annotated[
        int | None,
        Option(help="For a lemma: 100, or 10,000 for a topic model, or all of --usages."),
    ] = None,
    workers: shared.Workers = None,
    cluster: Annotated[
        str | None, Option(help="Run on this Dask scheduler.", metavar="ADDRESS")
    ] = None,
    seed: shared.Seed = 0,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only estimate time, memory and disk.")
    ] = False,
    preset: Annotated[
        Literal["thesis", "lexsemtm"] | None,
        _topic_option("lexsemtm: 20 topics, 1,000 sweeps, 40,000 usages."),
    ] = None,
    topics: Annotated[int | None, _topic_option("For HCA: 10.")] = None,
    sweeps: Annotated[int | None, _topic_option("Of the sampler: 300.")] = None,
    min_usages: Annotated[int | None, _topic_option("Fewer give no model: 20.")] = None,
    burstiness: Annotated[bool | None, _topic_option("For HCA: on.")] = None,
    pitman_yor_documents: Annotated[
        bool | None,
        _topic_option("For HCA: a discount on documents too.", "--pitman-yor-documents"),
    ] = None,
    one_model: Annotated[
        bool | None, _topic_option("Let all the lemmas share their topics.", "--one-model")
    ] = None,
    align: shared.Align = None,
) -> None:
    """Learn how often each sense of each word is used.

    Example: sensetally learn articles/ -o news
    """
    options = shared.passed(locals(), "dry_run")
    if dry_run:
        if usages or not corpus:
            raise OptionError("--dry-run is for a corpus. Name one.")
        cost = sensetally.estimate(**options)
        typer.echo(
            f"Corpus  about {cost.words:,} words; {cost.sentences_to_encode:,} sentences "
            "to encode\n"
            f"Time    about {cost.seconds / 60:,.1f} minutes on {cost.workers} workers\n"
            f"Memory  about {cost.memory_bytes / 1e9:.1f} GB in the largest process\n"
            f"Disk    about {cost.work_bytes / 1e6:,.0f} MB while it runs; "
            f"{cost.tally_bytes / 1e6:,.0f} MB for the tally"
        )
        return
    if not output:
        raise OptionError("Name the tally to write, as in: -o TALLY")
    try:
        with terminal.progress_bars() as progress:
            terminal.wrote_tally(output, sensetally.learn(**options, progress=progress))
    except Stopped:
        raise Stopped(" The same command goes on from the last finished piece.") from None


def realign(
    tally: shared.TallyFolder,
    output: shared.Output,
    force: shared.ForceTally = False,
    inventory: shared.Inventory = None,
    size: Annotated[
        Literal["small", "large"] | None, Option(help="By default, the tally's own.")
    ] = None,
    align: shared.Align = None,
    workers: shared.Workers = None,
) -> None:
    """Map a tally to another dictionary, without its corpus.

    Example: sensetally realign news --inventory mine.csv -o news-mine
    """
    options = shared.passed(locals())
    with terminal.progress_bars() as progress:
        terminal.wrote_tally(output, sensetally.realign(**options, progress=progress))


def merge(
    tallies: Annotated[list[Path], Argument(help="Of different corpora.", metavar="TALLY...")],
    output: shared.Output,
    force: shared.ForceTally = False,
    as_groups: Annotated[
        bool, Option("--as-groups", help="Make each tally a group, named after its folder.")
    ] = False,
    workers: shared.Workers = None,
) -> None:
    """Join the tallies of several corpora into a tally of them all.

    Example: sensetally merge news july -o news
    """
    options = shared.passed(locals())
    with terminal.progress_bars() as progress:
        terminal.wrote_tally(output, sensetally.merge(**options, progress=progress))


def import_lexsemtm(
    archive: Annotated[Path, Argument(help="The folder with en.s.lemmas.tab.")],
    output: shared.Output,
    force: shared.ForceTally = False,
    lang: shared.Lang = None,
    inventory: shared.Inventory = None,
    workers: shared.Workers = None,
) -> None:
    """Make a tally from a LexSemTM archive.

    Example: sensetally import-lexsemtm lexsemtm/ -o wiki
    """
    options = shared.passed(locals())
    with terminal.progress_bars() as progress:
        terminal.wrote_tally(output, sensetally.import_lexsemtm(**options, progress=progress))
