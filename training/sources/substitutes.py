"""CoInCo, as a dictionary whose definitions are the words that people gave as substitutes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from sensetally.corpus.tagged import read_tag
from sensetally.files.streams import Source
from sensetally.plain_types import PARTS_OF_SPEECH, Concept, Span, Tag, fold
from training.items import Entries, Entry, Item, Lesson, SenseLabel, example

_WORDS_A_GLOSS, _MOST_A_LESSON = 4, 16


def substitute_lessons(path: Path, entries: Entries) -> Iterator[Lesson]:
    """Usages whose substitutes overlap have one sense."""
    for (word, pos), usages in _usages(path).items():
        senses: list[Counter[str]] = []
        lesson = []
        for span, given in usages[:_MOST_A_LESSON]:
            shared = [(given & own).total() / given.total() for own in senses]
            if not any(shared):
                senses.append(given)
                lesson.append(example(*span, len(entries), len(senses) - 1))
            elif max(shared) >= 0.3:
                lesson.append(example(*span, len(entries), shared.index(max(shared))))
        if len(senses) > 1:
            glosses = (", ".join(w for w, _ in own.most_common(_WORDS_A_GLOSS)) for own in senses)
            entries.add(Entry(fold(word), pos, [Concept((word,), gloss) for gloss in glosses]))
            yield lesson


def _usages(path: Path) -> dict[tuple[str, str], list[tuple[Span, Counter[str]]]]:
    usages = defaultdict(list)
    for sentence in Source(path).xml().iter("sent"):
        item, at = Item(" ".join(sentence.findtext("targetsentence", "").split())), 0
        for token in sentence.iter("token"):
            form, tag = token.get("wordform", ""), read_tag(token.get("posTT", ""))
            if (start := item.text.find(form, at)) < 0:
                continue
            at = start + len(form)
            given = Counter({s.attrib["lemma"]: int(s.attrib["freq"]) for s in token.iter("subst")})
            if given and tag < Tag.NAME and token.get("problematic") == "no":
                span = item.around(SenseLabel(start, at, 0, 0))
                usages[token.attrib["lemma"], PARTS_OF_SPEECH[tag]].append((span, given))
    return usages
