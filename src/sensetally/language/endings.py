"""How a language's endings change, learned from its table of forms and kept in the cache.

The table has one lemma a form, so the verb `portare` lacks its form `porta`, which a noun has
taken. Analogy with the other lemmas fills such gaps, and finds the forms of rare words.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from os.path import commonprefix

import msgspec

from sensetally.errors import StorageError
from sensetally.files.cache import cache_folder, caching, digest, is_whole
from sensetally.language.lexicon import Lexicon

_FORMAT = 1
_MOST_FORMS = 600_000
_CONTEXTS = (2, 4)
"""A change is counted among the lemmas that share this many last letters."""
_LONGEST_ENDING, _SHORTEST_STEM = 12, 3
_FEWEST_LEMMAS, _LEAST_SHARE = 2, 0.05
_LONGEST_ADDITION, _MOST_ADDITIONS, _FEWEST_ADDITIONS, _SURE_ADDITION = 3, 4, 30, 0.8
type _Paradigms = Mapping[str, set[str]]
"""Each lemma with its other forms."""


class Endings(msgspec.Struct):
    changes: dict[str, list[tuple[str, float]]]
    """By a form's ending: a lemma's ending, and the share of such lemmas that have such a form."""
    additions: dict[str, list[str]]
    """By a form's last letter: what may be added to it, and nearly always leaves its lemma be."""

    def lemmas(self, form: str) -> Iterator[tuple[str, float]]:
        """Each word that might have this form, with the share of words like it that do."""
        for cut in range(max(len(form) - _LONGEST_ENDING, 0), len(form) + 1):
            for ending, share in self.changes.get(form[cut:], ()):
                word = form[:cut] + ending
                # With no stem left, only a long ending is evidence, as in `mis` from `mettre`.
                if form.startswith(word[:_SHORTEST_STEM]) or len(ending) > _CONTEXTS[-1]:
                    yield word, share

    def sisters(self, form: str) -> list[str]:
        """Forms that would have the same lemma, whatever its stem does: `cuentan` for `cuenta`."""
        return [form + addition for addition in self.additions.get(form[-1:], ())]


@cache
def endings_of(lexicon: Lexicon) -> Endings:
    name = f"{lexicon.code}-{digest(_FORMAT, version('simplemma'))}.json"
    if is_whole(path := cache_folder() / "endings" / name):
        return msgspec.json.decode(path.read_bytes(), type=Endings)
    paradigms = _paradigms(lexicon.whole_table())
    endings = Endings(_changes(paradigms), _additions(paradigms))
    with suppress(StorageError), caching(path) as scratch:  # The cache may be read-only.
        scratch.write_bytes(msgspec.json.encode(endings))
    return endings


def _paradigms(table: Mapping[str, str]) -> _Paradigms:
    """Of a large table, a sample of the lemmas is enough."""
    limit, forms = 2**32 * _MOST_FORMS // len(table), defaultdict(set)
    for form, lemma in table.items():
        if zlib.crc32(lemma.encode()) < limit and form.lower() != lemma.lower():
            forms[lemma.lower()].add(form.lower())
    return forms


def _changes(paradigms: _Paradigms) -> dict[str, list[tuple[str, float]]]:
    counts = Counter(
        (form[cut:], lemma[cut:])
        for lemma, forms in paradigms.items()
        for form in forms
        if (stem := len(commonprefix((form, lemma))))  # noqa: RUF071
        for cut in {min(stem, max(len(lemma) - letters, 0)) for letters in _CONTEXTS}
    )
    lemmas = Counter(lemma[cut:] for lemma in paradigms for cut in range(len(lemma)))
    changes = defaultdict(list)
    for (written, ending), count in counts.items():
        share = count / (lemmas[ending] + 1)
        if count >= _FEWEST_LEMMAS and share >= _LEAST_SHARE and len(written) <= _LONGEST_ENDING:
            changes[written].append((ending, round(share, 2)))
    return {written: sorted(own) for written, own in changes.items()}


def _additions(paradigms: _Paradigms) -> dict[str, list[str]]:
    sizes = range(1, _LONGEST_ADDITION + 1)
    tried = Counter(f[-n - 1 :] for forms in paradigms.values() for f in forms for n in sizes)
    held = Counter(
        form[-size - 1 :]
        for forms in paradigms.values()
        for form in forms
        for size in sizes
        if form[:-size] in forms
    )
    additions = defaultdict(list)
    for ending in sorted(held, key=lambda ending: (-held[ending], ending)):
        if held[ending] >= max(_FEWEST_ADDITIONS, _SURE_ADDITION * tried[ending]):
            additions[ending[0]].append(ending[1:])
    return {letter: own[:_MOST_ADDITIONS] for letter, own in additions.items()}
