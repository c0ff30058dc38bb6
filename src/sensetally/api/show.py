"""`show` and `coarsen`: a tally's shares, for reading."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import polars as pl

from sensetally.analysis.first_senses import FEWEST_USAGES, first_senses, new_first_senses
from sensetally.api.arguments import as_tally
from sensetally.api.senses import wikipedia
from sensetally.errors import NoEvidenceError, OptionError, check_choice
from sensetally.plain_types import Lemma, PathLike
from sensetally.tally.entries import Entry, Example, Topic
from sensetally.tally.manifest import Manifest
from sensetally.tally.tables import only
from sensetally.tally.tally import Tally

Granularity = Literal["fine", "coarse"]
_SURPRISES = 12


@dataclass(frozen=True)
class Overview:
    """What `show` gives.

    Attributes:
        manifest: How the tally was made.
        entries: The lemmas asked for; with none, those whose commonest sense is not listed first.
        examples: For each lemma, a typical sentence of each sense.
        no_evidence: A message for each name that the tally cannot answer.
        totals: Of the whole tally. It is empty when lemmas were asked for.
        topics: Each lemma's topics, if they were asked for.
        expressions: How often each lemma's word stood inside each expression, and was not counted.

    Examples:
        >>> sensetally.show(None, "blorft").no_evidence
        ["blorft: no evidence in ..."]
    """

    manifest: Manifest
    entries: list[Entry]
    examples: dict[Lemma, dict[str, Example]]
    no_evidence: list[str]
    totals: dict[str, int]
    topics: dict[Lemma, list[Topic]]
    expressions: dict[Lemma, dict[str, int]]


def show(
    tally: Tally | PathLike | None,
    lemmas: str | Iterable[str] = (),
    *,
    senses: Granularity = "fine",
    grouping: PathLike | None = None,
    group: str | None = None,
    topics: bool = False,
    plot: PathLike | None = None,
    force: bool = False,
) -> Overview:
    """Gathers what the command `show` prints: some lemmas' entries, or a summary of the run.

    Args:
        tally: A tally, or None for the shares of English Wikipedia.
        lemmas: Such as `bank.n`, or `bank` for every part of speech. With none, it sums up the run.
        senses: `coarse` joins the senses that the model cannot tell apart.
        grouping: A file that groups senses, over which the shares are added up.
        group: One group of a tally that was learned with `group_by`.
        topics: Also give the lemmas' topics, for a topic tally.
        plot: Also save a chart to this `.svg` or `.png` file.
        force: Replace a chart that sensetally did not write, or that has changed since.

    Returns:
        The entries, with typical sentences. A lemma with no evidence gets a message there.

    Raises:
        OptionError: The tally has no such group, or no topics.
        InputError: The grouping is malformed, or has none of the tally's senses.
        StorageError: The tally cannot be opened, or the chart cannot be written.

    Examples:
        >>> tally = sensetally.learn_text("The bank raised its rates.")
        >>> [str(entry.lemma) for entry in sensetally.show(tally, "bank").entries]
        ['bank.n']
    """
    names = [lemmas] if isinstance(lemmas, str) else list(lemmas)
    if tally is None:
        tally = wikipedia()
    tally = as_tally(tally) if group is None else as_tally(tally).group(group)
    if topics and ("topics" not in tally.table_names or not names):
        raise OptionError("--topics needs some lemmas, and a tally of --method hca or hdp.")
    wanted, no_evidence, induced = [], [], dict[Lemma, list[Topic]]()
    for name in names:
        try:
            if topics:
                from sensetally.analysis.topics import topics_of

                induced |= {lemma: topics_of(tally, lemma) for lemma in tally.sampled(name)}
            wanted += [entry.lemma for entry in tally.find(name)]
        except NoEvidenceError as error:
            no_evidence.append(str(error))
    tally = at_granularity(tally, senses, grouping, wanted if names else None)
    examples = {lemma: tally.examples(lemma) for lemma in wanted}
    entries = [tally[lemma] for lemma in examples] if names else _surprises(tally)
    if plot and entries:
        from sensetally.api.outputs import outputs_for
        from sensetally.exports import charts

        charts.save(charts.shares(entries), plot, outputs_for(tally, grouping, force=force))
    inside = {lemma: _expressions(tally, lemma) for lemma in examples}
    totals = {} if names else _totals(tally)
    return Overview(tally.manifest, entries, examples, no_evidence, totals, induced, inside)


def coarsen(tally: Tally | PathLike, grouping: PathLike | None = None) -> Tally:
    """Adds a tally's shares up over groups of senses.

    Args:
        tally: A tally.
        grouping: A table of `sense` and `group`, OntoNotes XML, or lines of sense keys. By default,
            the senses that the model cannot tell apart are joined.

    Returns:
        A tally whose senses are the groups.

    Raises:
        InputError: The grouping is malformed, or has none of the tally's senses.

    Examples:
        >>> tally = sensetally.learn_text("The bank raised its rates.")
        >>> _ = Path("groups.txt").write_text("bank%1:14:00:: bank%1:06:00::")
        >>> sensetally.coarsen(tally, "groups.txt")["bank.n"].first.id
        'bank%1:14:00::+bank%1:06:00::'
    """
    return at_granularity(as_tally(tally), "coarse", grouping)


def at_granularity(
    tally: Tally, senses: str, grouping: PathLike | None, lemmas: list[Lemma] | None = None
) -> Tally:
    check_choice("--senses", senses, ("fine", "coarse"))
    if senses == "fine" and grouping is None:
        return tally
    from sensetally.inventory.groupings import read_grouping
    from sensetally.tally import coarse

    return coarse.coarsen(
        tally, None if grouping is None else read_grouping(Path(grouping)), lemmas
    )


def _expressions(tally: Tally, lemma: Lemma) -> dict[str, int]:
    if "expressions" not in tally.table_names:
        return {}
    counts = only(tally.table("expressions"), [lemma]).group_by("expression").agg(pl.sum("count"))
    return dict(counts.sort(-pl.col("count"), "expression").collect().rows())


def _totals(tally: Tally) -> dict[str, int]:
    ambiguous = pl.col("senses") > 1
    totals = first_senses(tally).select(
        lemmas=pl.len(),
        ambiguous=ambiguous.sum(),
        well_attested=(ambiguous & (pl.col("usages") >= FEWEST_USAGES)).sum(),
        occurrences=pl.col("count").sum(),
        scored=pl.col("usages").filter(ambiguous).sum(),
        labels=pl.col("labels").sum(),
        groups=len(tally.groups),
    )
    return totals.collect().row(0, named=True)


def _surprises(tally: Tally) -> list[Entry]:
    rows = new_first_senses(tally).head(_SURPRISES).select("lemma", "pos").collect().iter_rows()
    return [tally[Lemma(*row)] for row in rows]
