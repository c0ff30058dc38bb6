"""Everything that the English models learn from, and what is set aside to tune them."""

import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from sensetally.evaluation.gold import read_gold
from sensetally.inventory.inventory import open_inventory
from training.items import NO_SENSE, Entries, Item, by_entry, count_senses
from training.material import Material
from training.sources import tagged_text
from training.sources.dictionaries import dictionary_lessons, is_held_out
from training.sources.substitutes import substitute_lessons
from training.sources.wikipedia import wikipedia_lessons
from training.sources.wordnet import WordNet

NLTK = "inventories/nltk_data/corpora"
_LABELS_ASIDE = range(15, 41)
_LEMMAS_ASIDE = {"n": 100, "v": 25, "a": 25}
_FILES_ASIDE = ("br-a11", "br-e22", "br-f08", "br-g14", "br-h12", "br-j31", "br-k12", "br-l13")
_AFTER_A_WORD = re.compile(r" (of|to|for|with|on|in|about|from|at|by|into|against|that)\b")


def gather(data: Path) -> Material:
    entries = Entries()
    wordnet = WordNet(open_inventory(data / NLTK / "wordnet.zip"), entries)
    rated = (data / "graded/wssim1/data/semeval-2013-task-10-trial-data.xml").read_text()
    tested = set(re.findall(r'<instance id="(br-[^"]+)"', rated))
    semcor = list(tagged_text.semcor_items(data / NLTK / "semcor.zip", wordnet))
    aside = {"running text": [item for item in semcor if item.name.startswith(_FILES_ASIDE)]}
    semcor = [i for i in semcor if i.name not in tested and not i.name.startswith(_FILES_ASIDE)]
    aside["unseen lemmas"] = _set_aside(semcor, wordnet)
    streusle = data / "gold/streusle/streusle.ud_dev.conllulex.xz"
    aside["expressions"] = list(tagged_text.expression_items(streusle, wordnet))
    count_senses(semcor, entries)

    examples, unambiguous = list(wordnet.examples()), list(wordnet.unambiguous(semcor))
    glosses = [
        item
        for name in ("verb", "adv")
        for item in tagged_text.gloss_items(data / f"gold/wordnet-glosses/{name}.xml.xz", wordnet)
    ]
    treebanks = _treebanks(data, wordnet, aside["expressions"])
    literal = [
        Item(i.text, [s for s in i.senses if s.sense == NO_SENSE]) for i in semcor + treebanks
    ]
    gold = read_gold([data / "gold/lexsemtm-gold/gold_annotations"], wordnet.inventory).usages
    sources = {
        "wordnet": list(wordnet.lessons(examples, examples + unambiguous, seed=0)),
        "wordnet with semcor": list(wordnet.lessons(examples, examples + semcor + glosses, seed=1)),
        "semcor": list(by_entry(semcor, entries)),
        "glosses": list(by_entry(glosses, entries)),
        # Parts of speech and the bounds of words, with no sense tag.
        "semcor's words": [[replace(item, senses=[])] for item in semcor if item.bonds],
        "treebanks": [[replace(item, senses=[])] for item in treebanks if item.words],
        "literal": list(by_entry(literal, entries)),
        "wikipedia": list(
            wikipedia_lessons(data / "corpora/enwiki", wordnet, (u.context for u in gold))
        ),
        "substitutes": list(
            substitute_lessons(data / "graded/coinco-swords/coinco_patched.xml.xz", entries)
        ),
    }
    for name, folder in (("wiktionary", "wiktionary-en"), ("webster", "webster1913")):
        path = data / "inventories" / folder / "senses.jsonl.xz"
        sources[name], aside[name] = [], []
        for lesson in dictionary_lessons(path, wordnet.language, entries):
            if is_held_out(entries[lesson[0].senses[0].entry].word):
                aside[name] += lesson
            else:
                sources[name].append(lesson)
    return Material(entries, sources, aside, _patterns(semcor, entries))


def _treebanks(data: Path, wordnet: WordNet, tuning: list[Item]) -> list[Item]:
    """PARSEME takes sentences from every part of EWT, and those that test must stay out."""
    tested = tagged_text.treebank_items(data / "corpora/ud/en_ewt-ud-test.conllu.xz")
    barred = {"".join(item.text.split()) for item in (*tested, *tuning)}
    items = [
        *tagged_text.treebank_items(data / "corpora/ud/en_ewt-ud-dev.conllu.xz"),
        *tagged_text.expression_items(data / "gold/parseme-en/train.cupt.xz", wordnet),
    ]
    return [item for item in items if "".join(item.text.split()) not in barred]


def _set_aside(semcor: list[Item], wordnet: WordNet) -> list[Item]:
    """Takes every label of some lemmas out of SemCor. They stand for the words that it lacks."""
    counts = Counter(label.entry for item in semcor for label in item.senses if label.sense >= 0)
    fitting = sorted(n for n, c in counts.items() if c in _LABELS_ASIDE and wordnet.is_ambiguous(n))
    rng, entries = random.Random(0), wordnet.entries
    chosen = {
        entry
        for pos, number in _LEMMAS_ASIDE.items()
        for entry in rng.sample([n for n in fitting if entries[n].pos == pos], number)
    }
    aside = []
    for item in semcor:
        if labels := [label for label in item.senses if label.entry in chosen and label.sense >= 0]:
            aside.append(Item(item.text, labels))
            item.senses = [label for label in item.senses if label not in labels]
    return aside


def _patterns(semcor: list[Item], entries: Entries) -> dict[tuple[int, int], str]:
    """`critical of`, for each sense that is mostly followed by one word."""
    following = defaultdict(list)
    for item in semcor:
        for label in item.senses:
            found = _AFTER_A_WORD.match(item.text, label.end)
            following[label.entry, label.sense].append(found and found[1])
    patterns = {}
    for (entry, sense), words in following.items():
        [(word, count)] = Counter(words).most_common(1)
        if word and count > len(words) / 2:
            patterns[entry, sense] = f"{entries[entry].word.replace('_', ' ')} {word}"
    return patterns
