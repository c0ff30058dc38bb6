"""What one tally says of some words: their senses and shares, in all and in each group."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from sensetally.app.views.plain import Figures, View, figures, percent
from sensetally.plain_types import Lemma
from sensetally.tally.entries import Entry, SenseShare, entry_of
from sensetally.tally.tables import KEY, only, table_or_empty
from sensetally.tally.tally import Tally
from sensetally.tally.teaching import unsettled


class Sense(View):
    id: str
    mark: str
    gloss: str
    synonyms: list[str] = []
    depth: int = 0
    """1 for a subsense."""
    listed: int | None = None
    """Its per cent of the dictionary's own counts."""
    twins: list[str] = []
    """The marks of the senses that the model cannot tell from it."""


class Shares(View):
    """Of a tally, or of one of its groups."""

    count: int
    usages: int
    senses: list[Figures] = []
    """In dictionary order."""
    other: Figures | None = None
    is_other_notable: bool = False
    labels: int = 0
    group: int | None = None
    groups: list["Shares"] = []
    expressions: list[tuple[str, int]] = []
    """Those that the word stands inside, which its count leaves out."""
    problem: str | None = None


class Verdict(View):
    is_settled: bool
    text: str


class Said(NamedTuple):
    senses: list[Sense]
    shares: Shares
    verdict: Verdict | None


def said_of(tally: Tally, lemmas: Sequence[Lemma]) -> Iterator[tuple[Lemma, Said]]:
    """Of those that the corpus has matches of."""
    senses = _by_lemma(only(tally.table("senses"), lemmas))
    groups, expressions = _groups(tally, lemmas), _expressions(tally, lemmas)
    for own in only(tally.table("lemmas"), lemmas).collect().iter_rows(named=True):
        lemma = Lemma(own["lemma"], own["pos"])
        entry = entry_of(own, senses[lemma])
        listed = sorted(entry.senses, key=lambda sense: sense.number)
        shares = Shares(
            entry.count,
            entry.usages,
            [figures(sense.share, sense.low, sense.high) for sense in listed],
            _other(own),
            entry.has_notable_other,
            entry.labels,
            groups=groups.get(lemma, []),
            expressions=[(row["expression"], row["count"]) for row in expressions[lemma]],
            problem=None if listed else tally.problem(lemma),
        )
        parents = {row["sense"]: row["parent"] for row in senses[lemma]}
        yield lemma, Said(_senses(listed, parents), shares, _verdict(entry))


def _by_lemma(table: pl.LazyFrame) -> defaultdict[Lemma, list[dict[str, Any]]]:
    rows = defaultdict(list)
    for row in table.collect().iter_rows(named=True):
        rows[Lemma(row["lemma"], row["pos"])].append(row)
    return rows


def _other(row: Mapping[str, Any]) -> Figures | None:
    if row["other"] is None:
        return None
    return figures(row["other"], row["other_low"], row["other_high"])


def _mark(sense: SenseShare) -> str:
    return sense.mark or str(sense.number)


def _senses(listed: list[SenseShare], parents: Mapping[str, str | None]) -> list[Sense]:
    tagged, marks = sum(one.tagged for one in listed), {one.id: _mark(one) for one in listed}

    def depth(name: str) -> int:
        return 1 + depth(above) if (above := parents.get(name)) else 0

    return [
        Sense(
            one.id,
            marks[one.id],
            one.gloss,
            list(one.synonyms),
            depth(one.id),
            percent(one.tagged / tagged) if tagged else None,
            [marks[name] for name in one.twins],
        )
        for one in listed
    ]


def _verdict(entry: Entry) -> Verdict | None:
    if len(entry.senses) < 2:
        return None
    if not (pair := unsettled(entry)):
        return Verdict(True, "The order is settled.")
    lead = "" if entry.first in pair else f"Sense {_mark(entry.first)} comes first. "
    return Verdict(False, f"{lead}Senses {' and '.join(map(_mark, pair))} could change places.")


def _groups(tally: Tally, lemmas: Sequence[Lemma]) -> dict[Lemma, list[Shares]]:
    if not tally.groups:
        return {}
    keys, places = ["group", *KEY], {name: place for place, name in enumerate(tally.groups)}
    senses = only(tally.table("group_senses"), lemmas).sort("number").group_by(keys)
    table = senses.agg("share", "low", "high").join(tally.table("group_lemmas"), on=keys)
    return {
        lemma: [
            Shares(
                row["count"],
                row["usages"],
                list(map(figures, row["share"], row["low"], row["high"], strict=True)),
                _other(row),
                group=places[row["group"]],
            )
            for row in sorted(rows, key=lambda row: places[row["group"]])
        ]
        for lemma, rows in _by_lemma(table).items()
    }


def _expressions(tally: Tally, lemmas: Sequence[Lemma]) -> Mapping[Lemma, list[dict[str, Any]]]:
    rows = only(table_or_empty(tally.tables, "expressions"), lemmas)
    totals = rows.group_by(*KEY, "expression").agg(pl.sum("count"))
    return _by_lemma(totals.sort(-pl.col("count"), "expression"))
