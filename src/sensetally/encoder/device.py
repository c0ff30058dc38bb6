"""Runs an encoder through PyTorch, in padded batches."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from sensetally.encoder.checkpoint import Checkpoint
from sensetally.encoder.graph import INT8_MAX, in_integers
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


def _round_like_the_graph(network: nn.Module) -> None:
    """Tallies and cached vectors pass for one model's wherever they were made."""
    for linear in (one for one in network.modules() if isinstance(one, nn.Linear)):
        whole, scale = in_integers(linear.weight.detach().cpu().numpy())
        linear.weight.data.copy_(torch.from_numpy(whole * scale[:, None]))
        linear.register_forward_pre_hook(lambda _, inputs: _in_bytes(inputs[0]))


def _in_bytes(values: Tensor) -> Tensor:
    step = values.float().abs().amax(-1, keepdim=True) / INT8_MAX
    return (values / step).round() * step


class OnDevice:
    def __init__(self, model: Checkpoint, device: str) -> None:
        self._device = torch.device(device)
        self._body = Body(model, plain_linear, device).to(device).eval()
        names = (f"{HEAD}.weight", f"{HEAD}.bias")
        head = [torch.tensor(model.weights[name]) for name in names if name in model.weights]
        self._head = (plain_linear(*head) if head else nn.Identity()).to(device)
        for part in (self._body, self._head):
            _round_like_the_graph(part)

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
