import json

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import jensenshannon

import sensetally
from sensetally.errors import InputError


def overall(evaluation):
    return {row.system: row for row in evaluation.summary if row.subset == "all"}


def test_a_tally_against_distributions(tally_folder, write):
    rows = "bank;n;money;1\nbank;n;river;3,0\ncrane;n;machine;1\n"
    evaluation = sensetally.evaluate(
        write("g.csv", f"lemma;pos;sense;count\n{rows}"), tally=tally_folder
    )
    bank, crane = evaluation.lemmas
    shares = sensetally.load(tally_folder)["bank.n"].shares
    expected = jensenshannon([shares["money"], shares["river"]], [1, 3], base=2) ** 2
    assert bank.jsd["sensetally"] == pytest.approx(expected)
    assert (bank.err["sensetally"], crane.err["sensetally"]) == (pytest.approx(1 / 3), 1)
    assert overall(evaluation)["sensetally"].err == pytest.approx(2 / 3)
    assert not any(held for held, _ in bank.intervals)


def test_lemmas_with_no_evidence_are_named(dictionary, write):
    tally = sensetally.learn_text("The bank shut.", inventory=dictionary)
    gold = write("g.csv", "lemma,pos,sense,share\nbank,n,money,1\ncrane,n,bird,1\n")
    assert sensetally.evaluate(gold, tally=tally).no_evidence == ["crane.n"]


def test_tags_are_scored_by_f1(dictionary, usage, write):
    rows = [usage("bank.n", "A [bank].", gold={sense: 1}) for sense in ("money", "river") * 2]
    gold = write("gold.jsonl", "\n".join(map(json.dumps, rows)))
    tags = write("tags.csv", "id,sense\n1,money\n2,money\n3,\n4,river\n")
    ours = sensetally.evaluate(gold, tags=tags, inventory=dictionary).tags[0]
    assert (ours.precision, ours.recall, ours.f1) == pytest.approx((2 / 3, 1 / 2, 4 / 7))


def test_raganato_xml(dictionary, write):
    write("a.gold.key.txt", "d.s.t river\n")
    words = (
        '<wf>The</wf><wf>river</wf><instance id="d.s.t" lemma="bank" pos="NOUN">banks</instance>'
    )
    path = write("a.data.xml", f"<corpus><text><sentence>{words}</sentence></text></corpus>")
    scores = {
        (s.system, s.subset): s.f1 for s in sensetally.evaluate(path, inventory=dictionary).tags
    }
    assert (scores["sensetally", "n"], scores["first listed", "all"]) == (1, 0)


def test_a_key_of_another_version_is_named_with_its_row(usage, write):
    gold = write("g.jsonl", json.dumps(usage("bank.n", "A [bank].", gold={"bank%1:99:00::": 1})))
    with pytest.raises(InputError, match=r"(?s)WordNet 3\.0.*g\.jsonl, line 1: bank%1:99:00::"):
        sensetally.evaluate(gold)


def test_the_baselines_are_those_of_the_thesis(shared):
    folder = shared / "gold/lexsemtm-gold"
    evaluation = sensetally.evaluate(folder / "gold_annotations")
    rows = overall(evaluation)
    figures = [(rows[name].jsd, rows[name].err) for name in ("SemCor", "uniform", "SemCor + 1")]
    assert np.allclose(figures, [(0.265, 0.720), (0.219, 0.720), (0.160, 0.720)], atol=0.001)
    bands = [row.jsd for row in evaluation.summary if row.system == "SemCor"][1:]
    assert bands == pytest.approx([0.615, 0.214, 0.103, 0.235, 0.156], abs=0.001)
    assert rows["sensetally"].jsd <= 0.065
    assert rows["SemCor"].jsd_p < 0.05


def test_the_thesis_file_of_counts(shared):
    tally = sensetally.learn_text("Two zombies rose from their graves and attacked the village.")
    path = shared / "gold/lexsemtm-gold/example_senselearn_data/gold_dists.txt"
    evaluation = sensetally.evaluate(path, tally=tally)
    assert "zombie.n" in [one.lemma for one in evaluation.lemmas]
    assert len(evaluation.lemmas) + len(evaluation.no_evidence) == 50


def test_other_is_scored_apart_from_the_listed_senses(tally_folder, write, run, tmp_path):
    def gold(rows):
        return write("g.csv", f"lemma,pos,sense,count\nbank,n,money,1\nbank,n,river,2\n{rows}")

    def with_other(share):
        figures = dict.fromkeys(("other", "other_low", "other_high"), pl.lit(share, pl.Float64))
        return tally.with_tables(lemmas=tally.table("lemmas").with_columns(**figures))

    tally = sensetally.load(tally_folder)
    plain = sensetally.evaluate(gold(""), tally=with_other(None))
    assert (plain.other, plain.other_error) == ([], None)
    path = gold("bank,n,other,1\ncrane,n,Other,4\ndog,n,animal,2\n")
    evaluation = sensetally.evaluate(path, tally=with_other(0.2))
    assert evaluation.lemmas == plain.lemmas
    assert [(one.lemma, one.gold) for one in evaluation.other] == [
        ("bank.n", 0.25),
        ("crane.n", 1),
        ("dog.n", 0),
    ]
    assert evaluation.other_error == pytest.approx((0.05 + 0.8 + 0.2) / 3)
    with_other(0.2).save(tmp_path / "t")
    assert "other is 0.350" in " ".join(run("evaluate", path, "--tally", "t").stdout.split())


def test_tags_of_other_have_an_f1_of_their_own(dictionary, usage, write):
    senses = ["money", "river", "other", "other", "other"]
    gold = pl.DataFrame([usage("bank.n", "A [bank].", gold=sense) for sense in senses])
    rows = "1,money,0\n2,river,0.9\n3,money,0.6\n4,other,\n5,river,0.4\n"
    tags = write("tags.csv", f"id,sense,other\n{rows}")
    scores = sensetally.evaluate(gold, tags=tags, inventory=dictionary).tags
    ours = {one.subset: (one.usages, one.f1) for one in scores if one.system == "sensetally"}
    assert (ours["all"], ours["other"]) == ((2, 1), (3, pytest.approx(2 / 3)))
    assert sensetally.evaluate(gold, inventory=dictionary).tags[0].usages == 2


def test_a_listed_sense_may_be_called_other_and_need_no_part_of_speech(usage, write):
    words = write("d.csv", "lemma,id,gloss\nbank,money,a lender\nbank,other,a river's side\n")
    gold = pl.DataFrame([usage("bank.n", "The muddy river [bank].", gold="other")])
    evaluation = sensetally.evaluate(gold, inventory=words)
    assert (evaluation.lemmas[0].lemma, evaluation.tags[0].f1) == ("bank.x", 1)


def test_conllu_serves_as_gold_and_as_tags(dictionary, write):
    words = [("river", "_"), ("banks", "Sense=river"), ("dog", "Sense=other")]
    rows = (
        f"{n}\t{form}\t{form.rstrip('s')}\tNOUN\t_\t_\t_\t_\t_\t{misc}\n"
        for n, (form, misc) in enumerate(words, 1)
    )
    gold = write("gold.conllu", "".join(rows))
    tags = write("tags.conllu", "".join(sensetally.tag_conllu(usages=gold, inventory=dictionary)))
    ours = sensetally.evaluate(gold, tags=tags, inventory=dictionary).tags[0]
    assert (ours.usages, ours.f1) == (1, 1)
