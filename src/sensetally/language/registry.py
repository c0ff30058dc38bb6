"""From the code that a user gives to a language and its default dictionary."""

import warnings

from sensetally.errors import OptionError, SensetallyWarning
from sensetally.inventory.inventory import Inventory
from sensetally.inventory.language_codes import code_named, language_code, language_name
from sensetally.inventory.locate import OMW, WORDNET
from sensetally.language.base import Language
from sensetally.language.english import English
from sensetally.language.identify import check_headwords
from sensetally.language.indonesian import Indonesian
from sensetally.language.inflecting import Inflecting
from sensetally.language.japanese import Japanese
from sensetally.language.lexicon import lexicon_of
from sensetally.language.mandarin import Mandarin
from sensetally.language.profile import profile_of
from sensetally.language.unspaced import CutByDictionary, is_unspaced
from sensetally.plain_types import fold

_OWN_CLASSES: dict[str, type[Language]] = {
    "en": English,
    "id": Indonesian,
    "ms": Indonesian,
    "ja": Japanese,
    "zh": Mandarin,
}


def checked_code(lang: str) -> str:
    """`de` for `deu`, `ger` or `de-AT`."""
    if code := language_code(lang):
        return code
    cure = (
        f"For {language_name(named)}, give --lang {named}."
        if (named := code_named(lang))
        else "Give an ISO 639 code of two or three letters, such as en, de or swh; or qaa for a "
        "language that has none."
    )
    raise OptionError(f"--lang cannot be {lang!r}. {cure}")


def default_dictionary(lang: str) -> str:
    if (code := checked_code(lang)) == "en":
        return WORDNET
    if wordnet := profile_of(code).wordnet:
        return OMW + wordnet
    raise OptionError(
        f"The Open Multilingual Wordnet has no dictionary of {language_name(code)}. Name one with "
        "--inventory: a table of your own, say, or Wiktionary's entries from kaikki.org."
    )


def open_language(lang: str, inventory: Inventory) -> Language:
    if kind := _OWN_CLASSES.get(code := checked_code(lang)):
        return kind(inventory, code)
    if lexicon_of(code):
        return Inflecting(inventory, code)
    return (CutByDictionary if is_unspaced(inventory) else Language)(inventory, code)


def check_dictionary_language(language: Language, inventory: Inventory) -> None:
    """Refuses a dictionary of another language, and says so where the language is not known."""
    check_headwords(language, inventory)
    if language.code not in _OWN_CLASSES and not language.lexicon:
        warnings.warn(
            f"The model may not know {language.name}, so check some of its choices. Words are "
            "found only in the forms that the dictionary lists, or by a tagged corpus's lemmas.",
            SensetallyWarning,
            stacklevel=2,
        )


def find_word(language: Language, word: str, text: str) -> tuple[int, int] | None:
    """The span of the first form of a dictionary word in a text."""
    parts = [fold(part) for part in language.parts(word)]
    forms, starts, ends = language.tokens(text)

    def fits(written: str, part: str) -> bool:
        form = fold(written)
        return form == part or any(base.word == part for base in language.bases(form))

    for first in range(len(forms) - len(parts) + 1):
        if parts and all(map(fits, forms[first : first + len(parts)], parts, strict=False)):
            return int(starts[first]), int(ends[first + len(parts) - 1])
    return None
