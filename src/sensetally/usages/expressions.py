"""The headwords of several tokens, as a trie that many places in a text can walk at once."""

from collections.abc import Iterator

import numpy as np

from sensetally.inventory.inventory import Inventory
from sensetally.language.base import Language
from sensetally.plain_types import ANY_POS, Array, Lemma

REFLEXIVE = "\0self"
"""Stands for any reflexive pronoun."""
_IN_A_SLOT = {"owner": 3, "phrase": 4}
_BEFORE_A_PARTICLE, _BESIDE_A_PRONOUN, _IN_A_CLAUSE, _LOOSELY = 4, 3, 12, 3
_Pattern = list[tuple[str, int]]
"""Words, each with how many others may come before it."""


class Expressions:
    def __init__(self, inventory: Inventory, language: Language, *, loose: bool) -> None:
        """If `loose`, words may come between those of any expression."""
        self.words: dict[str, int] = {}
        self.may_be_apart = np.zeros(len(inventory.lemmas), bool)
        edges: dict[int, int] = {}
        ends, gaps, onward = [], [0], [0]
        for number, lemma in enumerate(inventory.lemmas):
            for pattern in _patterns(lemma, language):
                node = 0
                for word, own in pattern:
                    edge = node << 32 | self.words.setdefault(word, len(self.words))
                    child = edges.setdefault(edge, len(gaps))
                    if child == len(gaps):
                        gaps.append(0)
                        onward.append(0)
                    if node and (gap := max(own, _LOOSELY * loose)):
                        gaps[child], onward[node] = max(gaps[child], gap), max(onward[node], gap)
                        self.may_be_apart[number] = True
                    node = child
                ends.append((node, number))
        self.gaps, self.gaps_onward = np.array(gaps), np.array(onward)
        """For each node, how many tokens may come before its word, and before any next one."""
        edges[np.iinfo(np.int64).max] = 0  # So that a search never runs off the end.
        keys = np.fromiter(edges, np.int64)
        order = np.argsort(keys)
        self._edges, self._children = keys[order], np.fromiter(edges.values(), np.int64)[order]
        self.end_nodes, self.end_lemmas = np.array(sorted(ends), np.int64).reshape(-1, 2).T.copy()
        self.openers = self.step(np.zeros(len(self.words), np.int64), np.arange(len(self.words)))

    def step(self, nodes: Array, words: Array) -> Array:
        """The node that each word leads to, or 0."""
        keys = nodes << 32 | words
        places = np.searchsorted(self._edges, keys)
        return np.where(self._edges[places] == keys, self._children[places], 0)


def _patterns(lemma: Lemma, language: Language) -> Iterator[_Pattern]:
    may_be_verb = lemma.pos in ("v", ANY_POS)
    if may_be_verb and (halves := language.separated(lemma.word)):
        verb, particle = halves
        yield [(verb, 0), (particle, _IN_A_CLAUSE)]
        if marker := language.profile.after_particle:
            yield [(particle, 0), (marker, 0), (verb, 0)]
    if len(parts := language.parts(lemma.word)) < 2:
        return
    pattern = _with_slots(lemma.word, language) or [(part, 0) for part in parts]
    if may_be_verb and len(pattern) > 1:
        (verb, _), (second, gap), *rest = pattern
        if second in language.particles and verb not in language.copulas:
            pattern[1] = second, max(gap, _BEFORE_A_PARTICLE)
        elif verb == REFLEXIVE:  # `sich freuen`, and `er freut sich`.
            pattern[1] = second, max(gap, _BESIDE_A_PRONOUN)
            yield [(second, 0), (verb, _BESIDE_A_PRONOUN), *rest]
    yield pattern


def _with_slots(word: str, language: Language) -> _Pattern:
    """Nothing, where the headword has no placeholder, or has little else."""
    pieces = word.split("_")
    kinds = [language.slots.get(piece.strip("()[],").partition("/")[0]) for piece in pieces]
    own = [piece for piece, kind in zip(pieces, kinds, strict=True) if not kind]
    # In `something else` and `be something`, the word is meant as it stands.
    if not any(kinds) or not own or (kinds[0] == "phrase" or own[0] in language.copulas):
        return []
    pattern, gap = [], 0
    for piece, kind in zip(pieces, kinds, strict=True):
        if kind in _IN_A_SLOT:
            gap += _IN_A_SLOT[kind]
            continue
        for part in [REFLEXIVE] if kind else language.parts(piece):
            pattern.append((part, gap))
            gap = 0
    return pattern
