"""Unlabelled usages of WordNet's lemmas, for one model to imitate another on."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

from sensetally.files.streams import Source
from training.items import NO_SENSE, Lesson, example
from training.sources.wordnet import WordNet

_OF_ITS_PARAGRAPHS, _CHARACTERS_A_SENTENCE = 0.5, range(40, 230)
_USAGES_A_SENSE, _MOST_USAGES, _USAGES_A_LESSON = 5, 48, 12
_LABELS_A_SENTENCE = 3


def wikipedia_lessons(folder: Path, wordnet: WordNet, tested: Iterable[str]) -> Iterator[Lesson]:
    """Words with more senses get more usages. Sentences among those `tested` are left out."""
    barred, rng, found = set(map(_letters, tested)), random.Random(0), defaultdict(list)
    sentences = [
        sentence
        for path in sorted(folder.glob("enwiki*"))
        for line in Source(path).lines()
        if not line.startswith("<") and rng.random() < _OF_ITS_PARAGRAPHS
        for sentence in map(str.strip, wordnet.language.sentences(line))
        if len(sentence) in _CHARACTERS_A_SENTENCE and _letters(sentence) not in barred
    ]
    rng.shuffle(sentences)
    room = [
        min(_USAGES_A_SENSE * len(entry.senses), _MOST_USAGES)
        if len(entry.senses) > 1
        else 4 * ("_" in entry.word)
        for entry in wordnet.entries[: len(wordnet.inventory.lemmas)]
    ]
    for text, candidates in zip(sentences, wordnet.candidates(sentences), strict=True):
        wanted = [
            one for one in candidates if room[one[0]] and (not one[1] or text[one[1]].islower())
        ]
        for entry, start, end, _ in rng.sample(wanted, min(len(wanted), _LABELS_A_SENTENCE)):
            room[entry] = max(room[entry] - 1, 0)
            found[entry].append(example(text, start, end, entry, NO_SENSE))
    for own in found.values():
        yield from map(list, batched(own, _USAGES_A_LESSON))


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
