"""Makes an edited copy of a user's dictionary, in its own format or as a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sensetally.errors import OptionError
from sensetally.inventory.catalogue import Catalogue
from sensetally.inventory.formats.base import DictionaryFile, Draft, Figures, Record, clean, joined
from sensetally.inventory.formats.choice import open_dictionary_file
from sensetally.inventory.headwords import next_mark
from sensetally.inventory.inventory import Inventory
from sensetally.inventory.lookup import unknown_lemmas
from sensetally.plain_types import Lemma, Sense

if TYPE_CHECKING:
    import polars as pl

_UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class WantedSense:
    id: str
    """One that the lemma does not have makes a new sense."""
    gloss: str | None = None
    """None keeps the one that it has. A new sense needs one."""
    examples: Sequence[str] = ()
    """To add to those that it has."""
    figures: Figures = field(default_factory=dict)
    """Such as its share. They become columns, or a note, where the format has a place for them."""
    parent: str | None = None
    """For a new subsense, the id of the sense that it is to stand under."""


type Wanted = Mapping[Lemma, Sequence[WantedSense]]
"""For each lemma to change, all its senses in order. One that is not listed is removed."""


def rewrite(inventory: Inventory, wanted: Wanted) -> Iterator[bytes]:
    """The pieces of a copy of the dictionary's file, with the wanted senses.

    A sense moves only among its sisters, and takes its subsenses with it. A new one goes into the
    entry of the sense that is listed before it. Raises `OptionError` for a wish that cannot be met.
    """
    return _file(inventory).rewritten(_Editor(inventory, wanted))


def rewrite_as_table(inventory: Inventory, wanted: Wanted) -> "pl.DataFrame":
    """A table can also take lemmas that the dictionary lacks. They go at its end."""
    import polars as pl

    file, new = _file(inventory), new_lemmas(inventory, wanted)
    table = file.as_table(_Editor(inventory, {n: own for n, own in wanted.items() if n not in new}))
    rows = [
        (*lemma, sense.id, one_line(sense.gloss or ""), joined(map(one_line, sense.examples)))
        for lemma in new
        for sense in wanted[lemma]
    ]
    names = list(map(file.column_of, ("lemma", "pos", "id", "gloss", "examples"))) if rows else []
    added = [{name: cell for name, cell in zip(names, row, strict=True) if name} for row in rows]
    return pl.concat([table, pl.DataFrame(added)], how="diagonal_relaxed") if added else table


def new_lemmas(inventory: Inventory, wanted: Wanted) -> list[Lemma]:
    return [one for one in wanted if one not in inventory.numbers or one in inventory.unlisted]


def _file(inventory: Inventory) -> DictionaryFile:
    if inventory.origin.kind != "file":
        raise OptionError(f"{inventory.label} is a wordnet, and cannot be edited.")
    return open_dictionary_file(Path(inventory.origin.location), inventory.origin.language)


class _Editor:
    def __init__(self, inventory: Inventory, wanted: Wanted) -> None:
        if unknown := [str(lemma) for lemma in wanted if lemma not in inventory.numbers]:
            raise unknown_lemmas(inventory, unknown)
        self._catalogue = Catalogue()
        self._lemmas = wanted.keys()
        self._wishes = {
            (lemma, sense.id): (rank, sense)
            for lemma, own in wanted.items()
            for rank, sense in enumerate(own)
        }
        self._has_figures = any(sense.figures for _, sense in self._wishes.values())
        self._ranks: dict[Draft, tuple[Lemma, int]] = {}
        self._beside: defaultdict[tuple[Lemma, str], list[WantedSense]] = defaultdict(list)
        self._under: defaultdict[tuple[Lemma, str], list[WantedSense]] = defaultdict(list)
        for lemma, own in wanted.items():
            listed = {sense.id: sense for sense in inventory.senses(inventory.numbers[lemma])}
            _check(lemma, own, listed)
            self._place_new(lemma, own, listed)

    def _place_new(
        self, lemma: Lemma, own: Sequence[WantedSense], listed: dict[str, Sense]
    ) -> None:
        neighbour = next((sense.id for sense in own if sense.id in listed), next(iter(listed)))
        for sense in own:
            if sense.id in listed:
                neighbour = sense.id
            elif sense.parent:
                self._under[lemma, sense.parent].append(sense)
            else:
                while above := listed[neighbour].parent:
                    neighbour = above
                self._beside[lemma, neighbour].append(sense)

    def __call__(self, records: list[Record]) -> list[Draft]:
        self._catalogue.name(records)
        self._ranks.clear()
        return self._in_order(self._drafts(records, None))

    def _drafts(self, records: list[Record], mark_above: str | None) -> list[Draft]:
        drafts, marks = [], [record.mark for record in records if record.mark]
        for record in records:
            drafts += self._kept(record)
            for lemma, name in record.names.items():
                for sense in self._beside.pop((lemma, name), ()):
                    drafts.append(self._new(lemma, sense, record, marks, mark_above))
        return drafts

    def _kept(self, record: Record) -> list[Draft]:
        """One draft, or none. A sense of two lemmas, such as `adj, adv`, follows the first."""
        keys = [key for key in record.names.items() if key[0] in self._lemmas]
        wishes = [(key[0], *self._wishes[key]) for key in keys if key in self._wishes]
        children = self._drafts(record.children, record.mark)
        if record.is_sense and keys and not wishes:
            if children:
                raise OptionError(
                    f"The sense {keys[0][1]} of {keys[0][0]} cannot be removed while it has "
                    f"subsenses, such as {children[0].id}. Remove those too, or keep it."
                )
            return []
        if record.children and not children and not record.is_sense:
            return []  # A heading over nothing.
        draft = Draft(record, id=next(iter(record.names.values()), record.id), mark=record.mark)
        draft.figures = {} if self._has_figures else None
        marks = [child.mark for child in record.children if child.mark]
        for lemma, rank, sense in reversed(wishes):
            self._grant(draft, sense, record)
            self._ranks[draft] = lemma, rank
            for new in self._under.pop((lemma, sense.id), ()):
                children.append(self._new(lemma, new, record, marks, record.mark))
        draft.children = self._in_order(children)
        if not record.is_sense and children and children[0] in self._ranks:
            self._ranks[draft] = self._ranks[children[0]]
        return [draft]

    def _new(
        self, lemma: Lemma, sense: WantedSense, like: Record, marks: list[str], above: str | None
    ) -> Draft:
        draft = Draft(like, id=sense.id, is_new=True)
        if like.mark:
            draft.mark = next_mark(marks, above)
            marks.append(draft.mark)
        self._grant(draft, sense, Record(like.headword))
        self._ranks[draft] = lemma, self._wishes[lemma, sense.id][0]
        below: list[str] = []
        for new in self._under.get((lemma, sense.id), ()):
            draft.children.append(self._new(lemma, new, like, below, draft.mark))
        return draft

    @staticmethod
    def _grant(draft: Draft, sense: WantedSense, old: Record) -> None:
        if sense.gloss and one_line(sense.gloss) != old.gloss:
            draft.gloss = one_line(sense.gloss)
        examples = dict.fromkeys([*draft.examples, *map(one_line, sense.examples)])
        draft.examples = [text for text in examples if text and text not in old.examples]
        if sense.figures:
            draft.figures = {
                name: one_line(value) if isinstance(value, str) else value
                for name, value in sense.figures.items()
            }

    def _in_order(self, drafts: list[Draft]) -> list[Draft]:
        """A lemma's senses swap places among themselves, and no other moves."""
        places = defaultdict(list)
        for place, draft in enumerate(drafts):
            if draft in self._ranks:
                places[self._ranks[draft][0]].append(place)
        for own in places.values():
            ranked = sorted((drafts[place] for place in own), key=self._ranks.__getitem__)
            for place, draft in zip(own, ranked, strict=True):
                drafts[place] = draft
        return drafts


def _check(lemma: Lemma, own: Sequence[WantedSense], listed: Mapping[str, Sense]) -> None:
    if not own:
        raise OptionError(f"{lemma} would have no sense left. Keep one, or add one.")
    seen: set[str] = set()
    for sense in own:
        if sense.id in seen:
            problem = "is listed twice"
        elif not sense.id or sense.id != one_line(sense.id):
            problem = "needs an id that is one line of text"
        elif sense.id not in listed and sense.gloss is None:
            problem = f"is new, and so needs a gloss. The dictionary has: {', '.join(listed)}"
        elif sense.gloss is not None and not one_line(sense.gloss):
            problem = "cannot have an empty gloss"
        elif sense.id in listed and sense.parent not in (None, listed[sense.id].parent):
            problem = "cannot move under another. Remove it, and add a new one there"
        elif sense.id not in listed and sense.parent and sense.parent not in seen:
            problem = f"must be listed after {sense.parent}, which it is to stand under"
        else:
            seen.add(sense.id)
            continue
        raise OptionError(f"The sense {sense.id!r} of {lemma} {problem}.")


def one_line(text: str) -> str:
    """One line, with nothing that XML or a workbook cannot hold."""
    return clean(_UNWRITABLE.sub(" ", text))
