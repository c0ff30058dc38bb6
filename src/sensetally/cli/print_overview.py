"""What `show` prints."""

from collections.abc import Iterator, Mapping

from rich.table import Column, Table
from rich.text import Text

from sensetally.api.show import Overview
from sensetally.cli.terminal import console
from sensetally.errors import inert
from sensetally.tally.entries import Entry, Example, Topic
from sensetally.tally.manifest import Manifest
from sensetally.tally.tables import OTHER

_BAR = 16
_WIDTH_FOR_COLUMNS = 76
_AROUND = 60
_WORTH_AN_EXAMPLE = 0.01
_EXPRESSIONS_NAMED = 5


def print_overview(overview: Overview) -> None:
    out = console()
    if overview.totals:
        out.print(_summary(overview))
        if overview.entries:
            out.print(
                "\nWords whose commonest sense here is not the dictionary's first", style="bold"
            )
            out.print(_surprises(overview.entries))
    for lemma, examples in overview.examples.items():
        entry = next(entry for entry in overview.entries if entry.lemma == lemma)
        scored = f", {entry.usages:,} scored" if len(entry.senses) > 1 else ", one sense"
        scored += f", {entry.labels:,} labelled" * bool(entry.labels)
        about = "" if entry.count == entry.usages else "about "
        out.print(
            Text.assemble(
                (inert(str(lemma)), "bold"), f"  {about}{entry.count:,} in the corpus{scored}"
            )
        )
        out.print(_senses(entry, examples, overview.manifest, out.width))
        if inside := overview.expressions[lemma]:
            out.print(_inside(inside), style="dim")
        for caveat in _caveats(entry):
            out.print(caveat, style="yellow")
        out.print()
    for lemma, topics in overview.topics.items():
        out.print(inert(f"{lemma}: topics"), style="bold")
        out.print(_topics(topics), "")
    for message in overview.no_evidence:
        out.print(inert(message))
    if overview.entries and not overview.manifest.calibration.is_checked:
        out.print(
            "Intervals are uncalibrated for this encoder, method or language.", style="yellow"
        )
    if overview.entries and (source := overview.manifest.source):
        out.print(f"From {source}. For your own corpus: sensetally learn", style="dim")


def _inside(counts: Mapping[str, int]) -> str:
    named = [f"{name} {count:,}" for name, count in list(counts.items())[:_EXPRESSIONS_NAMED]]
    listed = ", ".join(named) + ", and others" * (len(counts) > len(named))
    return inert(f"About {sum(counts.values()):,} more count as expressions: {listed}.")


