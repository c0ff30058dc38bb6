import polars as pl
import pytest

import sensetally
from sensetally.errors import OptionError


@pytest.fixture
def rows(banks, usage):
    return [
        usage("bank.n", text.replace("bank", "[bank]"), id=f"{group}{n}", group=group)
        for group, own in {"old": banks(6, 0), "new": banks(2, 4, 1)}.items()
        for n, text in enumerate(own)
    ]


def test_usages_fall_into_their_senses(rows):
    assert sensetally.similar(rows, clusters=True)["cluster"].to_list() == [0] * 8 + [1] * 4
    with pytest.raises(OptionError, match="all the pairs"):
        sensetally.similar(rows, clusters=True, pairs=[("old0", "old1")])


def test_a_graph_is_written_in_wugs_layout(rows, tmp_path):
    pairs = sensetally.similar(rows, graph=tmp_path)
    judgments = sensetally.read_judgments(tmp_path)
    assert (len(judgments.usages), len(judgments.rows), judgments.scale) == (12, len(pairs), (1, 4))
    on_its_scale = sorted(0.25 + 0.75 * pairs["similarity"])
    assert sorted(judgments.rows["rating"]) == pytest.approx(on_its_scale, abs=0.006)
    assert len(pl.read_csv(tmp_path / "clusters/opt/bank_n.csv", separator="\t")) == 12
    [change] = pl.read_csv(tmp_path / "stats/opt/stats_groupings.csv", separator="\t").to_dicts()
    assert (change["cluster_freq_dist1"], change["cluster_freq_dist2"]) == ("[2, 4]", "[6, 0]")
    assert change["change_graded"] == pytest.approx(0.6776, abs=1e-4)
