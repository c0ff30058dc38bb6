"""The network that learns: the encoder, with differences of low rank or whole, and a head."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sensetally.encoder.checkpoint import Checkpoint
from sensetally.encoder.torch_network import NORMS, PARTS, Body, plain_linear
from sensetally.encoder.tuning import HEAD, SHAPES, load_tuning, save_tuning
from sensetally.encoder.windows import Cutter
from sensetally.plain_types import Tag
from sensetally.sense_model.outputs import MEANING, OUTPUTS, WIDTH
from training.packing import Packed

_OF_TRAINING = ("centre", "gain", "semcor_habits")


class LowRank(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.bias = nn.Parameter(bias)
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) * weight.shape[1] ** -0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))

    def forward(self, values: Tensor) -> Tensor:
        change = functional.linear(functional.linear(values, self.down), self.up)
        return functional.linear(values, self.weight, self.bias) + change


class Network(Body):
    def __init__(self, base: Checkpoint, rank: int | None, device: str) -> None:
        """With no `rank`, the layers that learn do so freely."""
        super().__init__(base, partial(LowRank, rank=rank) if rank else plain_linear, device)
        self.base, self.cutter = base, Cutter(base.folder / "tokenizer.json")
        self.layers[: base.fixed].requires_grad_(False)
        self.head = nn.Linear(self.shapes.shape[1], OUTPUTS)
        self.semcor_habits = nn.Parameter(torch.zeros(len(Tag), len(Tag)))
        self.register_buffer("centre", torch.zeros(self.shapes.shape[1]))
        self.register_buffer("gain", torch.ones(1))
        self.to(device)

    def forward(self, packed: Packed) -> Tensor:
        return packed.pool(self.head((self.hidden(packed) - self.centre) * self.gain))

    def hidden(self, packed: Packed) -> Tensor:
        device = self.gain.device
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            return self.last_layer(torch.from_numpy(packed.inputs).to(device)).float()

    @torch.no_grad()
    def start_head(self, hidden: Tensor, wanted: Tensor | None) -> None:
        """By least squares, if some outputs are `wanted`. Otherwise from the sample's principal
        axes, so that the base model's geometry is not lost."""
        self.centre.copy_(hidden.mean(0))
        self.gain.copy_(1 / (hidden - self.centre).std())
        inputs = (hidden - self.centre) * self.gain
        spread = (inputs.T @ inputs / len(inputs)).cpu()
        if wanted is not None:
            joint = (inputs.T @ wanted / len(inputs)).cpu()
            self.head.weight.copy_(
                torch.linalg.solve(spread + 0.05 * torch.eye(len(spread)), joint).T
            )
            self.head.bias.copy_(wanted.mean(0))
            return
        _, variances, axes = torch.linalg.svd(spread)
        damping = (variances[:WIDTH] / variances[WIDTH // 4]).clamp(min=1) ** -0.25
        self.head.bias.zero_()
        self.head.weight.mul_(0.3)
        self.head.weight[MEANING] = (axes[:WIDTH] * damping[:, None]).to(hidden.device)

    def save(self, path: Path, coarseness: float) -> None:
        weight = self.head.weight * self.gain
        own = {name: getattr(self, name) for name in (SHAPES, *_OF_TRAINING)}
        own |= {f"{HEAD}.weight": weight, f"{HEAD}.bias": self.head.bias - weight @ self.centre}
        tensors = {
            name: value.detach().cpu().numpy() - self.base.weights.get(name, 0)
            for name, value in (*own.items(), *self._learned())
        }
        save_tuning(path, self.base, tensors, coarseness=coarseness)

    @torch.no_grad()
    def load(self, path: Path) -> None:
        """Undoes `save`, so that one model can go on from another's shipped weights."""
        _, differences = load_tuning(path, self.base)
        own = [(name, getattr(self, name)) for name in (SHAPES, *_OF_TRAINING)]
        own += [(f"{HEAD}.{kind}", value) for kind, value in self.head.named_parameters()]
        for name, value in (*own, *self._learned()):
            value.copy_(
                torch.from_numpy(np.array(differences[name] + self.base.weights.get(name, 0)))
            )
        self.head.bias += self.head.weight @ self.centre
        self.head.weight /= self.gain

    def _learned(self) -> Iterator[tuple[str, Tensor]]:
        """Under the base model's names. A difference of low rank is given as its two factors."""
        parts = (*PARTS.items(), *((part, [name]) for part, name in NORMS.items()))
        for layer in self.layers[self.fixed :]:
            for part, names in parts:
                for kind, value in getattr(layer, part).state_dict().items():
                    pieces = [value] * len(names) if kind == "down" else value.chunk(len(names))
                    for name, piece in zip(names, pieces, strict=True):
                        yield f"{layer.prefix}.{name}.{kind}", piece
