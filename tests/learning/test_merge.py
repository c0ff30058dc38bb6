import pytest

import sensetally
from sensetally.errors import OptionError, OverwriteError


@pytest.fixture(scope="module")
def months(banks):
    money, river = banks(160, 0), banks(0, 60)
    return {"june": money[:150], "july": [*money[150:160], *river]}


@pytest.fixture
def learned(months, dictionary, tmp_path):
    options = {"inventory": dictionary, "max_usages": 30}
    return [sensetally.learn_text(t, output=tmp_path / n, **options) for n, t in months.items()]


def test_the_union_is_what_one_run_would_give(months, learned, dictionary):
    whole = sensetally.learn_text(
        [*months["june"], *months["july"]], inventory=dictionary, max_usages=30
    )
    merged = sensetally.merge(learned)
    assert merged.usages()["id", "text"].equals(whole.usages()["id", "text"])
    assert merged["bank.n"] == whole["bank.n"]
    assert merged.manifest.corpus.words == pytest.approx(whole.manifest.corpus.words, abs=2)


def test_a_monitor_corpus_grows_by_a_group(learned, dictionary, run, tmp_path):
    assert run("merge", "june", "july", "--as-groups", "-o", "all").returncode == 0
    sensetally.learn_text(
        "A heron stood on the far bank.", inventory=dictionary, output=tmp_path / "august"
    )
    assert run("merge", "all", "august", "-o", "all").returncode == 0
    grown = sensetally.load(tmp_path / "all")
    assert grown.groups == ["august", "july", "june"]
    assert grown.group("july")["bank.n"] == learned[1]["bank.n"]
    assert grown["bank.n"].count == 1 + sum(one["bank.n"].count for one in learned)
    assert "the same text" in run("merge", "all", "july", "-o", "twice").stderr


def test_a_label_outlives_the_sample(learned, write):
    june, july = learned
    last = july.usages().filter(lemma="bank")["id"][-1]
    july, _ = sensetally.refine(
        july, write("l.csv", f"lemma,usage,annotator,label\nbank.n,{last},ann,river")
    )
    merged = sensetally.merge([june, july])
    assert last not in merged.usages()["id"]
    assert (merged["bank.n"].labels, merged["bank.n"].usages) == (1, 30)


def test_the_same_corpus_and_other_dictionaries_are_refused(months, learned, dictionary, write):
    as_a_file = sensetally.learn(
        write("june.txt", "\n".join(months["june"])), inventory=dictionary, max_usages=30
    )
    with pytest.raises(OptionError, match="the same text"):
        sensetally.merge([learned[0], as_a_file])
    other = write("other.csv", "lemma,pos,gloss\nbank,n,a lender\nbank,n,a shore")
    with pytest.raises(OptionError, match="different dictionaries"):
        sensetally.merge([learned[0], sensetally.learn_text(months["july"], inventory=other)])


def test_only_lemmas_that_all_looked_for_are_merged(learned, dictionary):
    some = sensetally.learn_text(
        "A crane stood by the bank.", inventory=dictionary, lemmas="crane.n"
    )
    with pytest.warns(sensetally.SensetallyWarning, match="Only the 1 lemmas"):
        assert list(sensetally.merge([learned[0], some])) == ["crane.n"]


@pytest.mark.filterwarnings("ignore:Only the 1 lemmas")
@pytest.mark.parametrize("narrow", [{"lemmas": "bank.n", "max_usages": 30}, {"max_usages": 5}])
def test_a_narrow_month_does_not_cut_the_corpus_down(learned, dictionary, tmp_path, narrow):
    month = sensetally.learn_text("A heron stood on the far bank.", inventory=dictionary, **narrow)
    june = tmp_path / "june"
    with pytest.raises(OverwriteError, match="june would lose"):
        sensetally.merge([june, month], june)
    assert sensetally.load(june)["bank.n"] == learned[0]["bank.n"]
    assert sensetally.merge([june, month], june, force=True)["bank.n"].count == 151


def test_the_first_tally_keeps_its_model(months, dictionary):
    first = sensetally.learn_text(months["june"][:9], inventory=dictionary, unsupervised=True)
    second = sensetally.learn_text(months["july"][:9], inventory=dictionary)
    assert first.manifest.model != second.manifest.model
    assert sensetally.merge([first, second]).manifest.model == first.manifest.model
    assert sensetally.merge([second, first]).manifest.model == second.manifest.model


def test_topics_that_were_aligned_in_two_ways_are_refused(months, dictionary):
    options = {"inventory": dictionary, "method": "hca", "sweeps": 2}
    sides = [
        sensetally.learn_text(texts, align=align, **options)
        for texts, align in zip(months.values(), ("words", "embeddings"), strict=True)
    ]
    with pytest.raises(OptionError, match=r"(?s)`align`.*tally 1: words.*tally 2: embeddings"):
        sensetally.merge(sides)
