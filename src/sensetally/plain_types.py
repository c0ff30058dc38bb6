"""The plain types that every layer shares."""

import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from numpy.typing import NDArray

    type Array = NDArray[Any]
else:
    Array = Any  # `show` never needs NumPy, which is slow to import.

type PathLike = str | os.PathLike[str]
type Span = tuple[str, int, int]
"""A text, and the start and end of some words in it."""
type Progress = Callable[[str, float, float | None], None]
"""Called with a stage's name, the work done, and the total if it is known."""

PARTS_OF_SPEECH = ("n", "v", "a", "r")
ANY_POS = "x"
"""Of a lemma whose dictionary gives it no part of speech. It matches any of the four."""
_POS_SPELLINGS = {
    spelling: pos
    for pos, spellings in {
        "n": "n noun nouns nn",
        "v": "v verb verbs vb vt vi",
        "a": "a s j adj adjective adjectives jj",
        "r": "r adv adverb adverbs rb",
        ANY_POS: ANY_POS,
    }.items()
    for spelling in spellings.split()
}
TYPESET = {
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ"},
    **dict.fromkeys("\xad\u2060", ""),
    **dict.fromkeys("\u2010\u2011", "-"),
}
"""What typesetting puts in a word, and what people type for it."""
_AS_TYPED = str.maketrans({**TYPESET, "’": "'"})


@runtime_checkable
class Frame(Protocol):
    """A DataFrame of polars or pandas, or a LazyFrame. A Series has no `join`."""

    def head(self) -> Any: ...

    def join(self, *args: Any, **kwargs: Any) -> Any: ...


type Table = PathLike | Frame


def no_progress(stage: str, done: float, total: float | None) -> None:
    """The `Progress` that reports nothing."""


def parse_pos(text: str) -> str | None:
    """`n` for "n", "Noun", "NOUN" or "n."; None for what is not one of the four, or `x`."""
    return _POS_SPELLINGS.get(text.strip().rstrip(".").lower())


def fold(word: str) -> str:
    """The spelling under which a word is looked up: `Hot dog` is `hot_dog`."""
    if not word.isascii():
        word = unicodedata.normalize("NFC", word.translate(_AS_TYPED))
    return "_".join(word.lower().split())


class Tag(IntEnum):
    """What a word is in its sentence. The first four follow `PARTS_OF_SPEECH`."""

    NOUN = 0
    VERB = 1
    ADJECTIVE = 2
    ADVERB = 3
    NAME = 4
    OTHER = 5


class Lemma(NamedTuple):
    """A word of the dictionary, with its part of speech.

    Attributes:
        word: In lower case, with `_` for a space.
        pos: `n`, `v`, `a` or `r`, or `x` where the dictionary gives none.

    Examples:
        >>> str(sensetally.Lemma("bank", "n"))
        'bank.n'
    """

    word: str
    pos: str

    def __str__(self) -> str:
        return f"{self.word}.{self.pos}"

    @classmethod
    def parse(cls, text: str) -> "Lemma | None":
        """Reads a lemma's name.

        Args:
            text: Such as `bank.n`.

        Returns:
            The lemma, or None for a bare headword.

        Examples:
            >>> sensetally.Lemma.parse("Hot dog.noun")
            Lemma(word='hot_dog', pos='n')
        """
        word, _, suffix = text.rpartition(".")
        pos = parse_pos(suffix)
        return cls(fold(word), pos) if word and pos else None


class Concept(NamedTuple):
    """A meaning as the dictionary describes it: a synset, or one row of a table."""

    words: tuple[str, ...]
    gloss: str
    examples: tuple[str, ...] = ()
    hypernyms: tuple[str, ...] = ()
    """A word for each concept directly above."""
    related: tuple[int, ...] = ()
    """The numbers of linked concepts, closest kind of link first."""
    english: int | None = None
    """The number of the English concept that it translates."""
    labels: tuple[str, ...] = ()
    """Of subject, register or region, such as `finance`."""
    pattern: str = ""
    """The construction that it is used in, such as `critical of`."""

    def synonyms(self, word: str) -> list[str]:
        return [other for other in self.words if fold(other) != word]


class Sense(NamedTuple):
    id: str
    concept: int
    tagged: int = 0
    """The dictionary's own count: for WordNet, SemCor's."""
    mark: str | None = None
    """The dictionary's own number, such as `1a`."""
    parent: str | None = None
    """The id of the sense that a subsense stands under."""
    outline: tuple[str, ...] = ()
    """All that it stands under, outermost first: senses, and headings that are not senses."""


class Token(NamedTuple):
    """A word whose analysis came with the corpus."""

    start: int
    end: int
    lemma: str
    tag: Tag
    head: int | None = None
    """Where the word that it depends on starts."""
    relation: str | None = None
    inflected: bool | None = None
    """As its tag says. It helps to find a `lemma` that the corpus leaves empty."""


@dataclass(frozen=True, slots=True)
class Usage:
    """One occurrence of a lemma: `context[start:end]`."""

    lemma: Lemma
    context: str
    start: int
    end: int
    id: str
    group: str | None = None
    gold: Mapping[str, float] | None = None
    document: str | None = None
    source: str = ""
    line: int = 0
    tokens: tuple[Token, ...] | None = None
    """The context's analysis, if it came with one."""


def token_span(text: str, index: int) -> tuple[int, int] | None:
    """Of the word with that index, in a text whose words have spaces between."""
    spans = [found.span() for found in re.finditer(r"\S+", text)]
    return spans[index] if 0 <= index < len(spans) else None


def named_lemmas(name: str) -> list[Lemma]:
    """What a user may mean by `bank.n`, or by a bare headword such as `bank` or `u.s`."""
    exact = Lemma.parse(name)
    named = [exact, exact._replace(pos=ANY_POS)] if exact else []
    bare = [Lemma(fold(name), pos) for pos in (*PARTS_OF_SPEECH, ANY_POS)]
    return list(dict.fromkeys(named + bare))
