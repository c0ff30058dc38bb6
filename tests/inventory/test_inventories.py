import json

import pytest
import wn

import sensetally
from sensetally.errors import InputError, ResourceError, SensetallyWarning, UnknownLemmaError
from sensetally.inventory.inventory import open_inventory
from sensetally.inventory.lookup import read_list, resolve_lemmas
from sensetally.plain_types import Lemma

GLOSSES = ["a big feline", "a fierce person"]
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="oewn" label="Toy" language="en" email="" license="CC0" version="2024">
<LexicalEntry id="e1"><Lemma writtenForm="tiger" partOfSpeech="n"/>
<Sense id="oewn-tiger__1.05.00.." synset="s1"/><Sense id="oewn-tiger__1.18.00.." synset="s2"/>
</LexicalEntry>
<Synset id="s1" ili="" partOfSpeech="n"><Definition>a big feline</Definition>
<Example>the tiger hunts</Example></Synset>
<Synset id="s2" ili="" partOfSpeech="n"><Definition>a fierce person</Definition></Synset>
</Lexicon></LexicalResource>
"""


def senses(inventory, name):
    return inventory.senses(inventory.numbers[Lemma.parse(name)])


@pytest.fixture(params=["wndb", "lmf", "installed", "csv", "json"])
def toy(request, write, tmp_path):
    if request.param == "wndb":
        write("dict/index.sense", "tiger%1:05:00:: 00000002 1 0\ntiger%1:18:00:: 00000001 2 0\n")
        write(
            "dict/data.noun",
            "00000001 18 n 01 tiger 0 000 | a fierce person\n"
            '00000002 05 n 01 tiger 0 000 | a big feline; "the tiger hunts"\n',
        )
        for name in ("verb", "adj", "adv"):
            write(f"dict/data.{name}", "")
        yield tmp_path / "dict"
    elif request.param == "lmf":
        yield write("toy.xml", LMF)
    elif request.param == "installed":
        before, wn.config.data_directory = wn.config.data_directory, tmp_path
        wn.add(write("toy.xml", LMF), progress_handler=None)
        yield "oewn:2024"
        wn.config.data_directory = before
    elif request.param == "csv":
        rows = f"Tiger;NOUN;{GLOSSES[0]};the tiger hunts\ntiger;n.;{GLOSSES[1]};\n"
        yield write("toy.csv", f"Headword;Part of speech;Definition;Examples\n{rows}")
    else:
        rows = [{"lemma": "tiger", "pos": "n", "gloss": gloss} for gloss in GLOSSES]
        yield write("toy.json", json.dumps([rows[0] | {"examples": ["the tiger hunts"]}, rows[1]]))


def test_every_kind_of_inventory_conforms(toy):
    inventory = open_inventory(toy)
    assert inventory.lemmas == [Lemma("tiger", "n")]
    concepts = [inventory.concept(sense.concept) for sense in senses(inventory, "tiger.n")]
    assert [concept.gloss for concept in concepts] == GLOSSES
    assert concepts[0].examples == ("the tiger hunts",)
    texts = "The tigers stalked deer in the jungle.", "My boss is a real tiger in meetings."
    entries = (sensetally.learn_text(text, inventory=toy)["tiger.n"] for text in texts)
    jungle, office = ({sense.gloss: sense.share for sense in entry.senses} for entry in entries)
    assert jungle[GLOSSES[0]] > max(0.5, office[GLOSSES[0]] + 0.1)


def test_open_english_wordnet_gives_sense_keys(write):
    assert senses(open_inventory(write("toy.xml", LMF)), "tiger.n")[0].id == "tiger%1:05:00::"


def test_the_sample_lmf_files_open(shared):
    for path in (shared / "inventories/lmf").glob("*.xml"):
        if "1.1" not in path.name:  # Its English part only extends another file.
            assert open_inventory(path).lemmas


def test_earth_has_seven_senses_and_none_twice(wordnet):
    own = senses(wordnet, "earth.n")
    assert (
        len({sense.concept for sense in own}) == len({sense.id for sense in own}) == len(own) == 7
    )
    assert "Earth" in wordnet.concept(own[0].concept).words


def test_wordnet_is_whole(wordnet):
    assert (len(wordnet.lemmas), sum(wordnet.sense_counts)) == (155_287, 206_941)


def test_ids_follow_the_gloss_and_not_the_row(write):
    def ids(glosses):
        path = write("a.csv", "lemma,pos,gloss\n" + "".join(f"tiger,n,{g}\n" for g in glosses))
        return [sense.id for sense in senses(open_inventory(path), "tiger.n")]

    assert ids(GLOSSES) == ids(GLOSSES[::-1])[::-1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,nuon,x\n", "line 2: the part of speech 'nuon'"),
        ("a,n,\n", "line 2: the gloss is missing"),
        ("", "no senses"),
    ],
)
def test_bad_dictionaries(write, rows, message):
    with pytest.raises(InputError, match=message):
        open_inventory(write("a.csv", f"lemma,pos,gloss\n{rows}"))


def test_function_words_are_left_out_with_one_warning(write):
    with pytest.warns(SensetallyWarning, match="left out 2 senses"):
        inventory = open_inventory(write("a.csv", "lemma,pos,gloss\nof,prep,x\nif,conj,y\nox,n,z"))
    assert inventory.lemmas == [Lemma("ox", "n")]


def test_missing_inventories(write):
    with pytest.raises(InputError, match="does not exist"):
        open_inventory("gone.csv")
    with pytest.raises(ResourceError, match="wn download nothing:1"):
        open_inventory("nothing:1")
    with pytest.raises(InputError, match="not a whole WN-LMF"):
        open_inventory(write("cut.xml", LMF[:400]))


@pytest.mark.parametrize(
    "content",
    [
        "bank\nHot Dog.n\n",
        "bank.n, bank.v;hot_dog\r\n",
        "Lemma,POS\nbank,\nhot dog,noun\n",
        "bank\tn\nbank\tv\n\nhot dog\tn",
    ],
)
def test_lemma_lists(dictionary, write, content):
    inventory = open_inventory(dictionary)
    numbers = resolve_lemmas(inventory, read_list(write("list.txt", content)))
    assert [str(inventory.lemmas[n]) for n in numbers] == ["bank.n", "bank.v", "hot_dog.n"]


def test_unknown_lemmas_are_named_together_before_the_corpus_is_read(write):
    with pytest.raises(
        UnknownLemmaError, match=r"(?s)blorft\.n: did you mean .*tigre: .*tigress\.n"
    ):
        sensetally.learn(write("binary.txt", b"\0"), lemmas="blorft.n,bank.n,tigre")
