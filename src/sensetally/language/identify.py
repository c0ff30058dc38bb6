"""Notices a text or a dictionary that is in another language than the one that was named.

An identifier of character n-grams only suggests a rival, since it confuses close languages and
short texts. The rival must then know clearly more of the words.
"""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from sensetally.errors import InputError, OptionError, SensetallyWarning
from sensetally.inventory.inventory import Inventory
from sensetally.inventory.language_codes import (
    are_varieties,
    language_name,
    stated_language,
)
from sensetally.language.base import Language
from sensetally.language.lexicon import lexicon_of
from sensetally.language.tokens import token_pattern
from sensetally.plain_types import fold

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS, _SAMPLE_HEADWORDS = 200, 200, 300
_FEWEST_LETTERS, _FEWEST_HEADWORDS, _MANY_WORDS = 10, 5, 20
# Shares of the words that a language knows.
_PLAINLY_OWN, _BY_A_NEIGHBOUR, _FEW = 0.85, 0.7, 0.5
_RULED_OUT, _SURE = 1e-4, 0.99
_TOKEN = token_pattern()


def check_language(language: Language, texts: Sequence[str], what: str = "The corpus") -> None:
    sample = " ".join(text[:_SAMPLE_CHARACTERS] for text in _spread(texts, _SAMPLE_TEXTS))
    if sum(map(str.isalpha, sample)) >= _FEWEST_LETTERS and _is_foreign(language, sample):
        raise InputError(
            f"{what} does not look like {language.name}: it has {sample[:60]!r}. "
            + _cure(language, sample)
        )


def check_headwords(language: Language, inventory: Inventory) -> None:
    """Glosses may be in any language."""
    stated = stated_language(inventory.language)
    if stated and are_varieties(stated, language.code):
        return
    listed = _spread(inventory.lemmas, _SAMPLE_HEADWORDS)
    words = list(dict.fromkeys(word for word, _ in listed if _is_word(word)))
    sample, own = " ".join(words), _known_share(language.code, words)
    if stated:
        problem = f"{inventory.label} says that it is in {language_name(stated)}"
        if not _is_clearly_more(own, _known_share(stated, words), words):
            raise OptionError(
                f"{problem} ({inventory.language!r}), but --lang is {language.code!r}. "
                f"Give --lang {stated}, or name another dictionary with --inventory."
            )
        _warn(f"{problem}, but its headwords are {language.name}, and are taken to be so.")
    elif (own or 0) < _PLAINLY_OWN and words:
        problem = f"The headwords of {inventory.label} do not look like {language.name}: it has "
        problem += f"{', '.join(_spread(words, 5))}. {_cure(language, sample)}"
        has_rival = _has_rival(language, sample, words, own)
        is_plain = has_rival and (own or 0) < _FEW and len(words) >= _FEWEST_HEADWORDS
        if is_plain or not language.may_write(sample):
            raise OptionError(problem)
        # They may yet be loans, technical terms or words of a dialect.
        if has_rival or _is_ruled_out(language, sample, words):
            _warn(problem)


def _is_foreign(language: Language, sample: str) -> bool:
    if (verdict := language.recognises(sample)) is not None:
        return not verdict
    words = _words(sample)
    known = _share(language.knows, words)
    return known < _PLAINLY_OWN and (
        _has_rival(language, sample, words, known if language.lexicon else None)
        or _is_ruled_out(language, sample, words)
    )


def _has_rival(language: Language, sample: str, words: Sequence[str], own: float | None) -> bool:
    """`own` is None for a language with no table, of which a neighbour may know many words."""
    if are_varieties(rival := _ranked(sample)[0][0], language.code):
        return False
    theirs = _known_share(rival, words)
    return _is_clearly_more(theirs, _BY_A_NEIGHBOUR if own is None else own, words)


def _is_clearly_more(theirs: float | None, own: float | None, words: Sequence[str]) -> bool:
    """The fewer the words, the wider must the gap between two shares be."""
    if theirs is None or own is None:
        return False
    return theirs - own > 0.1 + 1 / math.sqrt(len(set(words)))


def _is_ruled_out(language: Language, sample: str, words: Sequence[str]) -> bool:
    """For a rival that has no table of forms, or that the identifier does not know."""
    distinct = list(set(words))
    if not language.lexicon or len(distinct) < _MANY_WORDS:
        return False
    chances = (chance for code, chance in _ranked(sample) if are_varieties(code, language.code))
    return _share(language.lexicon.knows, distinct) < _FEW and max(chances, default=0) < _RULED_OUT


def _cure(language: Language, sample: str) -> str:
    code, chance = _ranked(sample)[0]
    # It names some language even for one that it has never seen, so a table should agree.
    known = _known_share(code, _words(sample))
    is_likely = chance > _SURE if known is None else known > _FEW
    if not is_likely or are_varieties(code, language.code):
        return "Name its language with --lang and an ISO 639 code, or qaa if it has none."
    return f"It may be {language_name(code)}. If so, give --lang {code}."


@lru_cache(maxsize=1)
def _ranked(sample: str) -> list[tuple[str, float]]:
    ranked = ((stated_language(tag), chance) for tag, chance in _identifier().rank(sample))
    return [(code, chance) for code, chance in ranked if code]


@cache
def _identifier() -> "LanguageIdentifier":
    """It takes half a second to load, so it is asked only where there is doubt."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _known_share(code: str, words: Sequence[str]) -> float | None:
    lexicon = lexicon_of(code)
    return _share(lexicon.knows, words) if lexicon and words else None


def _share(knows: Callable[[str], bool], words: Sequence[str]) -> float:
    return sum(map(knows, words)) / len(words) if words else 1


def _words(sample: str) -> list[str]:
    """Without the names, which belong to no language."""
    tokens = list(filter(_is_word, _TOKEN.findall(sample)))
    common = [token for token in tokens if not token[0].isupper()]
    return list(map(fold, common if 2 * len(common) > len(tokens) else tokens))


def _is_word(token: str) -> bool:
    return token[0].isalpha() and not any(mark.isdigit() or mark in "_-./" for mark in token)


def _spread[Item](items: Sequence[Item], count: int) -> Sequence[Item]:
    return items[:: len(items) // count + 1]


def _warn(message: str) -> None:
    warnings.warn(message, SensetallyWarning, stacklevel=3)
