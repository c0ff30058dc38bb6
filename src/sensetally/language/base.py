"""What a language provides. By itself it finds only the forms that the dictionary lists."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np
import sentencex

from sensetally.inventory.inventory import Inventory
from sensetally.inventory.language_codes import language_name
from sensetally.language.lexicon import Lexicon, lexicon_of
from sensetally.language.profile import Slot, profile_of, rewriter
from sensetally.language.tokens import WORD, Tokens, cut, is_alphabetic, joined, token_pattern
from sensetally.plain_types import ANY_POS, PARTS_OF_SPEECH, Lemma, fold

_LEAST_IN_ITS_SCRIPT = 0.3
_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
# Where a word may have been broken: `car- pet`, once the line's end has become a space.
_BREAKS = [
    re.compile(rf"{mark}(?<=[^\s\d].){gap}(?=[^\W\d_])")
    for mark, gap in (*((hyphen, r"\s+") for hyphen in "-\u2010\xad¬"), ("\u200b", ""))
]


class Language:
    code: str
    is_spaced: ClassVar = True
    shortest_topic_word: ClassVar = 3
    tagger_sees_inflection: ClassVar = False
    """Whether the encoder was taught to tell `found` (a city) from `found` (a key)."""
    guesses_bases: ClassVar = False
    """Whether `bases` gives words that may not exist."""

    def __init__(self, inventory: Inventory, code: str | None = None) -> None:
        self._inventory = inventory
        self.code = code or self.code
        self.profile = profile = profile_of(self.code)
        self.particles = word_set(profile.particles)
        """The words that may stand apart from their verb."""
        self.reflexives = word_set(profile.reflexives)
        """The pronouns that may fill a slot of the kind `self`."""
        self.copulas = word_set(profile.copulas)
        self.before_infinitives = word_set(profile.before_infinitives)
        self.slots: Mapping[str, Slot] = {
            word: kind for kind, words in profile.slots.items() for word in words.split()
        }
        """The placeholders in headwords, such as `sth`, each with its kind."""
        self._plain = rewriter(profile.alike)
        """Gives one spelling for all those that are the same word."""

    @cached_property
    def name(self) -> str:
        return language_name(self.code)

    @cached_property
    def lexicon(self) -> Lexicon | None:
        return lexicon_of(self.code)

    @cached_property
    def stopwords(self) -> frozenset[str]:
        """What topic models and collocates leave out."""
        from stopwordsiso import stopwords

        return frozenset(map(fold, stopwords(self.profile.stopwords_of or self.code)))

    @cached_property
    def token(self) -> re.Pattern[str]:
        marks = self.profile.within_words
        word = rf"{WORD}(?:[{marks}]{WORD})*" if marks else WORD
        return token_pattern(word + r"(?:['’](?=\w))?" * self.profile.elision)

    def sentences(self, paragraph: str) -> list[str]:
        """Pieces of the paragraph, in order."""
        return list(sentencex.segment(self.code, paragraph))

    def tokens(self, text: str) -> Tokens:
        """Each word and each mark of punctuation. A word that a line's end broke is whole in
        `forms`, and its span covers both halves."""
        tokens = cut(text, self.token)
        return joined(tokens, sorted(self._respelled(text, tokens)))

    def knows(self, form: str) -> bool:
        """Whether a folded form is a word of the dictionary or of the language."""
        if self._lists(form) or (self.lexicon and self.lexicon.knows(form)):
            return True
        return form in self._inventory.irregular_forms

    def _lists(self, word: str, pos: str | None = None) -> bool:
        wanted = (*(pos or PARTS_OF_SPEECH), ANY_POS)
        return any((word, one) in self._inventory.numbers for one in wanted)

    def _respelled(self, text: str, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        """The runs of tokens that are one word: the first, the last, and the word."""
        for found in (found for pattern in _BREAKS for found in pattern.finditer(text)):
            first, last = np.searchsorted(tokens.starts, found.span()).tolist()
            if (
                first
                and tokens.ends[first - 1] >= found.start()
                and found.end() in tokens.starts[last : last + 1]
            ):
                head, tail = tokens.forms[first - 1], tokens.forms[last]
                if self._is_one_word(head, tail):
                    yield first - 1, last, head + tail

    def _is_one_word(self, head: str, tail: str) -> bool:
        """True for `car- pet`; false for `well- known`, and for `pre- and post-war`."""
        if not is_alphabetic(head + tail) or (tail[0].isupper() and not head.isupper()):
            return False
        head, tail = fold(head), fold(tail)
        if self._lists(f"{head}-{tail}") and not self._lists(head + tail):
            return False
        if self.knows(head + tail):
            return True
        return tail not in self.stopwords and not (self.knows(head) and self.knows(tail))

    def count_words(self, text: str) -> int:
        return text.count(" ") + bool(text)

    def parts(self, word: str) -> list[str]:
        """The tokens of a dictionary word."""
        return [word] if word.isalnum() else self.token.findall(word.replace("_", " "))

    def spellings(self, form: str) -> list[str]:
        """How a dictionary may spell a folded form, best first."""
        if not self.profile.alike and not self.profile.variants:
            return [form]
        forms = [form, *filter(self.knows, () if self.knows(form) else self._variants(form))]
        alike = (word for one in forms for word in self._spelled_alike.get(self._plain(one), ()))
        return list(dict.fromkeys([*forms, *alike]))

    def _variants(self, form: str) -> Iterator[str]:
        for old, new in self.profile.variants:
            yield re.sub(old, new, form)
            yield from (
                form[: at.start()] + new + form[at.end() :] for at in re.finditer(old, form)
            )

    @cached_property
    def _spelled_alike(self) -> dict[str, list[str]]:
        """The words of the headwords, by their plain spelling."""
        words = (piece for word, _ in self._inventory.lemmas for piece in word.split("_"))
        alike = defaultdict(list)
        for word in dict.fromkeys(words):
            alike[self._plain(word)].append(word)
        return dict(alike)

    def lemmatise(self, form: str) -> str:
        """One guess at a folded form's base."""
        if self.lexicon:
            return self.lexicon.guess(form)
        return next((base.word for base in self._inventory.irregular_forms.get(form, [])), form)

    def bases(self, form: str) -> Iterator[Lemma]:
        """What a folded form may be an inflection of, likeliest first."""
        yield from self._inventory.irregular_forms.get(form, [])
        if self.lexicon and (base := self.lemmatise(form)) != form:
            yield from (Lemma(base, pos) for pos in PARTS_OF_SPEECH)

    def is_mere_form(self, lemma: int) -> bool:
        """Whether a headword that looks like a form of another is no more than that."""
        return False

    def separated(self, word: str) -> tuple[str, str] | None:
        """The verb and the particle that a headword may split into: `rufen`, `an` for `anrufen`."""
        return None

    def reflexive_verbs(self) -> list[int]:
        """The lemmas that `bases` proposes for a plain verb, as `lavarse` for `lava`."""
        return []

    def as_listed(self, word: str, pos: str) -> str:
        """A folded lemma as the dictionary spells it: `ёлка` for a tagger's `елка`."""
        return next((one for one in self.spellings(word) if self._lists(one, pos)), word)

    def lemma_of(self, form: str, pos: str, inflected: bool | None) -> str:
        """The headword of a folded form whose part of speech is known."""
        spellings = self.spellings(form)
        own = [word for word in spellings if self._lists(word, pos)]
        bases = [base.word for word in spellings for base in self.bases(word) if base.pos == pos]
        listed = [word for word in bases if self._lists(word, pos)]
        if inflected is None:
            inflected = not own or self.lemmatise(form) in bases
        inflected |= pos == "v" and not own  # Penn's VBP is `walk`, but also `are`.
        # A plural may be a headword, as `glasses` is; but the past of `find` is never `found`.
        choices = [*listed, *(bases if pos == "v" else ()), *own] if inflected else own
        return next(iter(choices), form)

    def recognises(self, text: str) -> bool | None:
        """Whether a text is in this language, where that is plain at a glance."""
        return None if self.may_write(text) else False

    def may_write(self, text: str) -> bool:
        """False for text in another script than the language's, or else than the headwords'."""
        scripts = self.profile.scripts or "LATIN" * bool(self.lexicon)
        if not scripts:
            initials = {word[0] for word, _ in self._inventory.lemmas if word[0].isalpha()}
            scripts = " ".join({unicodedata.name(one, "").partition(" ")[0] for one in initials})
        return not scripts or share_in_scripts(text, scripts) >= _LEAST_IN_ITS_SCRIPT


def share_in_scripts(text: str, scripts: str) -> float:
    """Of its letters. A script is named by the first word of its letters' names in Unicode."""
    names = tuple(scripts.split())
    own = [unicodedata.name(letter, "").startswith(names) for letter in text if letter.isalpha()]
    return sum(own) / len(own) if own else 1


def without_accents(form: str) -> str:
    """Only of Latin letters: in other scripts a mark may be a vowel."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", form))
    return unicodedata.normalize("NFC", bare)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
