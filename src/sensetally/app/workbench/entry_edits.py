"""The ways to edit an entry. Each changes an `Editing`, and says in a few words what it did."""

from dataclasses import dataclass, field
from itertools import count, groupby

import msgspec
import polars as pl

from sensetally.errors import OptionError
from sensetally.exports.dictionary import in_order_of_use
from sensetally.inventory.editing import one_line
from sensetally.inventory.headwords import next_mark
from sensetally.inventory.inventory import Inventory
from sensetally.inventory.overlay import EditedEntry, EditedSense, edits_in, listed_entry
from sensetally.plain_types import Lemma, Sense
from sensetally.tally.examples import good_examples
from sensetally.tally.labels import labels_in
from sensetally.tally.tables import USAGE_ID, with_sentences
from sensetally.tally.tally import Tally

LONGEST_GLOSS = 5000
_EXAMPLES_FOR_A_NEW_SENSE = 2


@dataclass
class Editing:
    part: Tally
    lemma: Lemma
    inventory: Inventory
    """With the edits that the part has so far."""
    labels: dict[str, str | None] = field(default_factory=dict)
    """Those that change with the entry."""

    def __post_init__(self) -> None:
        self.listed = listed_entry(self.inventory, self.lemma)
        self.senses = list(edits_in(self.inventory).get(self.lemma, self.listed).senses)

    @property
    def entry(self) -> EditedEntry | None:
        """None if it is the dictionary's own."""
        entry = self.listed._replace(senses=tuple(self.senses))
        return None if entry == self.listed else entry

    @property
    def outlined(self) -> list[Sense]:
        return self.inventory.senses(self.inventory.numbers[self.lemma])

    def place(self, name: str) -> int:
        for place, sense in enumerate(self.senses):
            if sense.id == name:
                return place
        raise OptionError(f"{self.lemma} has no sense {name} now. Was it changed in another tab?")

    def mark(self, name: str) -> str:
        return self.senses[place := self.place(name)].mark or str(place + 1)

    def add_examples(self, name: str, texts: list[str]) -> None:
        sense = self.senses[place := self.place(name)]
        examples = dict.fromkeys([*sense.examples, *map(one_line, texts)])
        self.senses[place] = sense._replace(examples=tuple(examples))

    def remove(self, name: str) -> None:
        if any(sense.parent == name for sense in self.senses):
            raise OptionError(f"Sense {self.mark(name)} has subsenses. Merge or remove them first.")
        if len(self.senses) == 1 and self.listed.senses:
            raise OptionError(f"{self.lemma} would have no sense left. Add another first.")
        del self.senses[self.place(name)]

    def usages(self, ids: list[str]) -> pl.DataFrame:
        stored = self.part.table("group_usages" if self.part.groups else "usages")
        return with_sentences(
            stored.filter(USAGE_ID.is_in(ids)).collect(), self.part.table("sentences")
        )


def _gloss(text: str) -> str:
    if not (gloss := one_line(text)):
        raise OptionError("A sense needs a definition.")
    if len(gloss) > LONGEST_GLOSS:
        raise OptionError(
            f"A definition may have {LONGEST_GLOSS:,} characters, not {len(gloss):,}."
        )
    return gloss


class _Edit(msgspec.Struct, tag_field="kind", tag=str.lower, forbid_unknown_fields=True):
    pass


class Reword(_Edit):
    sense: str
    gloss: str
    was: str

    def apply(self, to: Editing) -> str:
        old = to.senses[place := to.place(self.sense)]
        if old.gloss != self.was:
            raise OptionError(f"That definition was changed elsewhere, to: {old.gloss}")
        to.senses[place] = old._replace(gloss=_gloss(self.gloss))
        return f"Reworded sense {to.mark(self.sense)}"


