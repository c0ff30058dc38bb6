"""A language whose forms simplemma knows. Every lemma that a form may come from is proposed, and
the model chooses among them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from sensetally.inventory.inventory import Inventory
from sensetally.language.base import Language
from sensetally.language.endings import endings_of
from sensetally.language.lexicon import Lexicon
from sensetally.language.profile import Rewrites, rewriter
from sensetally.plain_types import ANY_POS, PARTS_OF_SPEECH, Lemma

_ACUTE = str.maketrans("áéíóú", "aeiou")
_SHORTEST_VERB, _SHORTEST_MODIFIER, _SHORTEST_HEAD = 3, 2, 4
# The least share of like words that must have such a form, for a headword to be proposed.
_FOR_UNKNOWN_FORMS = dict.fromkeys("nva", 0.05)
_FOR_VERBS = {"v": 0.1}
_FOR_FORMS_OF_OTHERS = _FOR_VERBS | {"a": 0.15, "n": 0.4}
_FOR_LEMMAS = _FOR_FORMS_OF_OTHERS | {"n": 0.8}


class Inflecting(Language):
    lexicon: Lexicon
    tagger_sees_inflection = guesses_bases = True

    def __init__(self, inventory: Inventory, code: str) -> None:
        super().__init__(inventory, code)
        self._without_pronoun = rewriter(self.profile.reflexive_headword)
        self._prefixes = sorted(self.particles, key=lambda one: (-len(one), one))
        if inventory.lemmas:  # Now, or each worker would learn them for itself.
            self._endings = endings_of(self.lexicon)

    def bases(self, form: str) -> Iterator[Lemma]:
        known = self._in_table(form)
        found = [
            *self._inventory.irregular_forms.get(form, []),
            *self._as_lemmas([form, *known], PARTS_OF_SPEECH),
            *self._as_lemmas(self._verbs_behind(form, known), ["v"]),
        ]
        if self._headwords:
            found += self._rivals(form, known) if known else self._of_unknown(form)
        return (lemma for lemma in dict.fromkeys(found) if lemma.word != form)

    def separated(self, word: str) -> tuple[str, str] | None:
        word, profile = self._plain_verb(word), self.profile
        for particle in filter(word.startswith, self._prefixes * profile.separable):
            verb = word.removeprefix(particle)
            if len(verb) >= _SHORTEST_VERB and (
                self._lists(verb, "v") or verb in self._in_table(verb)
            ):
                is_doubtful = particle in profile.seldom_apart.split()
                if not is_doubtful or self.lexicon.knows(
                    particle + profile.infinitive_infix + verb
                ):
                    return verb, particle
        return None

    def reflexive_verbs(self) -> list[int]:
        return [
            number
            for number, (word, pos) in enumerate(self._inventory.lemmas)
            if pos == "v" and self._plain_verb(word) != word
        ]

    def _in_table(self, form: str) -> list[str]:
        found, plain = self.lexicon.lemmas(form), self._plain(form)
        return found if found or plain == form else self.lexicon.lemmas(plain)

    def _as_lemmas(self, words: Sequence[str], kinds: Sequence[str]) -> Iterator[Lemma]:
        """Each word as it is, listed or not, and as the dictionary spells it."""
        for word in words:
            yield from (Lemma(word, pos) for pos in kinds)
            yield from (one for one in self._listed_as(word) if one.pos in (*kinds, ANY_POS))

    def _verbs_behind(self, form: str, known: list[str]) -> list[str]:
        """What is left without clitics: `dar` of `dárselo`. Of a known form only an infinitive is
        taken, so that `parte` stays whole."""
        stems = _rewritten(form, self.profile.verb_forms)
        stems += [bare for stem in stems if (bare := stem.translate(_ACUTE)) != stem]
        inflected = [] if known else [verb for stem in stems for verb in self._in_table(stem)]
        verbs = [*stems, *_rewritten(form, self.profile.participles)]
        listed = [verb for verb in verbs if self._listed_as(verb)]
        return [*listed, *map(self._plain_verb, [*known, *inflected])]

    def _rivals(self, form: str, known: list[str]) -> Iterator[Lemma]:
        """The headwords that lost this form to another lemma of the table."""
        for lemma in self._by_analogy(form, _FOR_LEMMAS if form in known else _FOR_FORMS_OF_OTHERS):
            if _likely_pos(lemma, form) in "va" or not any(
                self._is_derived(word, lemma) for word in known
            ):
                yield lemma
        sisters = (verb for one in self._endings.sisters(form) for verb in self.lexicon.lemmas(one))
        yield from (one for verb in sisters for one in self._listed_as(verb) if one.pos in "vx")
        # The table takes `conocidas` back only as far as the adjective `conocido`.
        for word in (word for word in known if word == form or not self._lists(word, "v")):
            for one in [word] * (word != form) + _rewritten(word, self.profile.participles):
                yield from self._by_analogy(one, _FOR_VERBS)
                verbs = (own for verb in self._in_table(one) for own in self._listed_as(verb))
                yield from (verb for verb in verbs if verb.pos == "v")

    def _is_derived(self, word: str, noun: Lemma) -> bool:
        """`casa` is a lemma of its own, though adjectives would make it a form of `caso`."""
        bases = (base for base, _ in self._endings.lemmas(word))
        return not word.startswith(noun.word) and noun.word in bases

    def _of_unknown(self, form: str) -> Iterator[Lemma]:
        yield from self._by_analogy(form, _FOR_UNKNOWN_FORMS)
        for cut in range(_SHORTEST_MODIFIER, len(form) - _SHORTEST_HEAD + 1):
            for head in self.lexicon.lemmas(form[cut:]):  # A compound inflects as its last part.
                yield from self._listed_as(form[:cut] + head)
        # simplemma knows about prefixes, but would also cut a compound down to its first part.
        guess = self.lexicon.guess(form)
        lost = form.removeprefix(guess)
        if lost == form or len(lost) < _SHORTEST_HEAD or not lost.isalpha():
            yield from self._as_lemmas([guess], PARTS_OF_SPEECH)

    def _by_analogy(self, form: str, least: Mapping[str, float]) -> list[Lemma]:
        """The headwords that may have this form, likeliest first."""
        found = [
            (-share, lemma)
            for word, share in self._endings.lemmas(form)
            for lemma in self._listed_as(word)
            if share >= least.get(_likely_pos(lemma, form), math.inf)
        ]
        return [lemma for _, lemma in sorted(found)]

    def _listed_as(self, word: str) -> Sequence[Lemma]:
        return self._headwords.get(self._plain(word), ())

    @cached_property
    def _headwords(self) -> dict[str, list[Lemma]]:
        """By the word that a text has for them: `lavarse` is under `lavar`, and `anrufen` also
        puts `rufen` there."""
        headwords = defaultdict(list)
        for lemma in self._inventory.lemmas:
            word = self._plain_verb(lemma.word) if lemma.pos in "vx" else lemma.word
            if "_" not in word:
                headwords[self._plain(word)].append(lemma)
            if lemma.pos in "vx" and (halves := self.separated(word)):
                headwords[self._plain(halves[0])].append(Lemma(halves[0], "v"))
        return {word: list(dict.fromkeys(own)) for word, own in headwords.items()}

    def _plain_verb(self, word: str) -> str:
        """Without its reflexive pronoun."""
        if "_" not in (word := self._without_pronoun(word)):
            return word
        return "_".join(w for w in word.split("_") if self.slots.get(w.strip("()[],")) != "self")


def _likely_pos(lemma: Lemma, form: str) -> str:
    """Where the dictionary gives none, a lemma that is longer than its form is mostly a verb."""
    if lemma.pos != ANY_POS:
        return lemma.pos
    return "v" if len(lemma.word) > len(form) else "n"


def _rewritten(form: str, rewrites: Rewrites) -> list[str]:
    results = (re.sub(old, new, form, count=1) for old, new in rewrites)
    return [one for one in dict.fromkeys(results) if one != form and len(one) > 1]
