"""The topic models' speed beside tomotopy's, and their shares."""

from collections.abc import Sequence

import numpy as np

import sensetally
from benchmarks.common import DATA, heading, row, seconds
from sensetally.corpus.usage_table import read_usages
from sensetally.inventory.inventory import open_inventory
from sensetally.language.english import English
from sensetally.methods.topics import hdp
from sensetally.methods.topics.bags import Bags
from sensetally.methods.topics.context_words import Documents, Passage
from sensetally.methods.topics.hca import Hca

EXAMPLE = DATA / "gold/lexsemtm-gold/example_senselearn_data"
_SWEEPS = 300


def topic_speed() -> None:
    """All usages of jewel, 300 sweeps, one core."""
    import tomotopy

    usages = read_usages(EXAMPLE / "usages/jewel.n.en.txt.xz")
    reader = Documents(English(open_inventory("wordnet")), ())
    passages = [Passage(None, u.context, None, u.start, u.end) for u in usages]
    documents = [reader.of_usage("jewel", passage) for passage in passages]
    bags = Bags.of(documents)
    print(
        f"{len(documents):,} documents, {len(bags.words):,} tokens, {len(bags.vocabulary):,} types"
    )

    def peer(model: tomotopy.LDAModel) -> float:
        for words in np.split(bags.words, bags.bounds[1:-1]):
            model.add_doc([bags.vocabulary[word] for word in words])
        return seconds(lambda: model.train(_SWEEPS, workers=1))

    _hca(bags, True).run(10), hdp.Hdp(bags, np.random.default_rng(0)).run(10)
    lda = peer(tomotopy.LDAModel(k=10, seed=0))
    priors = {"alpha": hdp.DOCUMENT_CONCENTRATION, "gamma": hdp.TOP_CONCENTRATION}
    fixed = tomotopy.HDPModel(initial_k=2, seed=0, eta=hdp.WORD_PRIOR, **priors)
    fixed.optim_interval = 0
    same = peer(fixed)
    heading("Model", "Seconds", "Of tomotopy's")
    row("tomotopy `LDAModel`, 10 topics", f"{lda:.1f}", "")
    for name, bursty in (("HCA with burstiness", True), ("HCA without", False)):
        taken = seconds(lambda bursty=bursty: _hca(bags, bursty).run(_SWEEPS))
        row(name, f"{taken:.1f}", f"{taken / lda:.2f}")
    row("tomotopy `HDPModel`, our hyperparameters", f"{same:.1f}", "")
    taken = seconds(lambda: hdp.Hdp(bags, np.random.default_rng(0)).run(_SWEEPS))
    row("HDP", f"{taken:.1f}", f"{taken / same:.2f}")

    _scaling(documents)


def topic_shares() -> None:
    """Each way to align topics, on the thesis's usages and on the tuning sets."""
    heading("Method", "jewel", "zombie", "JSD, those two", "bnc", "sports", "finance")
    for method, align in (("hca", "words"), ("hca", "embeddings"), ("hdp", "words")):
        tally = sensetally.learn(usages=EXAMPLE / "usages", method=method, align=align)
        entries = (
            sorted(tally[name].senses, key=lambda s: s.number) for name in ("jewel.n", "zombie.n")
        )
        shares = [" ".join(f"{sense.share:.2f}" for sense in senses) for senses in entries]
        errors = [sensetally.evaluate(EXAMPLE / "gold_dists.txt", tally=tally).summary[0].jsd]
        for path in (DATA / f"gold/koeling2005/{n}.jsonl" for n in ("bnc", "sports", "finance")):
            tally = sensetally.learn(usages=path, method=method, align=align)
            errors.append(sensetally.evaluate(path, tally=tally).summary[0].jsd)
        row(f"{method}, by {align}", *shares, *errors)


def _hca(bags: Bags, bursty: bool) -> Hca:
    rng = np.random.default_rng(0)
    return Hca(bags, rng, topics=10, burstiness=bursty, pitman_yor_documents=False)


def _scaling(documents: Sequence[list[str]]) -> None:
    heading("Usages", "HCA, nanoseconds a token and sweep", "HDP")
    for size in (5000, 10_000, 40_000):
        bags = Bags.of([documents[n % len(documents)] for n in range(size)])
        models = _hca(bags, True), hdp.Hdp(bags, np.random.default_rng(0))
        taken = (seconds(lambda model=model: model.run(100)) for model in models)
        row(f"{size:,}", *(f"{one / 100 / len(bags.words) * 1e9:.0f}" for one in taken))
