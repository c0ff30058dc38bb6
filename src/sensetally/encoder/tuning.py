"""Our weights: a compressed difference from a hub model, and a head on top of it."""

import lzma
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from sensetally.encoder.checkpoint import Checkpoint
from sensetally.errors import ResourceError
from sensetally.plain_types import Array

SHAPES, HEAD = "shapes", "head"
_BASE_CHECKSUM, _LAYERS, _STEP = "base_checksum", "layers", ":step"


def save_tuning(
    path: Path, base: Checkpoint, tensors: Mapping[str, Array], *, coarseness: float
) -> None:
    """The layers' matrices are rounded to steps of `coarseness` times each row's spread, so that
    they pack well."""
    stored = {name: np.ascontiguousarray(value, np.float32) for name, value in tensors.items()}
    for name, value in tensors.items():
        if value.ndim == 2 and name.startswith("encoder."):
            step = np.sqrt((value**2).mean(axis=1, keepdims=True)) * coarseness
            stored[name + _STEP] = step = step.astype(np.float16).clip(min=1e-7)
            stored[name] = np.clip(np.rint(value / step), -127, 127).astype(np.int8, order="C")
    stored[_LAYERS] = np.array([base.fixed, base.layers])
    stored[_BASE_CHECKSUM] = np.frombuffer(bytes.fromhex(base.checksum), np.uint8)
    # Noise has no repeats to find, so literals get no context and matches little effort.
    filters = [{"id": lzma.FILTER_LZMA2, "dict_size": 4096, "lc": 0, "lp": 0, "pb": 0}]
    path.write_bytes(lzma.compress(save(stored), filters=filters))


def load_tuning(path: Path, base: Checkpoint) -> tuple[Checkpoint, dict[str, Array]]:
    """The base model cut to the layers that were kept, and the differences from it."""
    stored = load(lzma.decompress(path.read_bytes()))
    if stored.pop(_BASE_CHECKSUM).tobytes().hex() != base.checksum:
        raise ResourceError(
            f"{base.folder} does not hold the weights that sensetally was tuned on. "
            "Delete that folder to download them again."
        )
    fixed, layers = stored.pop(_LAYERS).tolist()
    return replace(base, layers=layers, fixed=fixed), {
        name: value * stored[name + _STEP].astype(np.float32) if name + _STEP in stored else value
        for name, value in stored.items()
        if not name.endswith(_STEP)
    }


def tuned(base: Checkpoint, path: Path) -> Checkpoint:
    kept, differences = load_tuning(path, base)
    weights = dict(base.weights)
    for name, value in differences.items():
        part, _, kind = name.rpartition(".")
        if kind == "up":  # A difference of low rank comes as its two factors.
            name, value = f"{part}.weight", value @ differences[f"{part}.down"]
        if kind != "down":
            weights[name] = weights.get(name, 0) + value
    return replace(kept, weights=weights)
