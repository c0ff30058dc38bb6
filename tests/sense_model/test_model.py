import pickle

import pytest

import sensetally
from sensetally import SenseModel
from sensetally.errors import OptionError, SensetallyWarning, StorageError

TEXT = "We fished from the muddy bank."


@pytest.fixture(scope="module")
def model(dictionary):
    return SenseModel.load("small", inventory=dictionary)


def test_a_loaded_model_gives_what_the_functions_do(model, dictionary, usage):
    rows = [usage("bank.n", "The [bank] lent it."), usage("bank.n", "A muddy [bank].")]
    options = {"inventory": dictionary, "size": "small"}
    assert (
        model.tag(TEXT)
        == sensetally.tag_text(TEXT, **options)
        == sensetally.tag_text(TEXT, model=model)
    )
    assert model.tag(usages=rows) == list(sensetally.tag(usages=rows, **options))
    assert model.similar(rows).equals(sensetally.similar(rows, **options))
    assert sensetally.learn_text(TEXT, model=model)["bank.n"].first.id == "river"
    assert pickle.loads(pickle.dumps(model)).tag(TEXT) == model.tag(TEXT)


def test_a_model_is_a_folder(model, dictionary, tmp_path):
    model.save(tmp_path / "model")
    assert SenseModel.load(tmp_path / "model", inventory=dictionary).tag(TEXT) == model.tag(TEXT)
    tally = sensetally.learn_text(TEXT, inventory=dictionary, encoder=tmp_path / "model")
    assert sensetally.realign(tally)["bank.n"] == tally["bank.n"]
    with pytest.raises(StorageError, match="exists"):
        model.save(tmp_path / "model")


def test_options_that_would_be_ignored_are_refused(model, usage):
    with pytest.raises(OptionError, match="its own inventory"):
        sensetally.tag_text(TEXT, model=model, inventory="wordnet")
    with pytest.raises(OptionError, match="`train` is for"):
        sensetally.similar([usage("bank.n", "A [bank].")], train="semcor")


def test_a_large_model_that_is_not_there_is_not_replaced_in_silence(dictionary):
    with pytest.warns(SensetallyWarning, match="no large model for English"):
        tally = sensetally.learn_text("The bank shut.", inventory=dictionary, size="large")
    assert tally.manifest.model.size == "small"
