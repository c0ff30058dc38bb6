import numpy as np
import pytest

import sensetally
from sensetally.tally.evidence import Evidence
from sensetally.tally.order import order_power


@pytest.mark.parametrize("power", [0, 0.6, 1.4])
def test_the_power_of_an_order_is_found_without_labels(power):
    rng, shares = np.random.default_rng(0), np.arange(1, 6) ** -float(power)
    senses = rng.choice(5, 6000, p=shares / shares.sum())
    strata, ones = np.arange(200).repeat(30), np.ones(6000)
    evidence = Evidence(
        strata, np.eye(5)[senses], 0 * ones, ones, strata, np.full(200, 30), np.zeros((200, 5))
    )
    assert order_power([evidence]) == pytest.approx(power, abs=0.1)


def test_order_is_recorded_and_can_be_turned_off(corpus, write):
    vague = write("d.csv", "lemma,pos,id,gloss\nbank,n,a,a kind of thing\nbank,n,b,a sort of thing")
    with_it, without = (
        sensetally.learn(corpus, inventory=vague, use_order=use) for use in (True, False)
    )
    assert with_it.manifest.calibration.order_weight > 0
    assert not without.manifest.calibration.order_weight
    assert with_it["bank.n"].shares["a"] > without["bank.n"].shares["a"]
    assert sensetally.realign(without)["bank.n"] == without["bank.n"]
