import polars as pl
import pytest

import sensetally

MONEY = "Headword,POS,Definition,Editor\nbank,n,a business that keeps and lends money,Jo\n"


@pytest.fixture
def without_the_river(banks, write):
    return sensetally.learn_text(banks(60, 40), inventory=write("mine.csv", MONEY))


def test_a_lemma_with_one_sense_has_other(without_the_river, run, tmp_path):
    entry = without_the_river["bank.n"]
    assert entry.other == pytest.approx(0.4, abs=0.12)
    assert entry.other_low < 0.4 < entry.other_high and entry.first.share == 1
    without_the_river.save(tmp_path / "t")
    assert "no listed sense fits" in " ".join(run("show", "t", "bank.n").stdout.split())


def test_a_whole_entry_has_little_other(banks, dictionary):
    assert sensetally.learn_text(banks(60, 40), inventory=dictionary)["bank.n"].other < 0.1


def test_a_draft_has_a_rivals_gloss_and_keeps_the_users_columns(without_the_river, tmp_path):
    sensetally.novel(without_the_river, all_lemmas=True, draft=tmp_path / "draft.csv")
    old, new = pl.read_csv(tmp_path / "draft.csv").to_dicts()
    assert (old["Editor"], new["Editor"], new["Headword"]) == ("Jo", None, "bank")
    assert "sloping land" in new["Definition"] and "bank" in new["examples"]


def test_a_word_that_the_dictionary_lacks_gets_a_draft_for_each_sense(banks, write, tmp_path):
    corpus = write("c.txt", "\n".join([*banks(30, 20), "A dog barked."]))
    tally = sensetally.learn(corpus, inventory=write("d.csv", "word,pos,gloss\ndog,n,an animal\n"))
    with pytest.warns(sensetally.SensetallyWarning, match="no senses"):
        found = sensetally.novel(tally, lemmas="bank.n", corpus=corpus, draft=tmp_path / "new.csv")
    assert found["candidates"]["usages"].to_list() == pytest.approx([30, 20], abs=3)
    drafted = sensetally.learn(corpus, inventory=tmp_path / "new.csv")["bank.n"]
    assert list(drafted.shares.values()) == pytest.approx([0.6, 0.4], abs=0.07)


def test_a_missing_sense_is_found_drafted_and_taken_up(banks, dictionary, write, tmp_path):
    damaged = write(
        "d.csv",
        dictionary.read_text().replace(
            "the sloping land beside a river or lake", "a row of switches"
        ),
    )
    whole, tally = (
        sensetally.learn_text(banks(60, 40), inventory=d) for d in (dictionary, damaged)
    )
    results = sensetally.novel(tally, lemmas="bank", draft=tmp_path / "draft.csv")
    [found] = results["candidates"].to_dicts()
    assert found["score"] > sensetally.novel(whole)["candidates"]["score"].item()
    assert found["example"] in banks(0, 40)
    shares = sensetally.realign(tally, inventory=tmp_path / "draft.csv")["bank.n"].shares
    assert shares["bank.n.draft"] == pytest.approx(0.4, abs=0.12)


def test_unseen_senses_references_and_deeper_samples(banks, dictionary, write):
    corpus = write("c.txt", "\n".join(banks(60, 0)))
    tally = sensetally.learn(corpus, inventory=dictionary, max_usages=30)
    assert sensetally.novel(tally)["unseen"]["sense"].to_list() == ["river"]
    assert sensetally.novel(tally, reference=tally)["candidates"]["reference_share"].item() > 0
    with pytest.warns(sensetally.SensetallyWarning, match="no senses"):
        deeper = sensetally.novel(tally, lemmas="bank.n,mortgage.n", corpus=corpus)["candidates"]
    assert set(deeper["lemma"]) == {"bank", "mortgage"}


def test_topics_that_match_no_gloss_are_candidates(banks, write):
    money = write(
        "d.csv",
        "lemma,pos,gloss\nbank,n,a loan or mortgage for customers\nbank,n,credit and "
        "interest for investors",
    )
    tally = sensetally.learn_text(banks(100, 60), inventory=money, method="hca")
    assert sensetally.novel(tally)["candidates"]["example"].item() in banks(0, 60)
