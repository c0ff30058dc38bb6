"""The commands that look at single usages."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import sensetally
from sensetally.cli import options as shared
from sensetally.cli import terminal
from sensetally.files.screen import to_standard_output


def tag(
    corpus: shared.Corpus = None,
    usages: shared.Usages = None,
    corpus_format: shared.CorpusFormat = None,
    text_column: shared.TextColumn = None,
    columns: shared.Columns = None,
    lang: shared.Lang = None,
    lemmas: shared.Lemmas = None,
    inventory: shared.Inventory = None,
    multiwords: shared.Multiwords = "precise",
    names: shared.Names = False,
    size: shared.Size = None,
    unsupervised: shared.Unsupervised = False,
    encoder: shared.Encoder = None,
    device: shared.Device = None,
    model: Annotated[
        str | None,
        Option(
            help=(
                "For --usages, one of McCarthy's: best, conf, prototype, prototype-2, "
                "prototype-n, prototype-2n or baseline."
            ),
            rich_help_panel="Model",
        ),
    ] = None,
    train: shared.Train = None,
    tally: Annotated[Path | None, Option(help="Use this tally's shares as the prior.")] = None,
    first_sense: Annotated[
        bool,
        Option("--first-sense", help="Always choose the tally's commonest sense, or Wikipedia's."),
    ] = False,
    format: Annotated[
        Literal["jsonl", "conllu"],
        Option(help="conllu has every sentence, with senses in MISC.", case_sensitive=False),
    ] = "jsonl",
    workers: shared.Workers = None,
) -> None:
    """Choose a sense for each usage, and rate them all. Prints JSON Lines or CoNLL-U.

    Example: sensetally tag letter.txt > senses.jsonl
    """
    options = shared.passed(locals(), "format")
    with terminal.progress_bars(on_terminal=not sys.stdout.isatty()) as progress:
        if format == "conllu":
            for sentence in sensetally.tag_conllu(**options, progress=progress):
                to_standard_output(sentence.encode())
            return
        known = ("context", "source", "line", "offset") if usages else ()
        for usage in sensetally.tag(**options, progress=progress):
            terminal.write_json(usage, without=known if usage.synset else (*known, "synset"))


def similar(
    usages: Annotated[str, Option(help="A table of usages with their spans.")],
    pairs: Annotated[
        Path | None, Option(help="A table of id1 and id2; by default, all pairs of a lemma.")
    ] = None,
    clusters: Annotated[
        bool, Option("--clusters", help="Print each usage's cluster, and not the pairs.")
    ] = False,
    graph: Annotated[
        Path | None, Option(help="Write the usage graphs to this folder, in WUG's layout.")
    ] = None,
    force: shared.Force = False,
    lang: shared.Lang = None,
    inventory: shared.Inventory = None,
    size: shared.Size = None,
    unsupervised: shared.Unsupervised = False,
    encoder: shared.Encoder = None,
    device: shared.Device = None,
    model: Annotated[
        str | None,
        Option(
            help="One of McCarthy's: vector, vector-best, lesk or lesk-best.",
            rich_help_panel="Model",
        ),
    ] = None,
    train: shared.Train = None,
    workers: shared.Workers = None,
) -> None:
    """Rate how alike two usages of a word are, from 1 to 5. Prints TSV.

    Example: sensetally similar --usages bank.csv
    """
    options = shared.passed(locals())
    from sensetally.files.spreadsheets import table_bytes

    with terminal.progress_bars() as progress:
        table = sensetally.similar(**options, progress=progress)
    to_standard_output(table_bytes(table))
