import csv
import io

import pytest

import sensetally
from sensetally.errors import InputError
from sensetally.tally.tables import USAGE_ID

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>
<entry xml:id="bank1"><form type="lemma"><orth>bank</orth></form>
  <gramGrp><gram type="pos" norm="NOUN">n.</gram></gramGrp>
  <sense xml:id="river"><def>the sloping land beside a river</def></sense></entry>
<entry xml:id="bank2"><form type="lemma"><orth>bank</orth></form>
  <gramGrp><gram type="pos">noun</gram></gramGrp>
  <sense xml:id="money"><def>a business that lends money</def>
    <cit type="example"><quote>a bank loan</quote></cit>
    <sense xml:id="piggy"><def>a child's box for coins</def></sense></sense></entry>
</body></text></TEI>"""


@pytest.mark.parametrize(
    ("sizes", "order"), [((60, 2), ["money", "river"]), ((3, 1), ["river", "money"])]
)
def test_the_dictionary_comes_back_reordered_only_on_evidence(banks, write, sizes, order):
    rows = (
        "Headword;POS;Sense ID;Definition;Editor\nbank;n;river;land beside a river;=Jo\n"
        "of;prep;of;belonging to;Al\nbank;n;money;a business that lends money;Al\n"
    )
    tally = sensetally.learn_text(banks(*sizes), inventory=write("mine.csv", rows))
    table = list(
        csv.DictReader(
            io.StringIO(sensetally.export(tally, format="dictionary").decode()), delimiter="\t"
        )
    )
    assert [row["Sense ID"] for row in table] == [order[0], "of", order[1]]
    river = next(row for row in table if row["Sense ID"] == "river")
    assert (river["old_rank"], river["Editor"], "bank" in river["corpus_example"]) == (
        "1",
        "'=Jo",
        True,
    )


def test_tei_keeps_homographs_and_subsenses(banks, write):
    path = write("dictionary.xml", TEI)
    tally = sensetally.learn_text(banks(30, 10), inventory=path)
    assert [(s.id, s.number) for s in tally["bank.n"].senses] == [
        ("money", 2),
        ("river", 1),
        ("piggy", 3),
    ]
    assert list(sensetally.coarsen(tally, path)["bank.n"].shares) == ["money", "river"]
    assert b"bank2\tpiggy\tmoney" in sensetally.export(tally, format="dictionary")


def test_labels_correct_a_share_and_narrow_its_interval(banks, write, tmp_path):
    vague = write("d.csv", "lemma,pos,id,gloss\nbank,n,money,a thing\nbank,n,river,another thing")
    tally = sensetally.learn_text(banks(85, 15), inventory=vague)
    rows = tally.usages().select(USAGE_ID, "text").head(50).rows()
    lines = [
        f"bank.n,{name},ann,{'river' if text in banks(0, 15) else 'money'}" for name, text in rows
    ]
    labels = write("labels.csv", "\n".join(["lemma,usage,annotator,label", *lines]))
    refined, results = sensetally.refine(tally, labels, tmp_path / "refined")
    before, after = ({s.id: s for s in one["bank.n"].senses}["money"] for one in (tally, refined))
    assert abs(after.share - 0.85) < 0.1 < abs(before.share - 0.85)
    assert after.low < 0.85 < after.high and after.high - after.low < (before.high - before.low) / 2
    assert results["next"]["lemma"].to_list() == ["bank"]
    assert sensetally.refine(refined, labels)[0]["bank.n"] == refined["bank.n"]
    with pytest.raises(InputError, match=r"bank\.n stray"):
        sensetally.refine(
            tally, write("bad.csv", "lemma,usage,annotator,label\nbank.n,stray,ann,money")
        )


def test_the_spacy_component(dictionary):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sensetally", config={"inventory": str(dictionary)})
    doc = nlp("It rained.\n\nWe ate hot dogs. Then we fished from the river's muddy bank.")
    assert [(span.text, span.label_, span._.sense) for span in doc.spans["senses"]] == [
        ("hot dogs", "hot_dog.n", "food"),
        ("bank", "bank.n", "river"),
    ]
    assert (doc[-2]._.sense, doc[-2]._.synset) == ("river", None)
    nlp.replace_pipe("sensetally", "sensetally")
    doc = nlp("Our dog sleeps.")
    assert doc.spans["senses"][0]._.synset == "02084071-n"
