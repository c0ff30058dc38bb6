"""WordNet as training entries, and the lessons that follow from it alone."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched

import numpy as np

from sensetally.inventory.inventory import Inventory
from sensetally.language.english import English
from sensetally.plain_types import PARTS_OF_SPEECH, Lemma, Tag, fold
from sensetally.usages.matcher import Matcher
from training.items import BondLabel, Entries, Entry, Item, Lesson, SenseLabel, WordLabel, example

_BORROWED_A_SENSE = 2
_MOST_A_LESSON = 24
Candidate = tuple[int, int, int, bool]
"""A lemma's number, its start and end, and whether other words come between its own."""


class WordNet:
    """Its lemmas' numbers are their entries' too, so it must be the first in `entries`."""

    def __init__(self, inventory: Inventory, entries: Entries) -> None:
        self.inventory, self.entries, self.language = inventory, entries, English(inventory)
        self._matcher = Matcher(inventory, self.language, high_recall=False, names=True)
        senses = [inventory.senses(n) for n in range(len(inventory.lemmas))]
        count = 1 + max(sense.concept for own in senses for sense in own)
        self.concepts = [inventory.concept(n) for n in range(count)]
        self.members: list[list[tuple[int, int]]] = [[] for _ in range(count)]
        self.keys: dict[str, tuple[int, int]] = {}
        for lemma, own in zip(inventory.lemmas, senses, strict=True):
            meanings = [sense.concept for sense in own]
            number = entries.add(Entry(*lemma, [self.concepts[n] for n in meanings], meanings))
            for place, sense in enumerate(own):
                self.members[sense.concept].append((number, place))
                self.keys[sense.id] = number, place
        self._inflections: dict[Lemma, list[str]] = defaultdict(list)
        for form, lemmas in inventory.irregular_forms.items():
            for lemma in lemmas:
                self._inflections[lemma].append(form)

    def is_ambiguous(self, entry: int) -> bool:
        return len(self.entries[entry].senses) > 1

    def candidates(self, texts: Iterable[str]) -> Iterator[list[Candidate]]:
        """For each text, every reading that the matcher proposes."""
        for part in batched(texts, 2000):
            matches = self._matcher.match(part)
            found: list[list[Candidate]] = [[] for _ in part]
            readings = matches.readings
            table = np.vstack([readings["lemma"], matches.spans(readings), readings["skipped"]])
            for lemma, row, start, end, skipped in table.T.tolist():
                found[row].append((lemma, start, end, bool(skipped)))
            yield from found

    def examples(self) -> Iterator[Item]:
        own = [(n, text) for n, concept in enumerate(self.concepts) for text in concept.examples]
        for (number, text), found in zip(own, self.candidates(t for _, t in own), strict=True):
            members = dict(self.members[number])
            if fitting := [one for one in found if one[0] in members]:
                entry, start, end, _ = max(fitting, key=lambda one: (not one[3], one[2] - one[1]))
                word = word_label(text, start, end, self.entries[entry])
                item = example(text, start, end, entry, members[entry], word)
                item.bonds += [BondLabel(start, end, True)] * (" " in text[start:end])
                yield item

    def unambiguous(self, items: Sequence[Item]) -> Iterator[Item]:
        """The sentences, with sense labels on just the words that have one sense for their tag."""
        for item, found in zip(items, self.candidates(i.text for i in items), strict=True):
            tags = {(word.start, word.end): word.tag for word in item.words}
            tags |= {(b.start, b.end): Tag.NOUN for b in item.bonds if b.is_expression}
            readings = defaultdict(list)
            for entry, start, end, _ in found:
                if tags.get((start, end)) == PARTS_OF_SPEECH.index(self.entries[entry].pos):
                    readings[start, end].append(entry)
            labels = [
                SenseLabel(*span, entries[0], 0)
                for span, entries in readings.items()
                if len(entries) == 1 and not self.is_ambiguous(entries[0])
            ]
            yield Item(item.text, labels)

    def lessons(self, own: Sequence[Item], lenders: Sequence[Item], seed: int) -> Iterator[Lesson]:
        """One for each entry: its `own` sentences, and for senses with few, sentences of `lenders`
        in which it takes the place of a synonym or of a more specific word."""
        rng, by_sense, loans = random.Random(seed), defaultdict(list), defaultdict(list)
        for item in own:
            by_sense[item.senses[0][2:]].append(item)
        for item in lenders:
            for label in item.senses:
                for borrower, weight in self._borrowers(label):
                    loans[borrower].append((rng.random() / weight, item, label))
        for number, entry in enumerate(self.entries[: len(self.inventory.lemmas)]):
            lesson = []
            for place in range(len(entry.senses)):
                lesson += by_sense[number, place][:4]
                room = max(_BORROWED_A_SENSE + 1 - len(by_sense[number, place]), 0)
                offers = sorted(loans[number, place], key=lambda loan: loan[0])
                for _, item, label in offers[: min(room, _BORROWED_A_SENSE)]:
                    if form := self._inflect_like(item.text[label.start : label.end], label, entry):
                        lesson.append(example(*item.around(label, form, 70), number, place))
            senses_shown = {item.senses[0].sense for item in lesson}
            has_own = any(by_sense[number, place] for place in senses_shown)
            if (len(senses_shown) > 1 or has_own) and (len(entry.senses) > 1 or "_" in entry.word):
                yield rng.sample(lesson, min(len(lesson), _MOST_A_LESSON))

    def _borrowers(self, label: SenseLabel) -> Iterator[tuple[tuple[int, int], int]]:
        if label.sense < 0 or not (meanings := self.entries[label.entry].meanings):
            return
        concept = self.concepts[own := meanings[label.sense]]
        for number in (own, *concept.related[: len(concept.hypernyms)]):
            for member in self.members[number]:
                if member[0] != label.entry and self.is_ambiguous(member[0]):
                    yield member, 4 if number == own else 1

    def _inflect_like(self, form: str, label: SenseLabel, entry: Entry) -> str | None:
        word, old = entry.word.replace("_", " "), self.entries[label.entry]
        if fold(form) != old.word:
            if entry.pos not in "nv" or (" " in word + form and entry.pos == "v"):
                return None
            ending = "s" if entry.pos == "n" else _ending(form)
            word = self._inflect(Lemma(entry.word, entry.pos), ending).replace("_", " ")
        return word.capitalize() if form[0].isupper() and not label.start else word

    def _inflect(self, lemma: Lemma, ending: str) -> str:
        for form in self._inflections.get(lemma, []):
            if lemma.pos == "n" or _ending(form) == ending:
                return form
        word = lemma.word
        if ending != "ing" and word.endswith("y") and word[-2:-1] not in "aeiou":
            return word[:-1] + ("ies" if ending == "s" else "ied")
        if ending == "s":
            return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
        return word.removesuffix("e") + ending


def _ending(form: str) -> str:
    return next((ending for ending in ("ing", "s") if form.endswith(ending)), "ed")


def word_label(text: str, start: int, end: int, entry: Entry) -> WordLabel | None:
    """What an example tells of its headword. Names and expressions tell nothing."""
    form = text[start:end]
    if not form.isalpha() or (start and not form.islower()):
        return None
    return WordLabel(start, end, Tag(PARTS_OF_SPEECH.index(entry.pos)), fold(form) != entry.word)
