"""Running text that people labelled: SemCor, WordNet's tagged glosses, and treebanks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from sensetally.corpus.semcor import semcor_sentences
from sensetally.corpus.tagged import SentenceBuilder, read_tag
from sensetally.files.streams import Source
from sensetally.plain_types import Tag, fold
from training.items import NO_SENSE, BondLabel, Item, SenseLabel, WordLabel
from training.sources.wordnet import Candidate, WordNet

Unit = tuple[int, int]
"""The start and end of words that the labellers took as one."""
Word = tuple[int, int, list[str]]
"""Its start, its end and its columns."""


def semcor_items(path: Path, wordnet: WordNet) -> Iterator[Item]:
    sentences = list(semcor_sentences(path))
    found = wordnet.candidates(text for _, text, _ in sentences)
    for (name, text, words), candidates in zip(sentences, found, strict=True):
        item, units, has_only_verbs = Item(text, name=name), [], True
        for whole in words:
            form, start, word = whole
            tag, end = _semcor_tag(word, opens_sentence=not item.words), start + len(form)
            if " " not in form and "-" not in form:
                lemma = word.get("lemma") if tag < Tag.NAME else None
                inflected = None if lemma is None else lemma != fold(form)
                item.words.append(WordLabel(start, end, tag, inflected))
            else:
                units.append((start, end))
                parts = re.finditer(r"\b[A-Z]\w+", form) if tag == Tag.NAME else ()
                item.words += [
                    WordLabel(start + p.start(), start + p.end(), tag, None) for p in parts
                ]
            if whole.sense and (sense := wordnet.keys.get(whole.sense[1])):
                item.senses.append(SenseLabel(start, end, *sense))
                has_only_verbs &= whole.sense[0].pos == "v"
        # A separated expression is tagged on its verb alone.
        ends = {one[:2]: one[2] for one in candidates if one[3]}
        for place, label in enumerate(item.senses):
            if end := ends.get((label.entry, label.start)):
                item.senses[place] = label._replace(end=end)
                units.append((label.start, end))
        judged = [c for c in candidates if wordnet.entries[c[0]].pos == "v" or not has_only_verbs]
        yield _with_bonds(item, units, judged)


def _semcor_tag(word: Element, *, opens_sentence: bool) -> Tag:
    """The tag as Universal Dependencies would give it, as nearly as SemCor lets us tell."""
    form, tag = word.text or "", read_tag(word.get("pos", ""))
    if word.get("pn") or (tag == Tag.NOUN and form[0].isupper() and not opens_sentence):
        return Tag.NAME
    is_auxiliary = tag == Tag.VERB and not word.get("lemma") and word.get("ot", "notag") == "notag"
    if is_auxiliary or form in ("not", "n't") or form.isdigit():
        return Tag.OTHER
    return Tag.ADVERB if word.get("pos") == "WRB" else tag


def _with_bonds(item: Item, units: Sequence[Unit], candidates: Sequence[Candidate]) -> Item:
    """Says of each expression that the matcher proposes whether the labellers saw one. Where they
    saw none, none of its senses fits."""
    for entry, start, end, _ in candidates:
        if " " not in item.text[start:end]:
            continue
        is_expression = (start, end) in units
        if is_expression or not any(first <= start and end <= last for first, last in units):
            item.bonds.append(BondLabel(start, end, is_expression))
            item.senses += [SenseLabel(start, end, entry, NO_SENSE)] * (not is_expression)
    return item


def gloss_items(path: Path, wordnet: WordNet) -> Iterator[Item]:
    """The definitions of the Princeton gloss corpus, with the tags that people gave."""
    for definition in Source(path).xml().iter("def"):
        builder, spans, keys = SentenceBuilder(), defaultdict(list), {}
        for word in (one for one in definition.iter() if one.tag in ("wf", "cf")):
            form = "".join(word.itertext()).strip()
            start, builder.glued = builder.add(form, 1), word.get("sep") == ""
            for name in word.get("coll", word.get("id", "")).split(","):
                spans[name] += start, start + len(form)
            for tagged in (word, *word.findall("glob")):
                if tagged.get("tag") == "man" and (key := tagged.find("id")) is not None:
                    keys[tagged.get("coll", word.get("id"))] = key.get("sk", "")
        labels = [
            SenseLabel(spans[name][0], spans[name][-1], *wordnet.keys[key])
            for name, key in keys.items()
            if key in wordnet.keys and spans[name]
        ]
        yield Item(builder.text.rstrip(";"), labels)


def treebank_rows(path: Path) -> Iterator[tuple[str, list[Word]]]:
    """Each sentence of CoNLL-U, or of a format that extends it. Words that are written as one
    share their span."""
    builder, words, fused_until, span = SentenceBuilder(), [], 0, (0, 0)
    for line in Source(path).lines():
        cells = line.rstrip("\n").split("\t")
        if not line.strip() and words:
            yield builder.text, words
            builder, words, fused_until = SentenceBuilder(), [], 0
        elif re.fullmatch(r"\d+(-\d+)?", cells[0]):
            if "-" in cells[0] or int(cells[0]) > fused_until:
                span = builder.add(cells[1], 1), len(builder.text)
                builder.glued, fused_until = (
                    "SpaceAfter=No" in cells[9],
                    int(cells[0].split("-")[-1]),
                )
            words += [(*span, cells)] * ("-" not in cells[0])


def word_labels(text: str, words: Sequence[Word]) -> list[WordLabel]:
    """Of words that are written as one, the first speaks for all."""
    labels: dict[int, WordLabel] = {}
    for start, end, cells in words:
        tag = Tag.VERB if cells[7] == "cop" else read_tag(cells[3])
        if text[start].isalnum() and start not in labels:
            end = start + len(cells[1]) if text.startswith(cells[1] + "'", start) else end
            inflected = fold(cells[2]) != fold(cells[1]) if tag < Tag.NAME else None
            labels[start] = WordLabel(start, end, tag, inflected)
    return list(labels.values())


def treebank_items(path: Path) -> Iterator[Item]:
    """With a bond for each verb and each word after it that is sometimes a verb's particle."""
    sentences = list(treebank_rows(path))
    particles = {c[1] for _, words in sentences for *_, c in words if c[7] == "compound:prt"}
    for text, words in sentences:
        bonds = [
            BondLabel(start, end, cells[6:8] == [verb[0], "compound:prt"])
            for at, (start, _, verb) in enumerate(words)
            if verb[3] == "VERB"
            for _, end, cells in words[
                at + 1 : at + (13 if "de_" in path.name or "nl_" in path.name else 5)
            ]
            if cells[1] in particles
        ]
        yield Item(text, words=word_labels(text, words), bonds=bonds)


def expression_items(path: Path, wordnet: WordNet) -> Iterator[Item]:
    """PARSEME and STREUSLE, whose eleventh column numbers expressions. PARSEME has only verbs."""
    sentences, has_only_verbs = list(treebank_rows(path)), ".cupt" in path.suffixes
    found = wordnet.candidates(text for text, _ in sentences)
    for (text, words), candidates in zip(sentences, found, strict=True):
        members = defaultdict(list)
        for start, end, cells in words:
            for number in re.findall(r"(?:^|;)(\d+)", cells[10]):
                members[number] += start, end
        judged = [c for c in candidates if wordnet.entries[c[0]].pos == "v" or not has_only_verbs]
        item = Item(text, words=word_labels(text, words))
        yield _with_bonds(item, [(own[0], own[-1]) for own in members.values()], judged)
