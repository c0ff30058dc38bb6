"""The vectors of a dictionary's senses, made on demand and cached."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched, chain

import numpy as np

from sensetally.encoder.runtime import Encoder
from sensetally.files.blob_cache import BlobCache
from sensetally.files.cache import digest
from sensetally.inventory.inventory import Inventory
from sensetally.language.base import Language
from sensetally.language.registry import find_word
from sensetally.plain_types import Array, Concept, Span, fold
from sensetally.sense_model.calibration import Calibration
from sensetally.sense_model.definitions import definition, in_both_languages
from sensetally.sense_model.vectors import definition_vectors, less_its_part, usage_vectors
from sensetally.stats.ragged import Runs, ranges
from sensetally.stats.vectors import unit

_FORMAT = 2
_LEMMAS_AT_ONCE = 500
_MOST_EXAMPLES, _MOST_RELATED = 6, 6
_PAIRS_AT_ONCE = 2048  # More fall out of the processor's cache.
Entry = tuple[str, Sequence[Concept]]
"""A lemma's word, and its senses."""


@dataclass(frozen=True)
class Parts:
    """What the dictionary says of some senses, as vectors. Zeros stand for what it lacks."""

    definitions: Array
    examples: Array
    related: Array
    commonness: Array

    def blended(self, calibration: Calibration) -> Array:
        more = calibration.examples * self.examples + calibration.related * self.related
        return unit(self.definitions + more)


@dataclass(frozen=True)
class Fits:
    """Some usages against the senses of their lemmas."""

    runs: Runs
    cosines: Array
    senses: Array
    """For each cosine, its row of `vectors`."""
    vectors: Array


class SenseVectors:
    def __init__(
        self, inventory: Inventory, language: Language, encoder: Encoder, calibration: Calibration
    ) -> None:
        self.inventory, self._language, self._encoder = inventory, language, encoder
        self._calibration, self._key = calibration, inventory.entry_key
        model, blend = encoder.weights.fingerprint, (calibration.examples, calibration.related)
        name = digest(_FORMAT, inventory.unedited.fingerprint, model, *blend)
        self._by_lemma, self._by_text = BlobCache(f"senses-{name}"), BlobCache(f"texts-{model}")

    def unprepared(self, lemmas: Iterable[int]) -> list[int]:
        """The lemmas whose senses have no vectors yet."""
        known = self._by_lemma.keys()
        return [n for n in lemmas if self.inventory.sense_counts[n] and self._key(n) not in known]

    def of(self, lemmas: Sequence[int]) -> list[Array]:
        """For each lemma, which must have senses: their vectors, each with its commonness."""
        return np.split(*self._table(lemmas))[1:] if lemmas else []

    def fits(self, lemmas: Array, usages: Array) -> Fits:
        distinct, places = np.unique(lemmas, return_inverse=True)
        table, firsts = self._table(distinct.tolist())
        runs = Runs(np.diff(firsts, append=len(table))[places])
        senses, owners = ranges(firsts[places], runs.sizes), runs.spread(np.arange(len(usages)))
        cosines = np.empty(len(senses), np.float32)
        for at in range(0, len(senses), _PAIRS_AT_ONCE):
            part = slice(at, at + _PAIRS_AT_ONCE)
            cosines[part] = np.einsum(
                "pw,pw->p", usages[owners[part], :-1], table[senses[part], :-1]
            )
        return Fits(runs, cosines, senses, table[:, :-1])

    def parts(self, entries: Sequence[Entry]) -> Parts:
        """Of all their senses, one after another."""
        own, examples, words, related = [], [], [], []
        for word, concepts in entries:
            for concept in concepts:
                text, start, end = span = self._definition(word, concept)
                own.append([span])
                examples.append(self._examples(word, concept))
                words.append([(text[start:end], 0, end - start)] * bool(examples[-1]))
                # They help to tell senses apart, and are not worth their cost where there is one.
                linked = concept.related[: _MOST_RELATED * (len(concepts) > 1)]
                near = map(self.inventory.concept, linked)
                related.append([self._definition(fold(c.words[0]), c) for c in near if c.words])
        define = partial(self._means, "definition", partial(definition_vectors, self._encoder))
        read = partial(self._means, "usage", partial(usage_vectors, self._encoder, self._language))
        defined = define(own)
        shown, alone, linked_to = (
            np.broadcast_to(means, defined.shape)[:, :-1]
            for means in (read(examples), read(words), define(related))
        )
        return Parts(defined[:, :-1], less_its_part(shown, alone), linked_to, defined[:, -1])

    def _table(self, lemmas: Sequence[int]) -> tuple[Array, Array]:
        """The lemmas' senses, one after another, and where each lemma's begin."""
        stored = self._by_lemma.get(map(self._key, lemmas))
        for missing in batched([n for n in lemmas if self._key(n) not in stored], _LEMMAS_AT_ONCE):
            self._by_lemma.put(fresh := self._make(missing))
            stored |= fresh
        runs = Runs(np.array([self.inventory.sense_counts[lemma] for lemma in lemmas]))
        packed = np.frombuffer(b"".join(stored[self._key(lemma)] for lemma in lemmas), "<f2")
        return packed.reshape(runs.sizes.sum(), -1).astype(np.float32), runs.firsts

    def _make(self, lemmas: Sequence[int]) -> dict[str, bytes]:
        inventory = self.inventory
        entries = [
            (inventory.lemmas[n].word, [inventory.concept(s.concept) for s in inventory.senses(n)])
            for n in lemmas
        ]
        parts = self.parts(entries)
        table = np.column_stack([parts.blended(self._calibration), parts.commonness]).astype("<f2")
        each = np.split(table, np.cumsum([len(concepts) for _, concepts in entries]))
        return {self._key(n): own.tobytes() for n, own in zip(lemmas, each, strict=False)}

    def _definition(self, word: str, concept: Concept) -> Span:
        if concept.english is not None:
            concept = in_both_languages(word, concept, self.inventory.concept(concept.english))
        return definition(word, concept)

    def _examples(self, word: str, concept: Concept) -> list[Span]:
        """With the span of the word, or of a synonym. One that has neither tells little."""
        words, spans = dict.fromkeys([word, *concept.words]), []
        for text in concept.examples[:_MOST_EXAMPLES]:
            found = (find_word(self._language, one, text) for one in words)
            spans += [(text, *span) for span in [next(filter(None, found), None)] if span]
        return spans

    def _means(
        self, kind: str, encode: Callable[[list[Span]], Array], lists: list[list[Span]]
    ) -> Array:
        """Always through the cache's rounding, so that a warm run equals a cold one."""
        keys = {span: digest(kind, *span) for span in chain(*lists)}
        if not keys:
            return np.zeros((1, 1), np.float32)
        stored = self._by_text.get(keys.values())
        if missing := [span for span, key in keys.items() if key not in stored]:
            rows = zip(missing, encode(missing).astype("<f2"), strict=True)
            self._by_text.put(fresh := {keys[span]: row.tobytes() for span, row in rows})
            stored |= fresh
        sizes = np.array(list(map(len, lists)))
        packed = np.frombuffer(b"".join(stored[keys[span]] for span in chain(*lists)), "<f2")
        vectors = packed.reshape(sizes.sum(), -1).astype(np.float32)
        means = np.zeros((len(lists), vectors.shape[1]), np.float32)
        means[sizes > 0] = Runs(sizes[sizes > 0]).sum(vectors) / sizes[sizes > 0, None]
        return means
