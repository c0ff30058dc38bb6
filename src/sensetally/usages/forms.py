"""Which lemmas a written form may belong to, alone or as part of an expression."""

from enum import IntEnum
from functools import lru_cache

from sensetally.inventory.inventory import Inventory
from sensetally.language.base import Language
from sensetally.plain_types import ANY_POS, PARTS_OF_SPEECH, Lemma, fold
from sensetally.usages.expressions import REFLEXIVE, Expressions

VARIANTS = 3
NO_WORD = -1
_LONGEST_FORM = 100
_MOST_BASES = 3


class Inflection(IntEnum):
    """What the network must say of a word for it to be a usage of a lemma."""

    ABSENT = 0
    PRESENT = 1
    EITHER = 2


class Forms:
    def __init__(self, inventory: Inventory, language: Language, expressions: Expressions) -> None:
        self._numbers = inventory.numbers
        self._language = language
        self._words = expressions.words
        self.analyse = lru_cache(maxsize=400_000)(self._analyse)

    def _analyse(self, written: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Its readings as a flat run of (lemma, inflection, cost); and its words in the trie."""
        readings: list[int] = []
        words: list[str] = []
        for form in self._language.spellings(fold(written)) if len(written) < _LONGEST_FORM else []:
            bases = list(self._language.bases(form))
            readings = readings or self._readings(form, bases)
            words += [form, *[REFLEXIVE] * (form in self._language.reflexives)]
            words += [base.word for base in bases if self._may_be_base(base)]
        known = [self._words[word] for word in dict.fromkeys(words) if word in self._words]
        return tuple(readings), (*known, *[NO_WORD] * VARIANTS)[:VARIANTS]

    def _may_be_base(self, base: Lemma) -> bool:
        """Keeps `uses` from being `us`; a small dictionary may have `hot dog` but not `dog`."""
        return base in self._numbers or len(base.word) > 2

    def _readings(self, form: str, bases: list[Lemma]) -> list[int]:
        readings: list[int] = []
        for pos in (*PARTS_OF_SPEECH, ANY_POS):
            words = [word for word, its in bases if its == pos or ANY_POS in (its, pos)]
            own = self._numbers.get(Lemma(form, pos))
            if not words and own is None:
                continue
            numbers = (self._numbers.get(Lemma(word, pos)) for word in dict.fromkeys(words))
            listed = [number for number in numbers if number is not None][:_MOST_BASES]
            if listed and own is not None and self._language.is_mere_form(own):
                own = None
            # `found` may be the past of `find` even where the dictionary has no `find`.
            has_unlisted = pos == "v" and bool(words) and not self._language.guesses_bases
            is_contested = own is not None and (bool(listed) or has_unlisted)
            # With no part of speech to go by, only its inflection keeps `banker` from `bank`.
            is_asked = (is_contested or pos == ANY_POS) and self._language.tagger_sees_inflection
            if own is not None:
                readings += (
                    own,
                    Inflection.ABSENT if is_asked and is_contested else Inflection.EITHER,
                    0,
                )
            for cost, number in enumerate(listed, is_contested and not is_asked):
                readings += number, Inflection.PRESENT if is_asked else Inflection.EITHER, cost
        return readings
