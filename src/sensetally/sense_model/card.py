"""A model's folder: its weights, and a card with its base model and its calibration."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from sensetally.errors import ResourceError
from sensetally.sense_model.calibration import Calibration

MODELS = Path(__file__).parent / "models"
UNTUNED_FILE = MODELS / "untuned.json"
CARD, WEIGHTS = "model.json", "weights.safetensors.xz"
SIZES = ("small", "large")


@dataclass(frozen=True)
class Card:
    base: str
    revision: str
    """The commit of the base model that the weights are a difference from."""
    is_unsupervised: bool
    calibration: Calibration


def read_card(folder: Path) -> Card:
    try:
        return msgspec.json.decode((folder / CARD).read_bytes(), type=Card)
    except (OSError, msgspec.MsgspecError) as error:
        raise ResourceError(f"Cannot read the model in {folder}: {error}") from error


def untuned_calibration() -> Calibration:
    """For an encoder that is used as it comes. It was fitted for MiniLM."""
    return msgspec.json.decode(UNTUNED_FILE.read_bytes(), type=Calibration)


def shipped_folder(size: str, lang: str, *, unsupervised: bool) -> Path:
    """It exists only if the language's family has a model of that size."""
    family, mode = "en" if lang == "en" else "multilingual", "-unsupervised" * unsupervised
    return MODELS / f"{family}-{size}{mode}"
