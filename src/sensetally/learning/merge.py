"""Joins the tallies of several corpora into a tally of their union."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import polars as pl

from sensetally.errors import OptionError, SensetallyWarning
from sensetally.plain_types import Lemma, fold
from sensetally.tally.findings import Findings, add_up, pooled
from sensetally.tally.labels import warn_of_unstored_labels
from sensetally.tally.manifest import CorpusRecord, Manifest
from sensetally.tally.tables import KEY, conform
from sensetally.tally.tally import Tally

_NEARLY_ALL = 0.9


def merge(tallies: Mapping[str, Tally], *, as_groups: bool) -> Tally:
    """They must have one dictionary and one model. Tallies that have groups keep them."""
    _check_apart(tallies)
    as_groups = as_groups or any(tally.groups for tally in tallies.values())
    manifest = _manifest([tally.manifest for tally in tallies.values()], as_groups)
    asked = manifest.settings.lemmas
    lemmas = None if asked is None else [Lemma._make(name.rsplit(".", 1)) for name in asked]
    parts, first_sentence, spellings = list[Findings](), 0, dict[str, str]()
    for name, tally in tallies.items():
        warn_of_unstored_labels(tally)
        groups = {own: spellings.setdefault(fold(own), own) for own in tally.groups or [name]}
        group = pl.col("group").replace(groups) if tally.groups else pl.lit(groups[name])
        findings = Findings.of(tally, lemmas)
        parts.append(_as_part(findings, len(parts), first_sentence, group if as_groups else None))
        first_sentence += (findings.sentences.select(pl.max("sentence")).collect().item() or 0) + 1
    parts = _with_all_topics(parts)
    keys, most = ["group"] * as_groups + KEY, manifest.settings.max_usages
    counts, usages = pooled(
        pl.concat(part.counts for part in parts),
        pl.concat(part.usages for part in parts),
        ["part"],
        keys,
        most,
    )
    needed = pl.col("sentence").is_in(usages["sentence"].unique().implode())
    union = Findings(
        conform("group_lemmas", counts).collect(),
        usages,
        pl.concat(part.senses for part in parts).unique(
            [*KEY, "sense"], keep="first", maintain_order=True
        ),
        pl.concat(part.sentences for part in parts).filter(needed),
        {name: _joined(name, parts) for name in dict.fromkeys(n for p in parts for n in p.more)},
    )
    return add_up(union, manifest)


def _check_apart(tallies: Mapping[str, Tally]) -> None:
    """A corpus is known by its text, as it may have been read with other options."""
    texts = {
        name: tally.table("sentences").select(pl.col("text").hash().unique()).collect().to_series()
        for name, tally in tallies.items()
    }
    for first, second in combinations(tallies, 2):
        runs = (set(tallies[name].manifest.corpus.fingerprints) for name in (first, second))
        shared = texts[first].is_in(texts[second].implode()).sum()
        if set.intersection(*runs) or shared > _NEARLY_ALL * min(
            len(texts[first]), len(texts[second])
        ):
            raise OptionError(
                f"{first} and {second} were learned from the same text, which would be counted "
                "twice. Merge only tallies of different corpora."
            )


def _manifest(manifests: list[Manifest], as_groups: bool) -> Manifest:
    settings, corpora = [one.settings for one in manifests], [one.corpus for one in manifests]
    asked = [set(one.lemmas) for one in settings if one.lemmas is not None]
    lemmas = tuple(sorted(set.intersection(*asked))) if asked else None
    if lemmas == ():
        raise OptionError("The tallies were learned with --lemmas, and have none in common.")
    if len({one.lemmas for one in settings}) > 1:
        warnings.warn(
            f"Only the {len(lemmas or ()):,} lemmas that every tally looked for are merged.",
            SensetallyWarning,
            stacklevel=2,
        )
    corpus = CorpusRecord(
        tuple(name for one in corpora for name in one.names),
        sum(one.words for one in corpora),
        sum(one.sentences for one in corpora),
        sum(one.repeats for one in corpora),
        tuple(mark for one in corpora for mark in one.fingerprints),
        tuple(sorted({word for one in corpora for word in one.common_words})),
        corpora[0].reading,
    )
    merged = replace(
        settings[0],
        lemmas=lemmas,
        is_thinned=any(one.is_thinned for one in settings),
        max_usages=min(filter(None, (one.max_usages for one in settings)), default=None),
        group_by=next(
            (one.group_by for one in settings if one.group_by), "tally" if as_groups else None
        ),
    )
    calibration = replace(manifests[0].calibration, order_weight=None)
    return replace(
        manifests[0], settings=merged, calibration=calibration, corpus=corpus, group=None
    )


def _as_part(findings: Findings, part: int, first_sentence: int, group: pl.Expr | None) -> Findings:
    marks = {"part": pl.lit(part)} | ({} if group is None else {"group": group})
    more = dict(findings.more)
    if "expressions" in more:
        more["expressions"] = more["expressions"].with_columns(**marks).drop("part")
    return Findings(
        findings.counts.with_columns(**marks),
        findings.usages.with_columns(pl.col("sentence", "cluster") + first_sentence, **marks),
        findings.senses,
        findings.sentences.with_columns(pl.col("sentence") + first_sentence),
        more,
    )


def _with_all_topics(parts: list[Findings]) -> list[Findings]:
    """Each corpus keeps the topics that were fitted to it, numbered after the earlier ones'."""
    if "topics" not in parts[0].more:
        return parts
    each = pl.concat(
        p.more["topics"].group_by(KEY).len().with_columns(part=n) for n, p in enumerate(parts)
    )
    before, total = pl.col("len").cum_sum().over(KEY) - pl.col("len"), pl.col("len").sum().over(KEY)
    places = (
        each.sort("part")
        .with_columns(before=before, after=total - before - pl.col("len"))
        .collect()
    )
    zeros = {side: pl.lit(0, pl.Int32).repeat_by(side) for side in ("before", "after")}
    renumbered = []
    for number, part in enumerate(parts):
        own = places.filter(part=number).drop("part")
        usages = part.usages.join(own, on=KEY, how="left", maintain_order="left")
        padded = pl.concat_list(zeros["before"], "topic_counts", zeros["after"])
        topics = part.more["topics"].join(own.lazy(), on=KEY, maintain_order="left")
        topics = topics.with_columns(pl.col("topic") + pl.col("before"), part=number)
        renumbered.append(
            replace(
                part,
                usages=usages.with_columns(topic_counts=padded),
                more={**part.more, "topics": topics},
            )
        )
    return renumbered


def _joined(name: str, parts: list[Findings]) -> pl.LazyFrame:
    table = pl.concat(part.more[name] for part in parts if name in part.more)
    if name == "topics":
        sizes = pl.concat(
            part.counts.group_by(*KEY, "part").agg(pl.sum("matched")) for part in parts
        )
        weighted = pl.col("share") * pl.col("matched")
        table = table.join(sizes.lazy(), on=[*KEY, "part"], maintain_order="left")
        table = table.with_columns(share=weighted / weighted.sum().over(KEY))
    elif name == "expressions":
        table = table.group_by(*KEY, "group", "expression", maintain_order=True).agg(
            pl.sum("count")
        )
    elif name in ("edits", "changes", "marks"):  # Several of the tallies may have the same.
        table = table.unique(maintain_order=True)
    return table.sort(KEY, maintain_order=True)
