"""The quality of the other languages."""

import csv
import re
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import sensetally
from benchmarks.common import DATA, heading, row
from benchmarks.dictionaries import of_items
from benchmarks.readings import finding
from sensetally.corpus.tagged import read_conllu
from sensetally.evaluation.gold import read_raganato
from sensetally.files.streams import Source
from sensetally.inventory.inventory import open_inventory
from sensetally.inventory.language_codes import language_name
from sensetally.inventory.omw import offset_of
from sensetally.language.base import Language
from sensetally.language.profile import profile_of
from sensetally.language.registry import default_dictionary, find_word, open_language
from sensetally.plain_types import PARTS_OF_SPEECH, Lemma, Tag, Token, Usage, fold
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.tagging import Tagger
from training.items import Entries
from training.sources.multilingual import ELEXIS, elexis_items

_INFLECTING = ("de", "fr", "es", "pt", "it", "nl", "ru", "sv", "pl", "fi")
_TREEBANKS = (*_INFLECTING, "id", "ja", "zh")
_JAPANESE_DOCUMENTS = 8


def dictionaries(size: str = "small", encoder: str | None = None, only: str = "") -> None:
    """Each language against a real dictionary of its own."""
    model = {"encoder": encoder} if encoder else {"size": size}
    heading(
        f"ELEXIS tune, ambiguous words, {encoder or size}", "Usages", "Accuracy", "Intervals hold"
    )
    for code in only.split(",") if only else ELEXIS:
        trial = of_items(
            elexis_items(DATA / "gold/elexis-wsd", code, entries := Entries())[1], entries
        )
        right, held = (
            trial.accuracy(lang=code, **model),
            trial.evaluated(lang=code, **model).interval_coverage,
        )
        row(language_name(code), len(trial.usages), f"{right:.1f}", f"{held:.1%}")
    usages, dictionary = (
        DATA / f"gold/russian-active/{name}.jsonl.xz" for name in ("usages", "dictionary")
    )
    russian = sensetally.evaluate(
        usages, tally=sensetally.learn(usages=usages, inventory=dictionary, lang="ru", **model)
    )
    heading("Shares", "JSD", "Intervals hold", "Mean width")
    row(
        "Russian",
        russian.summary[0].jsd,
        f"{russian.interval_coverage:.1%}",
        russian.interval_width,
    )


def languages(size: str = "small", only: str = "it,es,fr,id,ja") -> None:
    """Sense tags against each language's wordnet."""
    heading(
        f"Tags, {size}", "Usages", "Sense listed", "F1", "F1 where listed", "First listed", "Random"
    )
    for code in only.split(","):
        model = SenseModel.load(size, lang=code)
        usages = list({"ja": _japanese, "id": _indonesian}.get(code, partial(_semeval, code))())
        inventory = model.inventory
        known = [usage for usage in usages if usage.lemma in inventory.numbers]
        ids = [[sense.id for sense in inventory.senses(inventory.numbers[u.lemma])] for u in known]
        tagged = Tagger(model).usages(known)
        ours, first, chance, listed = np.array(
            [
                (
                    one.sense in u.gold,
                    own[0] in u.gold,
                    np.mean([s in u.gold for s in own]),
                    any(s in u.gold for s in own),
                )
                for u, own, one in zip(known, ids, tagged, strict=True)
            ]
        ).sum(axis=0)
        f1 = [f"{200 * hits / (len(known) + len(usages)):.1f}" for hits in (ours, first, chance)]
        row(
            language_name(code),
            len(usages),
            f"{listed / len(usages):.0%}",
            f1[0],
            f"{100 * ours / listed:.1f}",
            *f1[1:],
        )


def lemmas(split: str = "test", only: str = "") -> None:
    """Lemmas and parts of speech from raw text, against UD. `only` is codes with commas between."""
    heading(f"UD {split}", "Dictionary", "Recall", "Precision")
    for code in only.split(",") if only else _TREEBANKS:
        with tempfile.TemporaryDirectory() as folder:
            treebank, _, dictionary = _prepared(code, split, Path(folder))
            dictionaries = {"the treebank's lemmas": str(dictionary)}
            if profile_of(code).wordnet:
                dictionaries["wordnet"] = default_dictionary(code)
            for name, inventory in dictionaries.items():
                row(language_name(code), name, *finding(treebank, inventory, lang=code))


def proposals(split: str = "test") -> None:
    """How often the right lemma is proposed, given the right part of speech. It needs no model."""
    heading(f"UD {split}", "Words", "Proposed", "Proposed first", "Others proposed, a word")
    for code in _INFLECTING:
        with tempfile.TemporaryDirectory() as folder:
            _, words, dictionary = _prepared(code, split, Path(folder))
            inventory = open_inventory(dictionary)
        language, counts = open_language(code, inventory), np.zeros(3)
        for (form, lemma), times in words.items():
            found = _proposed(language, form, lemma.pos)
            listed = [word for word in found if (word, lemma.pos) in inventory.numbers]
            # The verb of `belt ... op` is the matcher's to join, if its own word is proposed.
            halves = language.separated(lemma.word) if lemma.pos == "v" else None
            is_apart = bool(halves and halves[0] in found and lemma.word not in found)
            hit = is_apart or lemma.word in listed
            first = listed[:1] == [lemma.word] or (is_apart and listed[:1] in ([], [halves[0]]))
            counts += times * np.array([hit, first, len(set(listed) - {lemma.word})])
        proposed, first, others = counts / words.total()
        row(language.name, words.total(), f"{proposed:.1%}", f"{first:.1%}", others)


