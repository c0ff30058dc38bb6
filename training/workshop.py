"""Takes a recipe to a model's folder."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import msgspec
import torch

from sensetally.sense_model.calibration import Calibration
from sensetally.sense_model.card import CARD, UNTUNED_FILE, WEIGHTS, Card, read_card
from sensetally.sense_model.model import SenseModel
from training.calibration.calibrate import calibrate
from training.calibration.start import START
from training.fit import Machine, fit, open_network
from training.material import Material, cached
from training.recipe import RECIPES, Recipe
from training.sources import english, multilingual

UNTUNED = "untuned"


@dataclass
class Workshop:
    data: Path
    work: Path
    output: Path
    machine: Machine = field(default_factory=Machine)
    left_out: str | None = None
    recipes: dict[str, Recipe] = field(default_factory=RECIPES.copy)

    @cached_property
    def english(self) -> Material:
        return cached(self.work / "english.pickle", lambda: english.gather(self.data))

    @cached_property
    def multilingual(self) -> Material:
        path = self.work / f"{'-'.join(filter(None, ['multilingual', self.left_out]))}.pickle"
        return self.english.extended(
            cached(path, lambda: multilingual.gather(self.data, self.english, self.left_out))
        )

    def train(self, name: str, share: float = 1) -> None:
        recipe, material, device = (
            self.recipes[name].scaled(share),
            self._material(name),
            self.machine.device,
        )
        if is_unsupervised := name.endswith("-unsupervised"):
            material = replace(material, patterns={})  # They were read off SemCor's sense tags.
        torch.manual_seed(0)
        network = open_network(
            recipe.base, device, recipe.start and self.output / recipe.start / WEIGHTS
        )
        teacher = recipe.teacher and open_network(
            self.recipes[recipe.teacher].base, device, self.output / recipe.teacher / WEIGHTS
        )
        fit(network, teacher, material, recipe, self.work / f"{name}.pt", self.machine)
        (folder := self.output / name).mkdir(parents=True, exist_ok=True)
        network.save(folder / WEIGHTS, recipe.base.coarseness)
        _write(folder / CARD, Card(recipe.base.name, recipe.base.revision, is_unsupervised, START))

    def calibrate(self, name: str, share: float = 1) -> None:
        def store(fitted: Calibration) -> None:
            if name == UNTUNED:
                _write(UNTUNED_FILE, _unchecked(fitted))
            else:
                _write(folder / CARD, replace(read_card(folder), calibration=fitted))

        folder, device = self.output / name, self.machine.device
        model = SenseModel.load(
            self.recipes["en-small"].base.name if name == UNTUNED else folder,
            inventory=self.data / english.NLTK / "wordnet.zip",
            unsupervised=name.endswith("-unsupervised"),
            device=None if device == "cpu" else device,
        )
        calibrate(model, store, self.data, self._material(name), share)

    def _material(self, name: str) -> Material:
        return self.multilingual if name.startswith("multilingual") else self.english


def _unchecked(calibration: Calibration) -> Calibration:
    """It will serve encoders that it was not fitted for."""
    shares, bare = (
        replace(one, is_checked=False) for one in (calibration.shares, calibration.bare_shares)
    )
    return replace(calibration, shares=shares, bare_shares=bare)


def _write(path: Path, value: object) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")
