"""Training's network against the shipped graph, and recipes from lessons to a model's folder."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from sensetally import SenseModel
from sensetally.encoder.prepare import Weights
from sensetally.encoder.runtime import open_encoder
from sensetally.plain_types import Concept
from sensetally.sense_model.card import WEIGHTS
from sensetally.sense_model.vectors import span_outputs
from sensetally.stats.vectors import unit
from training.fit import open_network
from training.items import Entries, Entry, example
from training.material import Material
from training.packing import pack
from training.recipe import LONG_RECIPES, RECIPES, Recipe
from training.workshop import Workshop

SPANS = [
    ("We picked the Parcel up.", 3, 23),
    ("THE BANK shut early.", 4, 8),
    ("bank: a slope", 0, 4),
]


@pytest.mark.parametrize("name", ["en-small", "en-large"])
@torch.no_grad()
def test_training_computes_what_is_shipped(name, tmp_path):
    base = replace(LONG_RECIPES[name].base, layers=3, fixed=1)
    torch.manual_seed(0)
    network = open_network(base, "cpu", None)
    for parameter in network.parameters():
        parameter += 0.02 * torch.randn_like(parameter) * parameter.requires_grad
    packed = pack(network.cutter, SPANS, definitions=1)
    network.save(path := tmp_path / "weights", 0.1)
    encoder = open_encoder(Weights(base.name, base.revision, path))
    shipped = np.hstack(
        [span_outputs(encoder, SPANS[:2]), span_outputs(encoder, SPANS[2:], definitions=True)]
    )
    for own in (network, open_network(base, "cpu", path)):
        assert (unit(own(packed).numpy()) * unit(shipped)).sum(axis=-1).min() > 0.99


def test_a_model_learns_senses_and_teaches_them_to_another(banks, usage, write, tmp_path):
    # The glosses say nothing, so only training can tell which is which.
    entries = Entries(
        [Entry("bank", "n", [Concept(("bank",), gloss) for gloss in ("alpha", "omega")])]
    )
    lesson = [
        example(text, at := text.index("bank"), at + 4, 0, n // 4)
        for n, text in enumerate(banks(4, 4))
    ]
    base = replace(RECIPES["en-small"].base, layers=1)
    recipes = {
        "en-teacher": Recipe(base, {"own": 60}, 2e-3, characters_a_step=500),
        "en-pupil": Recipe(
            base, {}, 2e-3, None, "en-teacher", 40, {"own": 1}, characters_a_step=500
        ),
    }
    workshop = Workshop(tmp_path, tmp_path, tmp_path, recipes=recipes)
    workshop.english = Material(entries, {"own": [lesson]}, {})
    dictionary = write("d.csv", "lemma,pos,id,gloss\nbank,n,a,alpha\nbank,n,o,omega")
    rows = [usage("bank.n", text.replace("bank", "[bank]")) for text in banks(5, 5, seed=1)]
    for name in recipes:
        workshop.train(name)
        tagged = SenseModel.load(tmp_path / name, inventory=dictionary).tag(usages=rows)
        assert [one.sense for one in tagged] == ["a"] * 5 + ["o"] * 5

    weights = (tmp_path / "en-pupil" / WEIGHTS).read_bytes()
    workshop.train("en-pupil")  # It goes on from its checkpoint, where nothing is left to do.
    assert (tmp_path / "en-pupil" / WEIGHTS).read_bytes() == weights
