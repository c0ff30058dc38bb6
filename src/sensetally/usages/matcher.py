"""Proposes every reading of every span: each lemma that a word may be a form of, and each
expression that some words may make up. The model chooses among them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from sensetally.inventory.inventory import Inventory
from sensetally.language.base import Language
from sensetally.language.tokens import is_alphabetic
from sensetally.plain_types import ANY_POS, PARTS_OF_SPEECH, Array, Lemma, Tag, Token, fold
from sensetally.stats.ragged import ranges
from sensetally.usages.expressions import Expressions
from sensetally.usages.forms import NO_WORD, VARIANTS, Forms, Inflection

GIVEN = -1
"""The cost of a reading that came with the corpus."""
ANY_TAG = len(PARTS_OF_SPEECH)
_BOUNDARY = " \0 "
_LONGEST_EXPRESSION = 60
_PRONOUN_WITHIN = range(-3, 3)
_COLUMNS = ("lemma", "first", "last", "inflection", "cost")
_READING = np.dtype([*((name, np.int32) for name in _COLUMNS), ("skipped", np.int64)])
_Analyses = Sequence[Sequence[Token] | None]


@dataclass(frozen=True)
class Matches:
    """The tokens of some sentences, and their readings, in order of their first tokens."""

    token_rows: Array
    token_starts: Array
    token_ends: Array
    readings: Array
    """`first` and `last` are tokens, and `cost` says how far-fetched the forms are. `skipped` has a
    bit for each token from the first on, which is set for those that interrupt an expression."""

    def spans(self, readings: Array) -> Array:
        """(3, readings): the sentence, the start and the end."""
        first, last = readings["first"], readings["last"]
        return np.stack([self.token_rows[first], self.token_starts[first], self.token_ends[last]])

    def in_expressions(self) -> Array:
        """For each reading, whether it is an expression or one of the words of one."""
        several = self.readings[self.readings["last"] > self.readings["first"]]
        inside = np.zeros(len(self.token_rows), bool)
        inside[words_of(several[several["cost"] != GIVEN])[1]] = True
        found: Array = inside[self.readings["first"]]
        return found


def words_of(readings: Array) -> tuple[Array, Array]:
    """Each reading's number, once for each of its tokens; and those tokens."""
    sizes = readings["last"] - readings["first"] + 1
    owners, places = np.arange(len(readings)).repeat(sizes), ranges(0 * sizes, sizes)
    own = readings["skipped"][owners] >> places & 1 == 0
    return owners[own], (readings["first"][owners] + places)[own]


