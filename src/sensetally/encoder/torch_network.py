"""The encoder in PyTorch, for training and for GPUs. It computes what `graph` does."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sensetally.encoder.checkpoint import DISTANCE_BIAS, Checkpoint
from sensetally.encoder.tuning import SHAPES
from sensetally.encoder.windows import CASES

PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
}
NORMS = {"first_norm": "attention.output.LayerNorm", "second_norm": "output.LayerNorm"}
MakeLinear = Callable[[Tensor, Tensor], nn.Module]
"""From a weight and a bias."""


def plain_linear(weight: Tensor, bias: Tensor) -> nn.Module:
    linear = nn.Linear(1, 1)
    linear.weight, linear.bias = nn.Parameter(weight), nn.Parameter(bias)
    return linear


class Layer(nn.Module):
    attend: nn.Module
    merge: nn.Module
    widen: nn.Module
    narrow: nn.Module
    first_norm: nn.Module
    second_norm: nn.Module

    def __init__(self, base: Checkpoint, number: int, linear: MakeLinear) -> None:
        super().__init__()
        self.heads, self.prefix = base.heads, f"encoder.layer.{number}"

        def joined(names: list[str], kind: str) -> Tensor:
            parts = [base.weights[f"{self.prefix}.{name}.{kind}"] for name in names]
            return torch.tensor(np.concatenate(parts))

        for part, names in PARTS.items():
            setattr(self, part, linear(joined(names, "weight"), joined(names, "bias")))
        for part, name in NORMS.items():
            norm = nn.LayerNorm(len(joined([name], "bias")), base.epsilon)
            norm.load_state_dict({kind: joined([name], kind) for kind in ("weight", "bias")})
            setattr(self, part, norm)

    def forward(self, hidden: Tensor, bias: Tensor, dropout: float) -> Tensor:
        parts = self.attend(hidden).view(bias.shape[0], bias.shape[-1], 3, self.heads, -1)
        query, key, value = parts.permute(2, 0, 3, 1, 4)
        context = functional.scaled_dot_product_attention(query, key, value, bias)
        merged = self.merge(context.transpose(1, 2).reshape(hidden.shape))
        hidden = self.first_norm(hidden + functional.dropout(merged, dropout, self.training))
        inner = self.narrow(functional.gelu(self.widen(hidden)))
        output: Tensor = self.second_norm(
            hidden + functional.dropout(inner, dropout, self.training)
        )
        return output


class Body(nn.Module):
    """All but the head."""

    def __init__(self, base: Checkpoint, linear: MakeLinear, device: str) -> None:
        super().__init__()
        self.fixed, self.epsilon, self.dropout = base.fixed, base.epsilon, 0.0
        self.layers = nn.ModuleList(
            Layer(base, n, linear if n >= base.fixed else plain_linear) for n in range(base.layers)
        )
        # These never learn, so they are not the module's own, which training would save.
        self.tables = {
            name.removeprefix("embeddings."): torch.from_numpy(value).to(device)
            for name, value in base.weights.items()
            if name.startswith("embeddings.") or name == DISTANCE_BIAS
        }
        # Letter case, and whether the text is a definition, enter at the first layer that learns.
        blank = np.zeros((2 * CASES, len(self.tables["LayerNorm.bias"])), np.float32)
        self.shapes = nn.Parameter(torch.tensor(base.weights.get(SHAPES, blank)))

    def last_layer(self, inputs: Tensor) -> Tensor:
        """`inputs` is (4, rows, length): ids, shapes, positions and texts. A row may hold several
        texts, and padding, which do not attend to one another."""
        (ids, shapes, positions, texts), tables = inputs, self.tables
        hidden = tables["word_embeddings.weight"][ids.flatten()]
        hidden += tables["position_embeddings.weight"][positions.flatten()]
        gain, shift = tables["LayerNorm.weight"], tables["LayerNorm.bias"]
        hidden = functional.layer_norm(hidden, gain.shape, gain, shift, self.epsilon)
        bias = (texts[:, None, :, None] != texts[:, None, None, :]) * -1e4
        if DISTANCE_BIAS in tables:
            bias = bias + tables[DISTANCE_BIAS][..., : ids.shape[1], : ids.shape[1]]
        if torch.is_autocast_enabled(kind := bias.device.type):  # Once, and not in each layer.
            bias = bias.to(torch.get_autocast_dtype(kind))
        for number, layer in enumerate(self.layers):
            if number == self.fixed:
                kinds = functional.one_hot(shapes.flatten(), len(self.shapes))
                hidden = hidden + kinds.float() @ self.shapes  # Its gradient is quick this way.
            hidden = layer(hidden, bias, self.dropout)
        return hidden