class Add(_Edit):
    gloss: str
    usages: list[str] = []
    beside: str | None = None
    """The sense that it is split from."""

    def apply(self, to: Editing) -> str:
        place, parent = len(to.senses), None
        if self.beside is not None:
            parent = to.senses[to.place(self.beside)].parent
            family = (one.id for one in to.outlined if self.beside in (*one.outline, one.id))
            place = max(map(to.place, family)) + 1
        # Nor may it take the name of a sense that was removed, as that would bring it back.
        known = [*to.listed.senses, *to.senses]
        ids, mark = {sense.id for sense in known}, None
        if any(sense.mark for sense in known):
            sisters = [sense.mark for sense in known if sense.parent == parent and sense.mark]
            mark = next_mark(sisters, parent and to.senses[to.place(parent)].mark)
        names = (f"{to.lemma}.new{number}" for number in count(1))
        is_by_mark = all(sense.id == sense.mark for sense in known) and mark not in ids
        name = mark if mark and is_by_mark else next(one for one in names if one not in ids)
        to.senses.insert(place, EditedSense(name, _gloss(self.gloss), (), mark, parent))
        best = good_examples(to.usages(self.usages), ["pos"], _EXAMPLES_FOR_A_NEW_SENSE, pl.lit(1))
        to.add_examples(name, best["text"].to_list())
        to.labels |= dict.fromkeys(self.usages, name)
        split = "" if self.beside is None else f", split from {to.mark(self.beside)}"
        return f"Added sense {to.mark(name)}{split}"


class Merge(_Edit):
    sense: str
    into: str

    def apply(self, to: Editing) -> str:
        if self.sense == self.into:
            raise OptionError("Choose another sense to merge it into.")
        summary = f"Merged sense {to.mark(self.sense)} into {to.mark(self.into)}"
        gone, kept = (to.senses[to.place(name)] for name in (self.sense, self.into))
        to.senses[to.place(self.into)] = kept._replace(gloss=_gloss(f"{kept.gloss}; {gone.gloss}"))
        concept = to.inventory.concept(to.outlined[to.place(self.sense)].concept)
        to.add_examples(self.into, list(concept.examples))
        to.remove(self.sense)
        to.labels |= {one: self.into for one, own in labels_in(to.part).items() if own == gone.id}
        return summary


class Remove(_Edit):
    sense: str

    def apply(self, to: Editing) -> str:
        summary = f"Removed sense {to.mark(self.sense)}"
        to.remove(self.sense)
        return summary


class Move(_Edit):
    sense: str
    up: bool

    def apply(self, to: Editing) -> str:
        """Past one of its sisters, each with her subsenses."""
        summary = f"Moved sense {to.mark(self.sense)} {'up' if self.up else 'down'}"
        senses = to.outlined
        path = (*senses[to.place(self.sense)].outline, self.sense)
        runs = groupby(senses, lambda sense: (*sense.outline, sense.id)[: len(path)])
        families = [(name, [to.senses[to.place(one.id)] for one in own]) for name, own in runs]
        here = [name for name, _ in families].index(path)
        there = here + (-1 if self.up else 1)
        if not 0 <= there < len(families) or families[there][0][:-1] != path[:-1]:
            end = "first" if self.up else "last"
            raise OptionError(f"Sense {to.mark(self.sense)} is already the {end} of its level.")
        families[here], families[there] = families[there], families[here]
        to.senses = [sense for _, family in families for sense in family]
        return summary


class Rank(_Edit):
    def apply(self, to: Editing) -> str:
        order = in_order_of_use(to.part[to.lemma], to.outlined)
        ranked = [to.senses[to.place(sense.id)] for sense in order]
        if ranked == to.senses:
            raise OptionError("No sense is clearly commoner than one above it, so none has moved.")
        to.senses = ranked
        return "Put the senses in order of use"


class Pick(_Edit):
    """A sense's example is a usage of it, so this labels it too."""

    sense: str
    usage: str

    def apply(self, to: Editing) -> str:
        to.add_examples(self.sense, to.usages([self.usage])["text"].to_list())
        to.labels[self.usage] = self.sense
        return f"Picked an example for sense {to.mark(self.sense)}"


class Unpick(_Edit):
    sense: str
    text: str

    def apply(self, to: Editing) -> str:
        old = to.senses[place := to.place(self.sense)]
        to.senses[place] = old._replace(examples=tuple(t for t in old.examples if t != self.text))
        return f"Dropped an example of sense {to.mark(self.sense)}"


class Restore(_Edit):
    def apply(self, to: Editing) -> str:
        to.senses = list(to.listed.senses)
        return "Restored the dictionary's entry"


type Edit = Reword | Add | Merge | Remove | Move | Rank | Pick | Unpick | Restore
