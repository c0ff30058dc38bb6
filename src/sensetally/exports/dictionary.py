"""The user's own dictionary, with this corpus's shares and order."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from sensetally.errors import OptionError, SensetallyWarning
from sensetally.exports.share_tables import filled
from sensetally.files.spreadsheets import table_bytes
from sensetally.files.streams import kind_of
from sensetally.files.table_reader import TABLE_KINDS
from sensetally.inventory.editing import Wanted, WantedSense, new_lemmas, rewrite, rewrite_as_table
from sensetally.inventory.formats.base import joined
from sensetally.inventory.formats.choice import format_of
from sensetally.inventory.inventory import Inventory
from sensetally.inventory.overlay import edits_in, is_reordered
from sensetally.plain_types import Concept, Lemma, Sense
from sensetally.tally.entries import Entry, SenseShare
from sensetally.tally.tables import KEY
from sensetally.tally.tally import Tally

_WORDNET_COLUMNS = dict.fromkeys([*KEY, "id", "gloss", "synonyms", "examples"], pl.String)
_FORMAT_OF_SUFFIX = {"tei": "tei", "lift": "lift", "sfm": "mdf", "mdf": "mdf"}


def dictionary_bytes(inventory: Inventory, wanted: Wanted, kind: str) -> bytes:
    """The edited dictionary, for a file with that suffix. It keeps its own format unless the
    suffix is another table's; with no suffix it is TSV."""
    wanted, path = _with_edits(inventory, wanted), Path(inventory.origin.location)
    own_format = format_of(path) if inventory.origin.kind == "file" else None
    if _FORMAT_OF_SUFFIX.get(kind, own_format) != own_format:
        raise OptionError(
            f"{inventory.label} can be written in its own format or as a table, and a .{kind} file "
            "is neither. End the name as the dictionary's ends, or in .csv or .xlsx."
        )
    if inventory.origin.kind != "file":
        return table_bytes(_wordnet_rows(inventory, wanted), kind)
    inventory = inventory.unedited
    new, is_table = new_lemmas(inventory, wanted), kind in TABLE_KINDS or own_format == "table"
    if not kind or (is_table and (new or kind != kind_of(path))):
        return table_bytes(rewrite_as_table(inventory, wanted), kind)
    if new:
        warnings.warn(
            f"{inventory.label} has no entry for {', '.join(map(str, new))}, so the copy lacks "
            "their senses. A copy as a table, such as a .csv file, has them.",
            SensetallyWarning,
            stacklevel=2,
        )
    return b"".join(rewrite(inventory, {n: own for n, own in wanted.items() if n not in new}))


def _with_edits(inventory: Inventory, wanted: Wanted) -> Wanted:
    merged = dict(wanted)
    for lemma, entry in edits_in(inventory).items():
        edits = {sense.id: sense for sense in entry.senses}
        merged[lemma] = [
            replace(sense, gloss=edit.gloss, examples=edit.examples, parent=edit.parent)
            if (edit := edits.get(sense.id))
            else sense
            for sense in wanted.get(lemma) or map(WantedSense, edits)
        ]
    return merged


def ranked(tally: Tally, inventory: Inventory) -> dict[Lemma, list[WantedSense]]:
    """Each lemma with evidence: its senses in their new order, with their figures. An order
    that the user has chosen stands."""
    typical = tally.typical().select(*KEY, "sense", "text").iter_rows()
    examples = {(word, pos, sense): text for word, pos, sense, text in typical}
    wanted: dict[Lemma, list[WantedSense]] = {}
    has_other = bool(filled(tally.table("lemmas").collect(), "other"))
    for entry in tally.values():
        # The dictionary's senses may have been put in another order since.
        listed = inventory.senses(inventory.numbers[entry.lemma])
        old = inventory.unedited.senses(inventory.numbers[entry.lemma])
        old_ranks = {sense.id: rank for rank, sense in enumerate(old, 1)}
        shares = {sense.id: sense for sense in entry.senses}
        order = (
            (shares[sense.id] for sense in listed)
            if is_reordered(inventory, entry.lemma)
            else in_order_of_use(entry, listed)
        )
        wanted[entry.lemma] = [
            WantedSense(
                sense.id,
                figures={
                    "old_rank": old_ranks.get(sense.id),
                    "new_rank": rank,
                    "share": sense.share,
                    "low": sense.low,
                    "high": sense.high,
                    **({"other": entry.other} if has_other else {}),
                    "corpus_example": examples.get((*entry.lemma, sense.id)),
                },
            )
            for rank, sense in enumerate(order, 1)
        ]
    return wanted


def in_order_of_use(entry: Entry, senses: Sequence[Sense]) -> Iterator[SenseShare]:
    return _outlined(entry, {sense.id: sense for sense in entry.senses}, senses, 0)


def _outlined(
    entry: Entry, shares: Mapping[str, SenseShare], senses: Sequence[Sense], depth: int
) -> Iterator[SenseShare]:
    """Subsenses stay under their sense, which is placed by the share that they have together."""
    families: dict[str, list[Sense]] = {}
    for sense in senses:
        families.setdefault((*sense.outline, sense.id)[depth], []).append(sense)
    totals = [_total(name, [shares[one.id] for one in own]) for name, own in families.items()]
    for total in cautious_order(entry, totals):
        family = families[total.id]
        below = [sense for sense in family if sense.id != total.id]
        head = [shares[total.id]] if len(below) < len(family) else []
        yield from chain(head, _outlined(entry, shares, below, depth + 1) if below else ())


def _total(name: str, senses: Sequence[SenseShare]) -> SenseShare:
    """The sum of the bounds is wider than the bounds of the sum, which errs on the safe side."""
    if len(senses) == 1 and senses[0].id == name:
        return senses[0]
    share, low, high = map(
        sum, zip(*((one.share, one.low, one.high) for one in senses), strict=True)
    )
    return replace(senses[0], id=name, share=share, low=low, high=high)


def cautious_order(entry: Entry, senses: Sequence[SenseShare]) -> list[SenseShare]:
    """The given order, but that a sense moves ahead of the first that it clearly outnumbers, as
    far as it can without passing one that is commoner than itself."""
    order: list[SenseShare] = []
    for sense in senses:
        place = len(order)
        for at in reversed(range(len(order))):
            if order[at].share >= sense.share:
                break
            place = at if entry.separates(sense, order[at]) else place
        order.insert(place, sense)
    return order


def _wordnet_rows(inventory: Inventory, wanted: Wanted) -> pl.DataFrame:
    """A wordnet has no rows of its own, so it gives those of the wanted lemmas, as a table that can
    itself serve as a dictionary."""
    rows = []
    for lemma, own in wanted.items():
        number = inventory.numbers.get(lemma)
        listed = {} if number is None else {one.id: one for one in inventory.senses(number)}
        for sense in own:
            old = listed.get(sense.id)
            concept = (
                inventory.concept(old.concept)
                if old
                else Concept((), sense.gloss or "", tuple(sense.examples))
            )
            texts = concept.gloss, joined(concept.words), joined(concept.examples)
            cells = zip(_WORDNET_COLUMNS, (*lemma, sense.id, *texts), strict=True)
            rows.append({**dict(cells), **sense.figures, "synset": old and inventory.synset(old)})
    return pl.DataFrame(rows, None if rows else _WORDNET_COLUMNS, infer_schema_length=None)
