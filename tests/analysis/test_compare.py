import json

import numpy as np
import pytest

import sensetally
from sensetally.analysis.usage_change import Sample, usage_change
from sensetally.errors import InputError, OptionError


@pytest.fixture(scope="module")
def by_year(banks, dictionary, tmp_path_factory):
    path = tmp_path_factory.mktemp("years") / "years.jsonl"
    years = {"1990": banks(20, 60), "2000": banks(20, 60, 1), "2010": banks(70, 10, 2)}
    path.write_text(
        "\n".join(json.dumps({"text": t, "year": int(y)}) for y, own in years.items() for t in own)
    )
    return sensetally.learn(path, inventory=dictionary, group_by="year", max_usages=60)


def test_each_group_has_its_own_sample(by_year):
    assert by_year.groups == ["1990", "2000", "2010"]
    entries = [tally["bank.n"] for tally in (by_year, *map(by_year.group, by_year.groups))]
    assert [(one.count, one.usages) for one in entries] == [(240, 60), (80, 60), (80, 60), (80, 60)]
    assert [one.first.id for one in entries[1:]] == ["river", "river", "money"]


def test_a_group_is_one_however_it_is_capitalised(dictionary, usage):
    rows = [usage("bank.n", "A [bank].", genre=name) for name in ("News", "news", "tales")]
    tally = sensetally.learn(usages=rows, inventory=dictionary, group_by="genre")
    assert (tally.groups, tally.group("News")["bank.n"].usages) == (["News", "tales"], 2)


def test_a_shift_is_found_and_its_absence_is_too(by_year):
    [shift] = sensetally.compare(by_year)["shifts"].to_dicts()
    assert (
        shift["significant"]
        and "2010" in (shift["from"], shift["to"])
        and "bank" in shift["example"]
    )
    assert not sensetally.compare(by_year, groups=["1990", "2000"])["shifts"]["significant"].any()


def test_a_few_documents_are_no_evidence_however_long(banks, dictionary):
    sides = [
        [" ".join(banks(*sizes, seed=n)) for n, sizes in enumerate(own)]
        for own in ([(30, 0), (30, 0), (0, 30)], [(30, 0), (0, 30), (0, 30)])
    ]
    tallies = [sensetally.learn_text(texts, inventory=dictionary) for texts in sides]
    [shift] = sensetally.compare(*tallies)["shifts"].to_dicts()
    assert shift["shift"] > 0.25 and not shift["significant"]


def test_unlike_tallies_are_refused(by_year, corpus, dictionary):
    with pytest.raises(OptionError, match="different rules for `names`"):
        sensetally.compare(by_year, sensetally.learn(corpus, inventory=dictionary, names=True))


def test_a_difference_of_models_is_no_shift(tally_folder, corpus, dictionary):
    other = sensetally.learn(corpus, inventory=dictionary, unsupervised=True)
    assert other["bank.n"].shares != sensetally.load(tally_folder)["bank.n"].shares
    assert sensetally.compare(tally_folder, other)["shifts"]["shift"].max() < 1e-6


def test_shifts_keep_one_direction(banks, dictionary):
    money, river = (
        sensetally.learn_text(banks(*n), inventory=dictionary) for n in ((30, 3), (3, 30))
    )
    for sides, gained, lost in (
        ((money, river), "river", "money"),
        ((river, money), "money", "river"),
    ):
        [shift] = sensetally.compare(*sides)["shifts"].to_dicts()
        assert (shift["from"], shift["sense"], shift["lost"]) == ("tally 1", gained, lost)


def test_folders_are_groups_and_a_missing_field_is_named(dictionary, write, tmp_path):
    write("c/news/a.txt", "The bank shut."), write("c/tales/b.txt", "The bank was muddy.")
    assert sensetally.learn(tmp_path / "c", inventory=dictionary, group_by="folder").groups == [
        "news",
        "tales",
    ]
    with pytest.raises(InputError, match="line 1: there is no genre"):
        sensetally.learn(tmp_path / "c", inventory=dictionary, group_by="genre")


def test_change_is_seen_with_no_dictionary(banks):
    with pytest.warns(sensetally.SensetallyWarning, match="no senses"):
        money, same, river = [
            sensetally.learn_text(banks(*n), inventory="none", lemmas="bank.n", size="small")
            for n in ((40, 4), (40, 4, 1), (10, 34))
        ]
    [changed], [unchanged] = (
        sensetally.compare(money, one)["shifts"].to_dicts() for one in (river, same)
    )
    assert (changed["shown_by"], changed["sense"], unchanged["significant"]) == (
        "usages",
        None,
        False,
    )
    assert changed["example"] in banks(0, 34) and changed["lost_example"] in banks(40, 0)
    assert changed["gained_words"][0] in " ".join(banks(0, 34)).lower()
    assert changed["score"] > 5 * unchanged["score"]


def test_the_test_of_usages_holds_its_level_where_documents_repeat_themselves():
    rng = np.random.default_rng(0)
    senses = rng.normal(size=(3, 64))

    def sample():
        documents = np.arange(12).repeat(rng.integers(1, 8, 12))
        habits = senses[rng.integers(3, size=12)] + 0.5 * rng.normal(size=(12, 64))
        return Sample(habits[documents] + 0.3 * rng.normal(size=(len(documents), 64)), documents)

    chances = np.array([usage_change(sample(), sample(), 0.6).p for _ in range(400)])
    assert 0.01 < (chances < 0.05).mean() < 0.08 and (chances < 0.005).mean() < 0.01
