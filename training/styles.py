"""The same sentence or entry, as another writer might have set it down."""

import random
import re

from sensetally.plain_types import Concept, fold
from training.items import Entry

_LONGEST_GLOSS = 220
_LABEL = re.compile(r"^\([^)]*\) ")
_SHORT_FORMS = {"someone": "sb", "somebody": "sb", "something": "sth"}


def recased(text: str, rng: random.Random) -> str:
    """Headings, chat and dictionaries' examples all break the rules of letter case."""
    chance = rng.random()
    if chance < 0.06:
        changed = re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].upper(), text)
    elif chance < 0.1:
        changed = text.lower() if chance < 0.085 else text.upper()
    elif chance < 0.55:
        changed = text[:1].upper() + text[1:]
    else:
        changed = text
    return changed if len(changed) == len(text) else text


def restyled(entry: Entry, patterns: dict[int, str], rng: random.Random) -> list[Concept]:
    """The senses in `patterns`, all in one style."""
    is_bare, is_brief, abbreviates, has_to, is_unlabelled, has_patterns, is_thesaurus = (
        rng.random() < chance for chance in (0.55, 0.3, 0.3, 0.3, 0.25, 0.25, 0.07)
    )
    senses = []
    for place, pattern in patterns.items():
        concept = entry.senses[place]
        gloss = _LABEL.sub("", concept.gloss) if is_unlabelled else concept.gloss
        if is_brief and (cut := re.search(r"[;.:] ", gloss[25:])):
            gloss = gloss[: 25 + cut.start()]
        if len(gloss) > _LONGEST_GLOSS:
            gloss = gloss[:_LONGEST_GLOSS].rsplit(" ", 1)[0]
        if abbreviates:
            gloss = re.sub("|".join(_SHORT_FORMS), lambda word: _SHORT_FORMS[word[0]], gloss)
        if has_to and entry.pos == "v" and entry.meanings and gloss[:1].isalpha():
            gloss = f"to {gloss}"
        if is_thesaurus and len(concept.words) + len(concept.hypernyms) > 2:
            near = (*concept.words, *concept.hypernyms)
            gloss = ", ".join(word for word in near if fold(word) != entry.word)
        if is_bare or is_thesaurus:
            concept = Concept(tuple(w for w in concept.words if fold(w) == entry.word)[:1], gloss)
        senses.append(concept._replace(gloss=gloss, pattern=pattern * has_patterns))
    return senses
