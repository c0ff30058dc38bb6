"""Fits all of a model's numbers in turn, and prints how it does on the tuning sets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from sensetally.sense_model.calibration import Calibration
from sensetally.sense_model.model import SenseModel
from sensetally.sense_model.other import rival_vectors
from training.calibration import graded, other, pairs, senses, shares
from training.calibration.cases import Reader, Sets
from training.calibration.readings import fit_readings
from training.calibration.sets import english_sets, foreign_sets
from training.calibration.start import START
from training.material import Material

_OF_WORDNET = ("koeling", "unseen")
_OF_USERS = ("koeling, bare", "learners", "learners, bare", "unseen, bare")
_WITH_RIVALS = ("learners", "learners, bare", "wiktionary")
_COMEDI, _PAIRS_A_LEMMA = ("german", "spanish", "swedish"), 40


def calibrate(
    model: SenseModel,
    store: Callable[[Calibration], None],
    data: Path,
    material: Material,
    share: float = 1,
) -> None:
    """The model has WordNet, and reads its calibration from where `store` puts it. It is fitted for
    other languages if the material has them, and on that `share` of each set."""

    def some(whole: Sequence) -> list:
        return list(whole[:: min(round(1 / share), len(whole) // 8) or 1])

    store(START)
    abroad = foreign_sets(data, material) if material.translations else {}
    reader, listed = Reader(replace(model)), english_sets(data, material, model.inventory) | abroad
    sets = {
        name: reader.read(some([c for c in own if c.is_listed.any()]))
        for name, own in listed.items()
    }
    ambiguous = {
        name: [case for case in own if len(case.concepts) > 1] for name, own in sets.items()
    }
    own_kind = [*abroad, "koeling", "learners", "running text"] if abroad else list(sets)
    calibration = senses.fit_senses({name: ambiguous[name] for name in own_kind}, START)
    store(calibration := _fit_shares(ambiguous, list(abroad), calibration, model.unsupervised))

    reader.model = model = replace(model)
    if model.is_tuned:
        lemmas = list({case.lemma for name in _WITH_RIVALS for case in sets[name]})
        vectors = dict(zip(lemmas, rival_vectors(model.sense_vectors, lemmas), strict=True))
        rivals = dict.fromkeys(_WITH_RIVALS, vectors)
        calibration = other.fit_other({name: sets[name] for name in own_kind}, calibration, rivals)
        for name, own in ambiguous.items():
            trials = list(other.trials_of(own, calibration, rivals.get(name, {})))
            auc, error = other.auc_and_error(trials, calibration)
            print(f"{name}: other's AUC {auc:.3f}, mean error {error:.3f}")
        texts = [some(material.aside[name]) for name in ("running text", "expressions")]
        calibration = fit_readings(model, texts, calibration)

    substitutes = some(pairs.substitutes(data, model.inventory))
    rated = {"lexsub": list(map(pairs.pairs_by_substitutes, substitutes))}
    for name in _COMEDI * bool(abroad):
        rated[name] = some(
            list(pairs.comedi_pairs(data / "graded/comedi/train" / name, _PAIRS_A_LEMMA))
        )
    if not abroad:
        rated["dwug"] = some(list(pairs.graph_pairs(data / "graded/dwug-en")))
    store(
        graded.fit_ratings(reader, substitutes, graded.fit_similarity(reader, rated, calibration))
    )


def _fit_shares(
    sets: Sets, foreign: Sequence[str], calibration: Calibration, unsupervised: bool
) -> Calibration:
    """First for dictionaries without counts. One that has counts is in their order already."""
    free, unordered = ["sharpness", "feedback"], replace(START.shares, order_trust=0.0)
    bare = {name: sets[name] for name in ([*foreign, "learners, bare"] if foreign else _OF_USERS)}
    start, more = (unordered, []) if unsupervised else (START.shares, ["order_trust"])
    fitted, prior = shares.fit_shares(bare, calibration, start, [*free, "commonness", *more])
    calibration = replace(calibration, bare_shares=fitted, share_prior=prior)
    counted, more = (
        {name: sets[name] for name in _OF_WORDNET},
        ["counts", "commonness_beside_counts"],
    )
    if unsupervised:
        calibration, more = calibration.without_counts(), []
    fitted, prior = shares.fit_shares(counted, calibration, unordered, [*free, *more])
    calibration = replace(calibration, shares=fitted, share_prior=prior)
    for name, own in sets.items():
        jsd, held, width = shares.quality(
            own, calibration, fitted if name in counted else calibration.bare_shares
        )
        right = senses.accuracy(own, calibration)
        print(f"{name}: {right:.1%} right, JSD {jsd:.3f}, {held:.0%} held at width {width:.2f}")
    return calibration
