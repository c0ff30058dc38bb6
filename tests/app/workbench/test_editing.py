import csv
from pathlib import Path
from urllib.parse import unquote

import pytest

import sensetally
from sensetally.tally.labels import labels_in


def marks(page):
    return [sense["mark"] for sense in page["word"]["senses"]]


def lines_with(page, text):
    return [line["id"] for line in page["word"]["lines"] if text in "".join(line["text"])]


def downloaded(own):
    return list(csv.DictReader(own.download("edited").text.splitlines()))


def test_a_new_definition_is_scored_at_once(tab):
    own = tab()
    before = own.word("mouse.n")
    was = [sense["gloss"] for sense in before["word"]["senses"]]
    own.edit("reword", "mouse.n", sense="2", gloss=" a tax on\nimports ", was=was[1])
    after = own.edit("reword", "mouse.n", sense="1", gloss=was[1], was=was[0])
    assert sensetally.load("news")["mouse.n"].first.id == "1" and after["work"]["isEdited"]
    assert after["word"]["senses"][1]["gloss"] == "a tax on imports"
    own.undo("mouse.n")
    assert own.undo("mouse.n") == before


def test_a_sense_is_added_from_lines_and_the_other_labels_stay(tab):
    own = tab()
    chosen, [left, *_] = lines_with(own.word(), "mortgage")[:3], lines_with(own.word(), "muddy")
    for usage in (chosen[0], left):
        own.label(usage, "other")
    page = own.edit("add", gloss="a lender to buyers of houses", usages=chosen)
    assert marks(page) == ["1", "2", "2a", "3", "4"]
    assert labels_in(sensetally.load("news")) == dict.fromkeys(chosen, "4") | {left: "other"}
    [row] = [row for row in downloaded(own) if row["sense"] == "4"]
    assert row["example"].split(" | ") == page["work"]["picked"][4] != []
    own.undo()
    assert labels_in(sensetally.load("news")) == dict.fromkeys((chosen[0], left), "other")


def test_a_split_sense_stands_beside_its_sister(tab):
    own = tab()
    assert marks(own.edit("add", gloss="its safe", beside="2a")) == ["1", "2", "2a", "2b", "3"]
    assert marks(own.edit("add", gloss="a fund", beside="2")) == ["1", "2", "2a", "2b", "4", "3"]
    assert [row["sense"] for row in downloaded(own)][:6] == ["1", "2", "2a", "2b", "4", "3"]


def test_labels_and_examples_follow_a_merge(tab):
    own = tab()
    [usage, *_] = lines_with(own.word(), "of the river")
    before = own.label(usage, "1")
    page = own.edit("merge", sense="1", into="3")
    assert page["word"]["senses"][-1]["gloss"].startswith("a row of switches; the land")
    assert page["work"]["picked"][-1] == ["We fished from the bank."]
    assert labels_in(sensetally.load("news")) == {usage: "3"}
    assert own.undo() == before


def test_the_labels_of_a_removed_sense_return_with_it(tab):
    own = tab()
    [usage, *_] = lines_with(own.word(), "of the river")
    own.label(usage, "1")
    assert "labels" not in own.edit("remove", sense="1")["word"]["sides"][0]
    assert marks(own.edit("add", gloss="a store of blood"))[-1] == "4"
    assert not own.edit("restore")["work"]["isEdited"]
    assert labels_in(sensetally.load("news")) == {usage: "1"}


def test_a_sense_moves_with_its_subsenses(tab):
    own = tab()
    assert marks(own.edit("move", sense="2", up=False)) == ["1", "3", "2", "2a"]
    assert marks(own.edit("rank"))[:2] == ["2", "2a"]
    assert [row["sense"] for row in downloaded(own)][:2] == ["2", "2a"]


def test_a_picked_example_is_exported_and_the_original_is_untouched(tab):
    own, original = tab(), Path("d.csv").read_bytes()
    assert own.download("edited").content.splitlines() == original.splitlines()
    [text] = own.edit("pick", sense="2", usage=lines_with(own.word(), "👩")[0])["work"]["picked"][1]
    reply = own.download("ranked")
    assert unquote(reply.headers["X-Name"]) == "d-ranked.csv" and "new_rank" in reply.text
    assert downloaded(own)[1]["example"] == text and downloaded(own)[0]["notes"] == "mine"
    assert not own.edit("unpick", sense="2", text=text)["work"]["isEdited"]
    assert Path("d.csv").read_bytes() == original


@pytest.mark.parametrize(
    ("word", "edit", "reason"),
    [
        ("bank.n", {"kind": "remove", "sense": "2"}, "has subsenses"),
        ("bank.n", {"kind": "remove", "sense": "8"}, "no sense 8"),
        ("bank.n", {"kind": "merge", "sense": "1", "into": "1"}, "another sense"),
        ("bank.n", {"kind": "move", "sense": "2a", "up": True}, "first of its level"),
        ("bank.n", {"kind": "add", "gloss": " \0 "}, "needs a definition"),
        ("bank.n", {"kind": "add", "gloss": "a" * 6000}, "5,000 characters"),
        ("bank.n", {"kind": "add", "gloss": "a", "usages": ["u0"]}, "lacks these"),
        ("argument.n", {"kind": "remove", "sense": "1"}, "no sense left"),
    ],
    ids=lambda value: value if isinstance(value, str) else value["kind"],
)
def test_an_edit_that_cannot_be_made_changes_nothing(tab, word, edit, reason):
    own = tab()
    before = own.word(word)
    assert reason in own.refusal("edit", **own.action(word, edit=edit))
    assert own.word(word) == before


def test_without_its_dictionary_a_tally_is_still_labelled(tab):
    Path("d.csv").unlink()
    own = tab()
    assert "d.csv, is no longer at" in own.refusal("entry", word="bank.n")
    assert own.label(own.word()["work"]["lessons"][0], "2")["work"]["undo"]


def test_a_word_that_the_dictionary_lacks_can_be_given_senses(tab):
    options = {"inventory": "d.csv", "lemmas": "barn.n", "unlisted": True, "size": "small"}
    with pytest.warns(match="no senses for it"):
        sensetally.learn("news.txt", output="t", **options)
    own = tab("t")
    assert "no senses" in own.word("barn.n")["word"]["sides"][0]["problem"]
    own.edit("add", "barn.n", gloss="a farm building")
    assert sensetally.load("t")["barn.n"].first.gloss == "a farm building"
    last = own.download("edited").text.splitlines()[-1]
    assert last.startswith("barn") and "a farm building" in last
    assert "a farm building" in own.download("shares").text
    assert own.undo("barn.n")["word"]["senses"] == []


def test_the_second_tally_follows_an_edit_and_is_never_written(tab):
    own, files = tab("news", "tales"), sorted(Path("tales").iterdir())
    sides = own.edit("merge", sense="3", into="1")["word"]["sides"]
    assert [len(side["senses"]) for side in sides] == [3, 3] and sides[1]["senses"][0][0] > 60
    assert own.word("mouse.n")["word"]["sides"][1] is None
    while "working" in (listed := own.ask("queue", name="shifts")):
        pass
    assert [row["sense"] for row in listed["queue"]["rows"]] == ["1"]
    own.workbench.close()
    assert sorted(Path("tales").iterdir()) == files


def test_a_topic_models_entry_can_be_edited(tab):
    options = {"method": "hca", "sweeps": 10, "inventory": "d.csv", "lemmas": "bank.n"}
    sensetally.learn("news.txt", output="t", **options)
    assert marks(tab("t").edit("remove", sense="3")) == ["1", "2", "2a"]
