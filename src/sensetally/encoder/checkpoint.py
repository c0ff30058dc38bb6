"""Loads a BERT-family model from the hub or a folder, under BERT's names for its weights."""

import json
import os
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from sensetally.encoder.windows import WINDOW
from sensetally.errors import ResourceError
from sensetally.files.cache import file_digest
from sensetally.plain_types import Array

FILES = ("config.json", "tokenizer.json", "model.safetensors")
DISTANCE_BIAS = "distance_bias"
_LONGEST_WAIT = 1_000_000  # Seconds.
_TYPE_TABLE = "embeddings.token_type_embeddings.weight"
_POSITION_TABLE = "embeddings.position_embeddings.weight"
_FIRST_POSITION = {"bert": 0, "distilbert": 0, "roberta": 2, "xlm-roberta": 2, "mpnet": 2}
_RENAMES = [
    (r"^(bert|distilbert|roberta|mpnet)\.", ""),
    (r"^transformer\.", "encoder."),
    (r"\.gamma$", ".weight"),
    (r"\.beta$", ".bias"),
    (r"attention\.(q_lin|attn\.q)", "attention.self.query"),
    (r"attention\.(k_lin|attn\.k)", "attention.self.key"),
    (r"attention\.(v_lin|attn\.v)", "attention.self.value"),
    (r"attention\.(out_lin|attn\.o)", "attention.output.dense"),
    (r"sa_layer_norm|attention\.LayerNorm", "attention.output.LayerNorm"),
    (r"ffn\.lin1", "intermediate.dense"),
    (r"ffn\.lin2", "output.dense"),
    (r"output_layer_norm", "output.LayerNorm"),
]


@dataclass
class Checkpoint:
    folder: Path
    weights: dict[str, Array]
    layers: int
    heads: int
    epsilon: float
    checksum: str
    fixed: int = 0
    """In a tuned model, the layer at which letter case comes in."""


def load_checkpoint(model: str, revision: str | None = None) -> Checkpoint:
    folder = Path(model) if Path(model).is_dir() else _download(model, revision)
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise ResourceError(f"The encoder {model} lacks {' and '.join(missing)}.")
    try:
        config = json.loads((folder / "config.json").read_bytes())
        family = config.get("model_type")
        if family not in _FIRST_POSITION or config.get("hidden_act", "gelu") != "gelu":
            raise ResourceError(
                f"The encoder {model} is of type {family!r}. "
                f"These types work, with GELU: {', '.join(_FIRST_POSITION)}."
            )
        stored = load_file(folder / "model.safetensors")
    except (SafetensorError, ValueError, TypeError) as error:
        raise ResourceError(f"Cannot read the encoder {model}: {error}") from error
    weights = {_rename(name): value.astype(np.float32) for name, value in stored.items()}
    weights[_POSITION_TABLE] = weights[_POSITION_TABLE][_FIRST_POSITION[family] :]
    if _TYPE_TABLE in weights:  # Every text is a "sentence A".
        weights[_POSITION_TABLE] += weights.pop(_TYPE_TABLE)[0]
    if family == "mpnet":
        weights[DISTANCE_BIAS] = _distance_bias(weights["encoder.relative_attention_bias.weight"])
    return Checkpoint(
        folder,
        weights,
        layers=config.get("num_hidden_layers") or config["n_layers"],
        heads=config.get("num_attention_heads") or config["n_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        checksum=file_digest(folder / "model.safetensors"),
    )


def _download(model: str, revision: str | None) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # The client reads it on import.
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    # People set a huge number to mean "no limit", which overflows the client's wait on a socket.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
    # At a pinned commit, a file that is cached needs no network.
    fetch = partial(hf_hub_download, model, revision=revision)
    try:
        with disable_progress_bars():
            for name in FILES:
                if _is_cut_short(path := Path(fetch(name))):
                    fetch(name, force_download=True)
        return path.parent
    except Exception as error:  # The hub's client raises from several unrelated families.
        reason = str(error).strip().partition("\n")[0]
        raise ResourceError(
            f"Cannot get the encoder {model} from huggingface.co: {reason} "
            "Check the name and the network; it is downloaded only once."
        ) from error


def _is_cut_short(path: Path) -> bool:
    try:
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        else:
            safe_open(path, "numpy")
    except SafetensorError, ValueError:
        return True
    return False


def _rename(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


def _distance_bias(table: Array) -> Array:
    """MPNet's 32 buckets: a half for each direction, exact to 8 and logarithmic to 128."""
    offset = np.arange(WINDOW)[None, :] - np.arange(WINDOW)[:, None]
    distance = np.abs(offset)
    far = 8 + (2 * np.log2(np.maximum(distance, 8) / 8)).astype(int)
    bucket = np.where(distance < 8, distance, np.minimum(far, 15)) + 16 * (offset > 0)
    return np.ascontiguousarray(table[bucket].transpose(2, 0, 1)[None])
