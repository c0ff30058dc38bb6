"""`compare`: which words shift sense."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

from sensetally.analysis.shifts import shifts
from sensetally.api.arguments import Lemmas, as_tally, lemma_names, lemmas_in, named_tallies
from sensetally.api.models import alike
from sensetally.errors import NoEvidenceError, OptionError, SensetallyWarning, listing
from sensetally.plain_types import Lemma, PathLike, Progress, no_progress
from sensetally.stats.results import Results
from sensetally.tally.tally import Tally


def compare(
    first: Tally | PathLike,
    second: Tally | PathLike | None = None,
    *,
    groups: Sequence[str] | None = None,
    lemmas: Lemmas | None = None,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Results:
    """Ranks the lemmas by how their meaning changes between two tallies, or among one's groups.

    It looks at the senses' shares and at the usages themselves, so it needs no dictionary. If the
    tallies were made by different models, one is first scored again, so that they differ only by
    their corpora.

    Args:
        first: A tally, or `wikipedia`.
        second: Another. Without it, the groups of the first are compared.
        groups: Only these groups, in this order.
        lemmas: Only these, as in `bank.n,run`, or a list, or the `Path` of a list.
        workers: How many processes to use, if a tally must be scored again.
        progress: Called with a stage's name, the work done, and the total if it is known.

    Returns:
        The table `shifts`, with a row for each lemma: the `sense` that grows most on the way `from`
        an earlier side `to` a later one, its two shares, and whether the shift is `significant`.

    Raises:
        OptionError: The tallies have different dictionaries, languages or methods, or a lone tally
            has fewer than two groups.
        NoEvidenceError: None of `lemmas` is on both sides.
        StorageError: A tally cannot be opened.

    Examples:
        >>> mine = sensetally.learn_text("We fished from the bank of the river.", lemmas="bank.n")
        >>> sensetally.compare("wikipedia", mine, lemmas="bank.n")["shifts"]["sense"].item()
        'bank%1:17:01::'
    """
    if second is None:
        tally = as_tally(first)
        named = lemmas_in(tally, lemmas)
        if groups and len(set(groups)) < 2:
            raise OptionError(f"--groups needs two that differ. There are:{listing(tally.groups)}")
        if len(names := groups or tally.groups) < 2:
            raise OptionError(
                "Name a second tally, or one learned with --group-by that has two groups."
            )
        sides = {name: tally.group(name) for name in names}
    elif groups:
        raise OptionError("--groups is for one tally, not two.")
    else:
        sides = named_tallies([first, second])
        named = None if lemmas is None else _in_both(sides, lemma_names(lemmas))
        sides = alike(sides, workers, progress, named)
    return shifts(sides, named)


def _in_both(sides: Mapping[str, Tally], names: list[str]) -> list[Lemma]:
    """A list may well name words that only one side has, but some must be in both."""
    found, problems = [], []
    for name in names:
        own: list[Lemma] = []
        for side, tally in sides.items():
            try:
                own += tally.sampled(name)
            except NoEvidenceError as error:
                problems.append(f"in {side}, {error}")
        found += [lemma for lemma, times in Counter(own).items() if times > 1]
    if not found:
        raise NoEvidenceError(f"No lemma that was asked for is in both tallies:{listing(problems)}")
    if problems:
        message = f"These lemmas are not in both tallies, and are left out:{listing(problems)}"
        warnings.warn(message, SensetallyWarning, stacklevel=3)
    return found