def _topics(topics: list[Topic]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("share", justify="right")
    table.add_column("words, nearest sense and typical usages", overflow="fold")
    for topic in topics:
        about = Text.assemble(
            inert(" ".join(topic.words)), (inert(f"  {topic.sense or ''}"), "cyan")
        )
        table.add_row(
            f"{topic.share:.0%}", Text("\n").join([about, *map(_quotation, topic.examples)])
        )
    return table


def _summary(overview: Overview) -> Table:
    manifest, totals = overview.manifest, overview.totals
    corpus, settings = manifest.corpus, manifest.settings
    names = ", ".join(corpus.names[:3]) + (" and others" if len(corpus.names) > 3 else "")
    weight = manifest.calibration.order_weight
    mode = ", unsupervised" if settings.unsupervised else ""
    sample = (
        f"up to {settings.max_usages:,} usages a lemma" if settings.max_usages else "every usage"
    )
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, value in {
        "Corpus": names
        + f": {corpus.words:,} words in {corpus.sentences:,} sentences" * bool(corpus.words),
        "Repeats": corpus.repeats and f"{corpus.repeats:,} sentences, which were not counted",
        "Dictionary": manifest.inventory.label,
        "Method": f"{settings.method}{mode}; {sample}; seed {settings.seed}",
        "Model": manifest.model.name or manifest.model.size,
        "Group": manifest.group and f"{manifest.group}, which the rows below are of",
        "Order": weight and f"the dictionary's order of senses is a prior, with weight {weight:g}",
        "Lemmas": f"{totals['lemmas']:,} found; {totals['ambiguous']:,} have several senses, and "
        f"{totals['well_attested']:,} of those have 20 usages or more",
        "Usages": f"about {totals['occurrences']:,} in the corpus; {totals['scored']:,} scored",
        "Labels": totals["labels"] and f"{totals['labels']:,}",
        "Groups": totals["groups"] and f"{totals['groups']:,}, by {settings.group_by}",
    }.items():
        if value:
            table.add_row(Text(label, "bold"), inert(value))
    return table


def _surprises(entries: list[Entry]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in ("lemma", "share", "listed", "gloss"):
        is_figure = header in ("share", "listed")
        table.add_column(
            header, justify="right" if is_figure else "left", no_wrap=is_figure, overflow="fold"
        )
    for entry in entries:
        first = entry.first
        table.add_row(
            inert(str(entry.lemma)), f"{first.share:.0%}", f"#{first.number}", inert(first.gloss)
        )
    return table


def _senses(entry: Entry, examples: Mapping[str, Example], manifest: Manifest, width: int) -> Table:
    """On a narrow screen, each sense stands below its figures."""
    tagged = sum(sense.tagged for sense in entry.senses)
    counts = "SemCor" if "wordnet" in manifest.inventory.label.lower() else "counted"
    headers, rows = ["share", "", "90% interval", *[counts] * bool(tagged)], []
    for sense in entry.senses:
        about = Text.assemble(
            (inert(f"#{sense.mark or sense.number} {sense.id}"), "cyan"), f"  {inert(sense.gloss)}"
        )
        if sense.id in examples and sense.share >= _WORTH_AN_EXAMPLE:
            about += Text("\n") + _quotation(examples[sense.id])
        theirs = [f"{sense.tagged / tagged:.0%}"] if tagged else []
        span = f"{sense.low * 100:.0f}-{sense.high:.0%}"
        rows.append(
            (f"{sense.share:.0%}", _bar(sense.share, sense.high, "green"), span, theirs, about)
        )
    if entry.has_notable_other:
        other, low, high = entry.other or 0, entry.other_low or 0, entry.other_high or 0
        about = Text.assemble(
            (OTHER, "yellow"),
            "  Of all usages, those that no listed sense fits. The shares above are of the rest.",
        )
        if OTHER in examples:
            about += Text("\n") + _quotation(examples[OTHER])
        rows.append(
            (f"{other:.0%}", _bar(other, high, "yellow"), f"{low * 100:.0f}-{high:.0%}", [], about)
        )
    if width < _WIDTH_FOR_COLUMNS:
        table = Table(
            Column(justify="right", no_wrap=True),
            Column(overflow="fold"),
            box=None,
            pad_edge=False,
            show_header=False,
        )
        for share, bar, span, theirs, about in rows:
            figures = Text(" ".join([span, *(f"({counts} {one})" for one in theirs)]), "dim")
            table.add_row(share, Text.assemble(bar, " ", figures, "\n", about))
        return table
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        table.add_column(header, justify="right" if header else "left", no_wrap=True)
    table.add_column("sense", overflow="fold")
    for share, bar, span, theirs, about in rows:
        table.add_row(share, bar, span, *(theirs or [""] * bool(tagged)), about)
    return table


def _bar(share: float, high: float, colour: str) -> Text:
    filled, reach = round(share * _BAR), round(high * _BAR)
    return Text.assemble(
        ("█" * filled, colour), ("░" * (reach - filled), "dim"), " " * (_BAR - reach)
    )


def _quotation(example: Example) -> Text:
    text = inert(example.text).replace("\n", " ")
    before, after = text[: example.start], text[example.end :]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].partition(" ")[2]
    if len(after) > _AROUND:
        after = after[:_AROUND].rpartition(" ")[0] + "…"
    word = text[example.start : example.end], "bold not dim"
    return Text.assemble(f"“{before}", word, f"{after}”", style="dim")


def _caveats(entry: Entry) -> Iterator[str]:
    marks = {sense.number: inert(str(sense.mark or sense.number)) for sense in entry.senses}
    numbers = {sense.id: sense.number for sense in entry.senses}
    if not entry.first_is_clear:
        first, second = (marks[sense.number] for sense in entry.senses[:2])
        yield f"The evidence is too thin to rank #{first} above #{second}."
    groups = {tuple(sorted(numbers[n] for n in (s.id, *s.twins))) for s in entry.senses if s.twins}
    for group in sorted(groups):
        names = " and ".join(f"#{marks[number]}" for number in group)
        yield f"Senses {names} cannot be told apart; trust their sum."