class Matcher:
    def __init__(
        self, inventory: Inventory, language: Language, *, high_recall: bool, names: bool
    ) -> None:
        self._number_of = inventory.number_of
        self._language = language
        self._expressions = Expressions(inventory, language, loose=high_recall)
        self._forms = Forms(inventory, language, self._expressions)
        columns = {pos: tag for tag, pos in enumerate((*PARTS_OF_SPEECH, ANY_POS))}
        self.pos = np.array([columns[pos] for _, pos in inventory.lemmas], int)
        """For each lemma, its `Tag`, or `ANY_TAG`."""
        self.may_be_name = np.zeros(len(self.pos), bool)
        self.may_be_name[inventory.names if names else inventory.either_case] = True
        self.may_be_name &= np.isin(self.pos, (Tag.NOUN, ANY_TAG))
        self._needs_pronoun = np.array(language.reflexive_verbs(), int)

    def match(self, texts: Sequence[str], analyses: _Analyses = ()) -> Matches:
        """`analyses` holds, for each sentence, the tokens that came with the corpus, if any."""
        tokens, starts, ends = self._language.tokens(_BOUNDARY.join(texts) + _BOUNDARY)
        bases = np.cumsum([0, *(len(text) + len(_BOUNDARY) for text in texts)])
        rows = np.searchsorted(bases, starts, "right") - 1

        distinct: defaultdict[str, int] = defaultdict(count().__next__)
        forms = np.fromiter(map(distinct.__getitem__, tokens), np.int64, len(tokens))
        readings, variants = zip(*map(self._forms.analyse, distinct), strict=True)
        words = np.fromiter(chain.from_iterable(variants), np.int64).reshape(-1, VARIANTS)[forms]
        is_word = np.array([form[-1].isalnum() or is_alphabetic(form) for form in distinct])[forms]
        single = self._with_their_pronouns(_single_words(readings, forms), tokens)
        opens = np.array([form in self._language.before_infinitives for form in distinct])[forms]
        single = self._as_infinitives(single, np.roll(opens, 1)[single["first"]])
        several = self._find_expressions(words, forms == distinct.get("-", -1), is_word)
        if any(analyses):
            untagged = ~np.array(list(map(bool, analyses)))[rows[single["first"]]]
            single = np.concatenate([self._given(analyses, bases, starts), single[untagged]])
        # One reading for a lemma at a place: the closest fit.
        found = np.concatenate([single, several])
        place = found["first"].astype(np.int64) << 32 | found["lemma"]
        order = np.argsort(place, kind="stable")
        found = found.take(order[np.diff(place[order], prepend=-1) != 0])
        return Matches(rows, starts - bases[rows], ends - bases[rows], found)

    def _with_their_pronouns(self, single: Array, tokens: Sequence[str]) -> Array:
        """`lava` is a form of `lavarse` only beside `se`, or with it attached."""
        pronouns, kept = self._language.reflexives, np.ones(len(single), bool)
        if not pronouns or not len(self._needs_pronoun):
            return single
        endings = tuple(one for one in pronouns if len(one) > 1)
        for place in np.flatnonzero(np.isin(single["lemma"], self._needs_pronoun)).tolist():
            at = int(single["first"][place])
            near = tokens[max(at + _PRONOUN_WITHIN.start, 0) : at + _PRONOUN_WITHIN.stop]
            kept[place] = tokens[at].endswith(endings) or not pronouns.isdisjoint(map(fold, near))
        return single.compress(kept)

    def _as_infinitives(self, single: Array, is_infinitive: Array) -> Array:
        """In `will found`, the verb is not `find`."""
        is_settled = is_infinitive & (self.pos[single["lemma"]] == Tag.VERB)
        is_barred = is_settled & (single["inflection"] == Inflection.PRESENT)
        single["inflection"][is_settled] = Inflection.EITHER
        return single.compress(~is_barred)

    def _find_expressions(self, words: Array, is_hyphen: Array, is_word: Array) -> Array:
        trie = self._expressions
        first, variant = np.nonzero(words != NO_WORD)
        node = trie.openers[words[first, variant]]
        # A walk is a column: its first and latest token, its node, its cost and what it skipped.
        walks = np.stack([first, first, node, variant, np.zeros_like(first)])[:, node > 0]
        found = [np.zeros(0, _READING)]
        while walks.size:
            low = np.searchsorted(trie.end_nodes, walks[2], "left")
            counts = np.searchsorted(trie.end_nodes, walks[2], "right") - low
            first, last, _, cost, skipped = np.repeat(walks, counts, axis=1)
            lemmas = trie.end_lemmas[ranges(low, counts)]
            ended = _readings(lemmas, first, last, Inflection.EITHER, cost, skipped)
            found.append(ended[(skipped == 0) | trie.may_be_apart[lemmas]])
            walks = self._extend(walks, words, is_hyphen, is_word)
        joined = np.concatenate(found)
        return joined[np.lexsort((joined["cost"], joined["skipped"]))]

    def _extend(self, walks: Array, words: Array, is_hyphen: Array, is_word: Array) -> Array:
        """Takes each walk one word further, in every way that the trie allows."""
        trie, forward = self._expressions, np.array([0, 1, 0, 0, 0])[:, None]
        room = _LONGEST_EXPRESSION - trie.gaps_onward[walks[2]]
        walks = walks[:, walks[1] - walks[0] < room] + forward
        # A hyphen may stand for the dictionary's space.
        hyphenated = walks[:, is_hyphen[walks[1]]] + np.array([0, 1, 0, 1, 0])[:, None]
        options, gaps = [walks, hyphenated], [0, 0]
        while walks.size:
            gaps.append(gaps[-1] + 1)
            walks = walks[:, (trie.gaps_onward[walks[2]] >= gaps[-1]) & is_word[walks[1]]]
            walks[4] |= 1 << walks[1] - walks[0]
            options.append(walks := walks + forward)
        walks, gap = np.hstack(options), np.repeat(gaps, [one.shape[1] for one in options])
        walk, variant = np.nonzero(words[walks[1]] != NO_WORD)
        walks = walks[:, walk]
        walks[2] = trie.step(walks[2], words[walks[1], variant])
        walks[3] += variant
        return walks[:, (walks[2] > 0) & (trie.gaps[walks[2]] >= gap[walk])]

    def _given(self, analyses: _Analyses, bases: Array, starts: Array) -> Array:
        """A reading for each tagged token whose lemma is listed."""
        pos_of = dict(zip(Tag, (*PARTS_OF_SPEECH, "n"), strict=False))
        table = [
            (number, base + start, base + end, tag == Tag.NAME)
            for base, tokens in zip(bases.tolist(), analyses, strict=False)
            for start, end, lemma, tag, *_ in map(_with_copula_as_verb, tokens or ())
            if tag in pos_of
            and (number := self._number_of(Lemma(fold(lemma), pos_of[tag]))) is not None
        ]
        lemma, *edges, is_name = np.array(table, np.int64).reshape(-1, 4).T
        first, after = np.searchsorted(starts, edges)
        found = _readings(lemma, first, after - 1, Inflection.EITHER, GIVEN, 0)
        return found.compress((after > first) & ((is_name == 0) | self.may_be_name[lemma]))


def _with_copula_as_verb(token: Token) -> Token:
    """Treebanks take it for an auxiliary, but dictionaries give it senses."""
    return token._replace(tag=Tag.VERB) if token.relation == "cop" else token


def _single_words(readings: Sequence[tuple[int, ...]], forms: Array) -> Array:
    counts = np.fromiter(map(len, readings), np.int64) // 3
    table = np.fromiter(chain.from_iterable(readings), np.int32).reshape(-1, 3)
    lemma, inflection, cost = table[ranges((np.cumsum(counts) - counts)[forms], counts[forms])].T
    tokens = np.repeat(np.arange(len(forms)), counts[forms])
    return _readings(lemma, tokens, tokens, inflection, cost, 0)


def _readings(lemmas: Array, *columns: Array | int) -> Array:
    table = np.empty(len(lemmas), _READING)
    for name, column in zip(_READING.names or (), (lemmas, *columns), strict=True):
        table[name] = column
    return table
