"""Runs an encoder through PyTorch, in padded batches."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from sensetally.encoder.checkpoint import Checkpoint
from sensetally.encoder.torch_network import Body, plain_linear
from sensetally.encoder.tuning import HEAD
from sensetally.encoder.windows import Windows
from sensetally.errors import ResourceError
from sensetally.plain_types import Array

_BATCH_PIECES = 16_384


def check_device(name: str) -> None:
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise ResourceError(f"PyTorch cannot use --device {name}: {reason}") from error


class OnDevice:
    def __init__(self, model: Checkpoint, device: str) -> None:
        self._device = torch.device(device)
        self._body = Body(model, plain_linear, device).to(device).eval()
        names = (f"{HEAD}.weight", f"{HEAD}.bias")
        head = [torch.tensor(model.weights[name]) for name in names if name in model.weights]
        self._head = (plain_linear(*head) if head else nn.Identity()).to(device)

    def outputs(self, windows: Windows) -> Iterator[tuple[Array, Array]]:
        """For each batch: the places of its pieces among the windows' ids, and their outputs."""
        order = np.argsort(-windows.lengths, kind="stable")
        while len(order):
            length = windows.lengths[order[0]]
            batch, order = np.split(order, [_BATCH_PIECES // length])
            is_piece = np.arange(length) < windows.lengths[batch, None]
            positions = np.arange(length) * is_piece
            places = windows.offsets[batch, None] + positions
            inputs = np.stack([windows.ids[places], windows.shapes[places], positions, is_piece])
            yield places[is_piece], self._run(torch.from_numpy(inputs).to(self._device))

    @torch.inference_mode()
    def _run(self, inputs: Tensor) -> Array:
        kind = self._device.type
        with torch.autocast(kind, torch.float16, enabled=kind == "cuda"):
            hidden = self._body.last_layer(inputs)[inputs[3].flatten().bool()]
        outputs: Array = self._head(hidden.float()).cpu().numpy()
        return outputs
