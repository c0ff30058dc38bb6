"""What the multilingual models learn from, beside all that the English ones do."""

import csv
import random
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from sensetally.corpus.tagged import read_tag
from sensetally.files.streams import Source
from sensetally.inventory.inventory import open_inventory
from sensetally.inventory.omw import offset_of, read_omw
from sensetally.plain_types import PARTS_OF_SPEECH, Concept, Span, Tag, fold
from sensetally.sense_model.definitions import in_both_languages
from training.items import Entries, Entry, Item, Lesson, SenseLabel, by_entry, count_senses, example
from training.material import Material
from training.sources.english import NLTK
from training.sources.tagged_text import treebank_items, treebank_rows, word_labels

ELEXIS = ("it", "es", "pt", "et", "bg", "da")
_BARRED_TREEBANKS = ("en_", "it_", "pl_")  # English is there already; the licences bar the others.
_WORDNETS = ("cmn", "ita", "jpn", "ind")
_WORDS_A_WORDNET, _MOST_SENSES = 3500, 10
_LONGEST_SENTENCE = 260


def gather(data: Path, english: Material, left_out: str | None = None) -> Material:
    """`left_out` is a language of ELEXIS, to show how a model does on one that it has not seen."""
    entries, aside, tagged = Entries(english.entries), {}, []
    for lang in ELEXIS:
        train, aside[lang] = elexis_items(data / "gold/elexis-wsd", lang, entries)
        tagged += train * (lang != left_out)
    count_senses(tagged, entries)
    treebanks = sorted((data / "corpora/ud").glob("*-dev.conllu*"))
    sources = {
        "elexis": list(by_entry(tagged, entries)),
        "elexis's words": [[replace(item, senses=[])] for item in tagged],
        "foreign treebanks": [
            [item]
            for path in treebanks
            if not path.name.startswith(_BARRED_TREEBANKS)
            for item in treebank_items(path)
            if item.words
        ],
        "wordnets": list(_foreign_words(data / NLTK, english, entries)),
    }
    pairs = _translations(data / "corpora/parallel")
    return Material(
        Entries(entries[len(english.entries) :]),
        sources,
        aside,
        translations=[pair for pair in pairs if max(map(len, pair)) < _LONGEST_SENTENCE],
        equivalents=list(_equivalents(data / "graded/am2ico")),
    )


def elexis_items(folder: Path, lang: str, entries: Entries) -> tuple[list[Item], list[Item]]:
    """The sentences to train on, and those to tune on."""
    listed = defaultdict(dict)
    for line in Source(folder / f"{lang}-senses.tsv.xz").lines():
        word, tag, name, gloss = line.rstrip("\n").split("\t")[:4]
        if read_tag(tag) < Tag.NAME and gloss.strip() and word.strip():
            listed[word, PARTS_OF_SPEECH[read_tag(tag)]][name] = Concept((word,), gloss.strip())
    places = {}
    for (word, pos), senses in listed.items():
        number = entries.add(Entry(fold(word), pos, list(senses.values())))
        places |= {(word, name): (number, place) for place, name in enumerate(senses)}

    def items(split: str) -> Iterator[Item]:
        for text, words in treebank_rows(folder / f"{lang}-{split}.conllu.xz"):
            labels = [
                SenseLabel(start, end, *sense)
                for start, end, cells in words
                if (name := re.search(r"WSD=([^|]+)", cells[9]))
                and (sense := places.get((cells[2], name[1])))
            ]
            yield Item(text, labels, word_labels(text, words))

    return list(items("train")), list(items("tune"))


def _translations(folder: Path) -> Iterator[tuple[str, str]]:
    lines = Source(folder / "pud.tsv.xz").lines()
    _, *rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    yield from ((text, english) for _, english, *others in rows for text in others if text)
    with tarfile.open(folder / "tatoeba.tar.xz") as archive:
        files = {one.name: archive.extractfile(one).read().decode().splitlines() for one in archive}
    for name, lines in files.items():
        if not name.endswith(".eng"):
            yield from zip(lines, files[name[:-3] + "eng"], strict=True)


def _equivalents(folder: Path) -> Iterator[tuple[Span, Span]]:
    """AM2iCo's pairs of usages that mean the same."""

    def span(marked: str) -> Span:
        before, word, after = re.split("</?word>", " ".join(marked.split()))
        return Item(before + word + after).around(SenseLabel(len(before), len(before + word), 0, 0))

    for path in sorted(folder.glob("*.tsv.xz")):
        for foreign, english, label in (
            line.rstrip("\n").split("\t") for line in Source(path).lines()
        ):
            if label == "T" and foreign.count("<word>") == english.count("<word>") == 1:
                yield span(foreign), span(english)


def _foreign_words(folder: Path, english: Material, entries: Entries) -> Iterator[Lesson]:
    """A wordnet's words in the place of English ones, with English glosses, as a bilingual
    dictionary has them."""
    wordnet, rng, examples = (
        open_inventory(folder / "wordnet.zip"),
        random.Random(0),
        defaultdict(list),
    )
    for item in chain(*english.sources["wordnet"]):
        examples[entries[item.senses[0].entry].meanings[item.senses[0].sense]].append(item)
    senses = chain(*map(wordnet.senses, range(len(wordnet.lemmas))))
    concepts = {wordnet.synset(sense): sense.concept for sense in senses}
    for code in _WORDNETS:
        [lexicon], found = read_omw(folder / "omw-1.4.zip", code)["lexicons"], []
        for listed in lexicon["entries"]:
            own = [concepts.get(offset_of(sense["synset"])) for sense in listed["senses"]]
            own = [number for number in own if number is not None][:_MOST_SENSES]
            found += [(listed["lemma"], own)] * (sum(number in examples for number in own) > 1)
        for lemma, own in rng.sample(found, min(len(found), _WORDS_A_WORDNET)):
            word = lemma["writtenForm"].replace("+", "")
            glossed = [
                in_both_languages(fold(word), Concept((word,), ""), wordnet.concept(n)) for n in own
            ]
            entry = entries.add(Entry(fold(word), lemma["partOfSpeech"], glossed, own))
            yield [
                example(*item.around(item.senses[0], word), entry, place)
                for place, number in enumerate(own)
                if number in examples
                for item in [rng.choice(examples[number])]
            ]
