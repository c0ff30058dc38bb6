"""English sentences, words and dictionary forms."""

import re
from collections.abc import Iterator
from functools import cached_property

from sensetally.language.base import Language, without_accents, word_set
from sensetally.language.tokens import WORD, Tokens, token_pattern
from sensetally.plain_types import Lemma, fold

# WordNet's rules of detachment, likeliest first: `hoping` is `hope`, as `hop` would double its p.
_ENDINGS = {
    "n": [("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
          ("shes", "sh"), ("men", "man")],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "a": [("er", "e"), ("est", "e"), ("er", ""), ("est", "")],
    "r": [],
}  # fmt: skip
_SUFFIXES = {pos: tuple(ending for ending, _ in own) for pos, own in _ENDINGS.items()}
_SHORTEST_STEM = 3
_USUAL_STOPWORDS = 0.3
_DROPPED_G = [re.compile(rf"{mark}(?<=\w[iI][nN].)(?!\w)") for mark in "'’"]
_OPEN_QUOTE = re.compile(r"(?<!\w)['‘]\w[^\0]*$")
_LONGEST_QUOTE = 300


class English(Language):
    code = "en"
    token = token_pattern(rf"{WORD}(?:['’][tT]\b)?|['’](?i:s|re|ve|ll|d|m)\b")
    tagger_sees_inflection = True
    stopwords = word_set("""
        a able about above according accordingly across actually after afterwards again against ago
        all allow almost alone along already also although always am among amongst an and another
        any anybody anyone anything anyway anywhere apart appear are around as aside ask at away
        back be because become been before begin behind being below beside besides best better
        between beyond both but by call can cannot certain certainly clearly come consequently
        consider contain could currently definitely describe despite did different do does doing
        done down due during each early eight either else elsewhere enough entirely especially etc
        even eventually ever every everybody everyone everything everywhere exactly example except
        far few find first five follow for former formerly forth four from further furthermore
        generally get give go good had hardly has have having he hence her here hers herself him
        himself his how however i if immediately in include indeed inside instead into is it its
        itself just keep know largely last late later latter least less let like likely little look
        mainly make many may maybe me mean meanwhile merely might more moreover most mostly much
        must my myself name namely near nearly necessary need neither never nevertheless new next
        nine no nobody none nor normally not nothing now nowhere of off often old on once one only
        onto or originally other others otherwise ought our ours ourselves out outside over overall
        own particular particularly per perhaps please plus possible probably provide put quite
        rather really regard regarding relatively respectively same say second see seem self seven
        several shall she should since six so some somebody somehow someone something sometimes
        somewhat somewhere soon still such sure take tell ten tend than that the their theirs them
        themselves then there thereafter thereby therefore these they thing think third this those
        though three through throughout thus till to together too toward towards truly try twice two
        under unless unlike until up upon us use usually various very via want was way we well were
        what whatever when whenever where whereas whereby wherever whether which while who whoever
        whole whom whose why will with within without would yes yet you your yours yourself
    """)

    def _respelled(self, text: str, tokens: Tokens) -> Iterator[tuple[int, int, str]]:
        """Also `runnin'`, but not the end of a quotation: 'wearing thin'."""
        yield from super()._respelled(text, tokens)
        for mark in (found.start() for one in _DROPPED_G for found in one.finditer(text)):
            last = int(tokens.starts.searchsorted(mark, "right")) - 1
            if tokens.starts[last] == mark and self.knows(f"{fold(tokens.forms[last - 1])}g"):
                word = tokens.forms[last - 1]
                is_quoted = _OPEN_QUOTE.search(text, max(mark - _LONGEST_QUOTE, 0), mark)
                if not (is_quoted and self.knows(fold(word))):
                    yield last - 1, last, f"{word}g"

    def is_mere_form(self, lemma: int) -> bool:
        """As `bigger` is, and `better`, with its many senses, is not."""
        return self._inventory.lemmas[lemma].pos == "a" and self._inventory.sense_counts[lemma] == 1

    def recognises(self, text: str) -> bool | None:
        """Most English passes before any table of forms is loaded."""
        words = text.lower().split()
        is_usual = sum(map(self.stopwords.__contains__, words)) > _USUAL_STOPWORDS * len(words)
        return ("the" in words and is_usual and self.may_write(text)) or super().recognises(text)

    def spellings(self, form: str) -> list[str]:
        """WordNet has `cafe`, not `café`."""
        return [form] if form.isascii() else [form, without_accents(form)]

    def bases(self, form: str) -> Iterator[Lemma]:
        irregular = self._irregular(form)
        yield from (lemma for lemma in irregular if lemma.word != form)
        for pos, endings in _ENDINGS.items():
            if not form.endswith(_SUFFIXES[pos]):
                continue
            if form.endswith("ss") or Lemma(form, pos) in irregular:
                continue  # Listed as its own base, which is how WordNet blocks a rule.
            is_lemma = Lemma(form, pos) in self._inventory.numbers
            for ending, replacement in endings:
                if form.endswith(ending):
                    stem = form.removesuffix(ending) + replacement
                    if len(stem) >= (_SHORTEST_STEM if is_lemma else 2):
                        yield Lemma(stem, pos)

    def _irregular(self, form: str) -> list[Lemma]:
        if self._lists_irregular_forms:
            return self._inventory.irregular_forms.get(form, [])
        # A dictionary that lists few irregular forms or none borrows a lemmatiser's.
        return list(super().bases(form))

    @cached_property
    def _lists_irregular_forms(self) -> bool:
        return all(form in self._inventory.irregular_forms for form in ("went", "mice"))
