"""From raw text: the right word, the right expression, and the right sense."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

import sensetally
from benchmarks.common import DATA, heading, row
from sensetally import TaggedUsage
from sensetally.corpus.tagged import read_conllu
from sensetally.evaluation.gold import read_gold
from sensetally.files.streams import Source
from sensetally.inventory.inventory import open_inventory
from sensetally.plain_types import PARTS_OF_SPEECH, Lemma, Tag, fold
from training.sources.tagged_text import treebank_rows

Place = tuple[int, int, int]
"""A text's number, and a span of it."""


def readings(size: str = "small", split: str = "test") -> None:
    """The figures of docs/quality.md that start from raw text. SPLIT may be dev."""
    heading(f"From raw text, {size}", "Recall", "Precision", "F1")
    senses = "ALL" if split == "test" else "semeval2007"
    for name, (recall, precision) in {
        f"{senses}, senses": _senses(senses, size),
        f"STREUSLE {split}, expressions": _expressions(split, size),
        f"UD English {split}, lemma and part of speech": finding(
            DATA / f"corpora/ud/en_ewt-ud-{split}.conllu.xz", size=size
        ),
    }.items():
        row(name, recall, precision, 2 * recall * precision / (recall + precision))


def expressions(tally: Path, count: int = 100, examples: int = 5) -> None:
    """Prints a tally's commonest expressions in their sentences, to be read."""
    learned = sensetally.load(tally)
    lemmas = learned.table("lemmas").filter(pl.col("lemma").str.contains("_"))
    table = lemmas.sort("count", descending=True).head(count).select("lemma", "pos", "count")
    for word, pos, times in table.collect().rows():
        print(f"{word}.{pos} {times}: {learned[Lemma(word, pos)].first.gloss[:60]}")
        for text, start, end in learned.usages([Lemma(word, pos)])[
            :examples, ["text", "start", "end"]
        ].rows():
            print(f"  {text[:start][-25:]}[{text[start:end]}]{text[end:][:20]}")


def _tagged(texts: Sequence[str], **options: str) -> Iterator[tuple[Place, TaggedUsage]]:
    for one in sensetally.tag_text(texts, **options):
        yield (one.line - 1, one.offset + one.start, one.offset + one.end), one


def _senses(name: str, size: str) -> tuple[float, float]:
    """Only some words have a gold sense, so precision is of the answers that overlap one."""
    usages = read_gold([DATA / "gold/wsd-raganato2017" / name], open_inventory("wordnet")).usages
    texts, found = list(dict.fromkeys(usage.context for usage in usages)), defaultdict(list)
    for (number, start, end), one in _tagged(texts, size=size):
        found[texts[number]].append((start, end, one.sense))
    answers = [
        {sense for start, end, sense in found[u.context] if start < u.end and u.start < end}
        for u in usages
    ]
    right = sum(bool(own & usage.gold.keys()) for own, usage in zip(answers, usages, strict=True))
    return right / len(usages), right / sum(map(bool, answers))


def _expressions(split: str, size: str) -> tuple[float, float]:
    """Recall is of the strong expressions whose lemma WordNet has. A found one is right if the
    labellers saw an expression, strong or weak, with the same ends."""
    sentences = list(treebank_rows(DATA / f"gold/streusle/streusle.ud_{split}.conllulex.xz"))
    words, gold, listed = {lemma.word for lemma in open_inventory("wordnet").lemmas}, set(), set()
    for number, (_, rows) in enumerate(sentences):
        for column in (10, 15):
            members = defaultdict(list)
            for start, end, cells in rows:
                members[cells[column].partition(":")[0]].append((start, end, cells))
            for own in (own for name, own in members.items() if name != "_"):
                gold.add(place := (number, own[0][0], own[-1][1]))
                if column == 10 and fold(own[0][2][12]) in words and own[0][2][3] != "PROPN":
                    listed.add(place)
    tagged = _tagged([text for text, _ in sentences], size=size)
    found = {place for place, one in tagged if " " in one.context[one.start : one.end]}
    return len(found & listed) / len(listed), len(found & gold) / len(found)


def finding(treebank: Path, inventory: str = "wordnet", **options: str) -> tuple[float, float]:
    """Of the content words that the dictionary has, the share found with the right lemma and part
    of speech; and of the usages found, the share that are such words."""
    listed = open_inventory(inventory).numbers
    passages = list(read_conllu(Source(treebank).lines(), treebank.name))
    gold = {
        (number, token.start, token.end): lemma
        for number, passage in enumerate(passages)
        for token in passage.tokens
        if token.tag < Tag.NAME
        and (lemma := Lemma(fold(token.lemma), PARTS_OF_SPEECH[token.tag])) in listed
    }
    counts, texts = Counter(), [passage.text for passage in passages]
    for (number, start, end), one in _tagged(texts, inventory=inventory, **options):
        inside = [t for t in passages[number].tokens if start <= t.start and t.end <= end]
        words = [gold.get((number, token.start, token.end)) for token in inside]
        if len(words) > 2 and one.pos == "v":  # What interrupts a verb is found by itself.
            words = [words[0], words[-1]]
        if len(inside) > 1:  # The treebank has no expressions: one is right if a word of it is.
            right = any(word and word.pos == one.pos for word in words)
            counts["recalled"] += right * sum(map(bool, words))
        else:
            right = words == [Lemma(one.lemma, one.pos)]
            counts["recalled"] += right
        counts.update(found=1, right=int(right))
    return counts["recalled"] / len(gold), counts["right"] / counts["found"]
