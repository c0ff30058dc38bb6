"""Wiktionary and Webster's: definitions in other styles, with their editors' examples."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

from sensetally.files.streams import Source
from sensetally.language.base import Language
from sensetally.language.registry import find_word
from sensetally.plain_types import Concept, fold, parse_pos
from training.items import Entries, Entry, Lesson, example
from training.sources.wordnet import word_label

_MARKUP = re.compile(r"<[^>]*>|''+|\[[^\]]*\]")
_CROSS_REFERENCE = re.compile(r"(\(.*?\) )?(Same as|See |Alternative|Obsolete \w+ of|Misspelling)")
_HELD_OUT_OF = 20
_MOST_A_SENSE, _MOST_A_LESSON = 3, 16
_LONGEST_EXAMPLE = 260


def is_held_out(word: str) -> bool:
    """A twentieth of the headwords, whose examples serve for tuning."""
    return zlib.crc32(word.encode()) % _HELD_OUT_OF == 1


def dictionary_lessons(path: Path, language: Language, entries: Entries) -> Iterator[Lesson]:
    """Each ambiguous entry's examples. A sense that has one is taken to be a little commoner."""
    grouped = defaultdict(list)
    for row in map(json.loads, Source(path).lines()):
        if (pos := parse_pos(row["pos"])) and (gloss := _plain(row["definition"])):
            grouped[row["lemma"], pos].append((gloss, row["examples"]))
    for (word, pos), senses in grouped.items():
        if len(senses) < 2 or not any(texts for _, texts in senses):
            continue
        counts = [0.3 * min(len(texts), _MOST_A_SENSE) for _, texts in senses]
        entry = Entry(
            fold(word), pos, [Concept((word,), gloss) for gloss, _ in senses], None, counts
        )
        lesson = [
            example(text, *span, len(entries), place, word_label(text, *span, entry))
            for place, (gloss, texts) in enumerate(senses)
            if not _CROSS_REFERENCE.match(gloss)
            for text in map(_plain, texts[:_MOST_A_SENSE])
            if " " in text and len(text) < _LONGEST_EXAMPLE
            if (span := find_word(language, word, text))
        ]
        if lesson:
            entries.add(entry)
            yield from map(list, batched(lesson, _MOST_A_LESSON))


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())
