"""What is particular to a language, as profiles.toml has it."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

type Rewrites = tuple[tuple[str, str], ...]
"""Regular expressions, each with its replacement."""
type Slot = Literal["owner", "self", "phrase"]


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each list of words is one string, with spaces between."""

    like: str | None = None
    """The language whose table of forms it shares, and whose profile it adds to."""
    wordnet: str | None = None
    """Its code in the Open Multilingual Wordnet."""
    scripts: str = ""
    """As Unicode's names of letters begin. It is LATIN for the other languages of simplemma."""
    stopwords_of: str | None = None
    """The code under which Stopwords ISO has them, if it is another."""
    large: bool = False
    """Its table of forms would take half a gigabyte a process, so it is read as it is packed."""
    elision: bool = False
    """An apostrophe ends the word before it, as in `l'eau`."""
    within_words: str = ""
    """Marks that do not split a word, as in `col·legi`."""
    alike: Rewrites = ()
    """They take away differences of spelling that make no other word, as `ё` for `е`."""
    variants: Rewrites = ()
    """Other ways to read a form that is not known, tried at each place and at all of them."""
    verb_forms: Rewrites = ()
    """They take the clitics off a verb."""
    participles: Rewrites = ()
    """From a participle that the table has as a word of its own to a form of its verb."""
    before_infinitives: str = ""
    """A verb just after one of these is not inflected."""
    particles: str = ""
    separable: bool = False
    """A verb's particle is written as its prefix, but may stand apart."""
    seldom_apart: str = ""
    """Particles that are mostly fixed prefixes. `infinitive_infix` shows where they are not."""
    infinitive_infix: str = ""
    reflexives: str = ""
    reflexive_headword: Rewrites = ()
    """From a reflexive headword to its plain verb, where the pronoun is not a word of its own."""
    after_particle: str = ""
    """What may stand between a particle and its verb, as in `op te bellen`."""
    copulas: str = ""
    slots: dict[Slot, str] = {}


@cache
def profile_of(code: str) -> Profile:
    own = _all_profiles().get(code, {})
    return msgspec.convert(_all_profiles().get(own.get("like"), {}) | own, Profile)


@cache
def _all_profiles() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("profiles.toml").read_text("utf-8"))


def rewriter(rewrites: Rewrites) -> Callable[[str], str]:
    """Makes each replacement in turn."""
    compiled = [(re.compile(old).sub, new) for old, new in rewrites]

    def rewrite(word: str) -> str:
        for replace, new in compiled:
            word = replace(new, word)
        return word

    return rewrite