def _proposed(language: Language, form: str, pos: str) -> list[str]:
    spellings = language.spellings(form)
    bases = (base.word for one in spellings for base in language.bases(one) if base.pos == pos)
    return list(dict.fromkeys([*spellings, *bases]))


def _prepared(code: str, split: str, folder: Path) -> tuple[Path, Counter[tuple[str, Lemma]], Path]:
    """A copy of the treebank, its content words of one token, and a dictionary of their lemmas."""
    source = next(DATA.glob(f"corpora/ud/{code}_*-ud-{split}.conllu*"))
    lines = [_with_plain_lemma(line) for line in Source(source).lines()]
    (treebank := folder / "treebank.conllu").write_text("".join(lines))
    words = Counter(
        (fold(form), Lemma(fold(token.lemma), PARTS_OF_SPEECH[token.tag]))
        for passage in read_conllu(lines, source.name)
        for token in passage.tokens
        for form in re.findall(r"^[^\W\d_]+$", _written(passage.text, token))
        if token.tag < Tag.NAME and token.lemma.isalpha()
    )
    with (dictionary := folder / f"{code}-{split}.csv").open("w", newline="") as file:
        rows = sorted({(*lemma, lemma.word) for _, lemma in words})
        csv.writer(file).writerows([("lemma", "pos", "gloss"), *rows])
    return treebank, words, dictionary


def _written(text: str, token: Token) -> str:
    """With its clitics, which the treebank makes words of their own."""
    rest = re.match(r"[a-z]*", text[token.end :])[0] if token.tag == Tag.VERB else ""
    return text[token.start : token.end] + rest


def _with_plain_lemma(line: str) -> str:
    """Dutch and Finnish mark the parts of a compound's lemma. Dutch also drops the letters that
    link them, as in `vrede_proces` for `vredesproces`, so those are taken from the form."""
    cells = line.split("\t")
    if len(cells) == 10 and len(parts := re.split(r"(?<=\w)[_#](?=\w)", cells[2])) > 1:
        start = cells[1].find(parts[-1][:2], len("".join(parts[:-1])))
        is_linked = cells[3] != "VERB" and "_" in cells[2] and start > 0
        cells[2] = cells[1][:start] + parts[-1] if is_linked else "".join(parts)
    return "\t".join(cells)


def _semeval(code: str) -> list[Usage]:
    return list(read_raganato(next(DATA.glob(f"gold/semeval-*/semeval2013-{code}.data.xml*"))))


def _japanese() -> Iterator[Usage]:
    with tarfile.open(DATA / "gold/jsemcor/jsemcor.tar.xz") as archive:
        for member in islice((one for one in archive if one.isfile()), _JAPANESE_DOCUMENTS):
            root, texts, places = ElementTree.parse(archive.extractfile(member)), {}, {}
            for word in root.iter("wf"):
                before = texts.get(word.get("sent"), "")
                texts[word.get("sent")] = before + (word.text or "")
                places[word.get("wid")] = (
                    word.get("sent"),
                    len(before),
                    len(texts[word.get("sent")]),
                )
            for term in root.iter("term"):
                # Some references name a word that the wordnet lacked, and no synset.
                offsets = (offset_of(ref.get("reference")) for ref in term.iter("externalRef"))
                gold = dict.fromkeys(filter(None, offsets), 1.0)
                spans = [places[target.get("id")] for target in term.iter("target")]
                if gold and spans:
                    lemma = Lemma(fold(term.get("lemma")), next(iter(gold))[-1])
                    yield Usage(lemma, texts[spans[0][0]], spans[0][1], spans[-1][2], "", gold=gold)


def _indonesian() -> Iterator[Usage]:
    """Its offsets have no part of speech, which is taken from the sense that has one of them."""
    model = SenseModel.load(lang="id")
    language, inventory = model.language, model.inventory
    for path in sorted(DATA.glob("gold/indonesian-wsd/*_t01*")):
        for cells in (line.split("\t") for line in path.read_text().splitlines()):
            if (
                len(cells) == 3
                and cells[1].isdigit()
                and (span := find_word(language, cells[0], cells[2]))
            ):
                numbers = (inventory.numbers.get(Lemma(cells[0], pos)) for pos in "nvar")
                ids = (s.id for n in numbers if n is not None for s in inventory.senses(n))
                gold = next((name for name in ids if name.startswith(cells[1])), "unlisted-n")
                yield Usage(Lemma(cells[0], gold[-1]), cells[2], *span, "", gold={gold: 1.0})
