"""The commands that read a tally."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import sensetally
from sensetally.cli import options as shared
from sensetally.cli import terminal
from sensetally.files.screen import to_standard_output


def show(
    tally: Annotated[
        str,
        Argument(
            help="A folder that learn made. Leave it out for English Wikipedia.", metavar="[TALLY]"
        ),
    ],
    lemmas: Annotated[
        list[str] | None, Argument(help="Such as bank.n, or bank for every part of speech.")
    ] = None,
    senses: shared.Senses = "fine",
    grouping: shared.Grouping = None,
    group: shared.Group = None,
    topics: Annotated[bool, Option("--topics", help="Also show a topic model's topics.")] = False,
    plot: shared.Plot = None,
    force: shared.Force = False,
) -> None:
    """Show the shares of some lemmas, or a summary of the run.

    Example: sensetally show news bank.n run
    """
    options = shared.passed(locals(), "tally", "lemmas")
    from sensetally.cli.print_overview import print_overview

    folder, names = Path(tally), lemmas or []
    is_word = (
        tally != "wikipedia" and len(folder.parts) == 1 and not (folder / "manifest.json").exists()
    )
    overview = (
        sensetally.show(None, [tally, *names], **options)
        if is_word and not (group or topics)
        else None
    )
    if overview and any(message.startswith(f"{tally}:") for message in overview.no_evidence):
        if names or folder.exists():  # More likely a mistyped tally than a word.
            overview = None
        else:
            terminal.note(f"There is no tally named {tally}, so it is taken as a word.")
    print_overview(overview or sensetally.show(tally, names, **options))


def report(
    tallies: Annotated[
        list[Path], Argument(help="One or more, to set side by side.", metavar="TALLY...")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")],
    force: shared.Force = False,
    lemmas: shared.Lemmas = None,
    novel: Annotated[
        int, Option(help="How many of the commonest lemmas to search for missing senses.")
    ] = 300,
    lines: Annotated[
        int, Option(help="How many lines of whole concordances. Other words get only examples.")
    ] = 100_000,
    inventory: shared.Inventory = None,
    workers: shared.Workers = None,
) -> None:
    """Write a page to search and browse, which opens offline.

    Example: sensetally report news -o report.html
    """
    options = shared.passed(locals())
    with terminal.progress_bars() as progress:
        written = sensetally.report(**options, progress=progress)
    if str(output) != "-":
        terminal.note(f"Wrote {' and '.join(map(str, written))}. Open {output} in a browser.")


def export(
    tally: shared.TallyFolder,
    format: Annotated[
        Literal[
            "tsv",
            "csv",
            "xlsx",
            "json",
            "jsonl",
            "parquet",
            "concordance",
            "cntlist",
            "lmf",
            "dictionary",
            "lexsemtm",
        ]
        | None,
        Option(help="By default, by the suffix of --output, or else tsv.", case_sensitive=False),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A file, in place of standard output.")
    ] = None,
    force: shared.Force = False,
    senses: shared.Senses = "fine",
    grouping: shared.Grouping = None,
    group: shared.Group = None,
    inventory: shared.Inventory = None,
) -> None:
    """Write the shares, a concordance by sense, or the dictionary with new counts and order.

    Example: sensetally export news --format tsv
    """
    options = shared.passed(locals())
    content = sensetally.export(**options)
    if not output:
        to_standard_output(content)


def compare(
    first: Annotated[
        Path, Argument(help="A tally; alone, its groups are compared.", metavar="TALLY")
    ],
    second: Annotated[Path | None, Argument(metavar="[OTHER]")] = None,
    groups: Annotated[str | None, Option(help="Only these groups, with commas between.")] = None,
    lemmas: shared.Lemmas = None,
    format: shared.Format = "text",
    workers: shared.Workers = None,
) -> None:
    """Find the words that shift sense between corpora, genres or years.

    Example: sensetally compare news medicine
    """
    options = shared.passed(locals(), "format")
    from sensetally.cli.print_results import print_results

    with terminal.progress_bars() as progress:
        results = sensetally.compare(**options, progress=progress)
    if format == "text":
        from sensetally.analysis.shifts import in_words

        results.tables["shifts"] = in_words(results["shifts"].filter("significant"))
    print_results(results, format, None)


def novel(
    tally: shared.TallyFolder,
    lemmas: shared.Lemmas = None,
    all_lemmas: Annotated[
        bool, Option("--all-lemmas", help="Cover lemmas with one sense or none too.")
    ] = False,
    corpus: Annotated[
        list[str] | None, Option(help="Draw a deeper sample of --lemmas from this corpus.")
    ] = None,
    corpus_format: shared.CorpusFormat = None,
    text_column: shared.TextColumn = None,
    columns: shared.Columns = None,
    max_usages: Annotated[int | None, Option(help="The size of that sample: 500.")] = None,
    reference: Annotated[Path | None, Option(help="Favour what this tally's corpus lacks.")] = None,
    draft: Annotated[
        Path | None, Option(help="Write the dictionary's rows and the candidates' to this table.")
    ] = None,
    force: shared.Force = False,
    inventory: shared.Inventory = None,
    format: shared.Format = "text",
    table: shared.Table = None,
    workers: shared.Workers = None,
) -> None:
    """Rank groups of usages that no listed sense fits, and list senses never seen.

    Example: sensetally novel news --format tsv
    """
    options = shared.passed(locals(), "format", "table")
    from sensetally.cli.print_results import print_results

    with terminal.progress_bars() as progress:
        results = sensetally.novel(**options, progress=progress)
    if str(draft) != "-":
        shown = ("lemma", "pos", "score", "share", "draft", "example")
        print_results(results, format, table, columns=shown)


def survey(
    tally: shared.TallyFolder,
    against: Annotated[
        Path | None, Option(help="Also give the divergence from this tally.")
    ] = None,
    gold: Annotated[
        list[Path] | None, Option(help="Gold data, in place of SemCor's counts.")
    ] = None,
    inventory: shared.Inventory = None,
    plot: shared.Plot = None,
    force: shared.Force = False,
    format: shared.Format = "text",
    table: shared.Table = None,
) -> None:
    """Give a tally's coverage, its error against SemCor, and the shape of its shares.

    Example: sensetally survey news
    """
    options = shared.passed(locals(), "format", "table")
    from sensetally.cli.print_results import print_results

    print_results(sensetally.survey(**options), format, table)
