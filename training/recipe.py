"""What each model is made from. In a table of recipes, each comes after those that it needs."""

from dataclasses import dataclass, field, replace
from functools import partial


@dataclass(frozen=True)
class Base:
    name: str
    revision: str
    layers: int
    fixed: int
    """Of its first `layers`, which are kept, so many do not learn."""
    rank: int | None
    """Of the difference that the others learn. With None they learn freely."""
    coarseness: float


@dataclass(frozen=True)
class Recipe:
    base: Base
    passes: dict[str, float]
    """Over each source of lessons."""
    rate: float
    start: str | None = None
    teacher: str | None = None
    """The model that it goes on from, and the one that it imitates."""
    imitations: int = 0
    mix: dict[str, float] = field(default_factory=dict)
    """How many steps imitate the teacher, and on what kinds of text."""
    dropout: float = 0.05
    characters_a_step: int = 48_000

    def scaled(self, share: float) -> "Recipe":
        passes = {source: own * share for source, own in self.passes.items()}
        return replace(self, passes=passes, imitations=round(self.imitations * share))


_HUB = "sentence-transformers"
_MPNET = Base(
    f"{_HUB}/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130", 12, 2, 48, 0.25
)
_MINILM = Base(
    f"{_HUB}/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 6, 0, None, 0.4
)
_MULTILINGUAL_MINILM = Base(
    f"{_HUB}/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    9,
    4,
    None,
    0.4,
)

_short = partial(Recipe, dropout=0.0, characters_a_step=6000)
RECIPES = {
    "en-small-unsupervised": _short(
        _MINILM,
        {"wordnet": 0.25, "wiktionary": 0.3, "semcor's words": 0.5, "treebanks": 2, "literal": 0.2},
        3e-4,
    ),
    "en-small": _short(
        _MINILM,
        {
            "semcor": 0.5,
            "wordnet with semcor": 0.08,
            "wiktionary": 0.35,
            "semcor's words": 0.3,
            "treebanks": 1,
            "literal": 0.15,
        },
        2.5e-4,
        "en-small-unsupervised",
    ),
    "multilingual-small-unsupervised": _short(
        _MULTILINGUAL_MINILM,
        {
            "foreign treebanks": 1,
            "wordnets": 0.06,
            "wiktionary": 0.08,
            "treebanks": 0.7,
            "literal": 0.1,
        },
        2.5e-4,
    ),
    "multilingual-small": _short(
        _MULTILINGUAL_MINILM,
        {
            "elexis": 0.65,
            "elexis's words": 0.7,
            "foreign treebanks": 0.6,
            "wordnets": 0.06,
            "semcor": 0.02,
        },
        2e-4,
        "multilingual-small-unsupervised",
    ),
}
"""The shipped models. They take under three hours of one core."""

_WITHOUT_TAGS = {
    "wordnet": 2,
    "wiktionary": 2,
    "webster": 1.5,
    "semcor's words": 1.5,
    "treebanks": 3,
    "literal": 2,
}
_WITH_TAGS = {
    "semcor": 2,
    "wordnet with semcor": 1.5,
    "glosses": 1.5,
    "wiktionary": 2,
    "webster": 0.7,
    "substitutes": 2,
    "semcor's words": 1.5,
    "treebanks": 3,
    "literal": 1,
}
_ENGLISH = {"wikipedia": 0.75, "wiktionary": 0.17, "webster": 0.08}
_ANY_LANGUAGE = {"wikipedia": 0.5, "wiktionary": 0.13, "translations": 0.3, "equivalents": 0.07}
_FOREIGN_WITHOUT_TAGS = {
    "foreign treebanks": 3,
    "wordnets": 1,
    "wiktionary": 1,
    "wordnet": 0.5,
    "treebanks": 2,
}
_FOREIGN = {
    "elexis": 3,
    "elexis's words": 2,
    "foreign treebanks": 3,
    "wordnets": 1,
    "wiktionary": 1,
    "semcor": 0.6,
    "semcor's words": 0.5,
    "treebanks": 2,
}

LONG_RECIPES = {
    "en-large-unsupervised": Recipe(_MPNET, _WITHOUT_TAGS, 1e-3),
    "en-large": Recipe(_MPNET, _WITH_TAGS, 7e-4, start="en-large-unsupervised", dropout=0.1),
    "en-small-unsupervised": Recipe(
        _MINILM, _WITHOUT_TAGS, 4e-4, None, "en-large-unsupervised", 1800, _ENGLISH
    ),
    "en-small": Recipe(
        _MINILM, _WITH_TAGS, 4e-4, "en-small-unsupervised", "en-large", 4000, _ENGLISH
    ),
    "multilingual-small-unsupervised": Recipe(
        _MULTILINGUAL_MINILM,
        _FOREIGN_WITHOUT_TAGS,
        2.5e-4,
        None,
        "en-large-unsupervised",
        1000,
        _ANY_LANGUAGE,
    ),
    "multilingual-small": Recipe(
        _MULTILINGUAL_MINILM,
        _FOREIGN,
        2e-4,
        "multilingual-small-unsupervised",
        "en-large",
        1100,
        _ANY_LANGUAGE,
    ),
}
"""For a GPU: a large English model, which then teaches the small ones."""
