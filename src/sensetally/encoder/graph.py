"""Builds an int8 ONNX graph of a BERT encoder from its weights.

The graph takes sequences of one length, so it needs no padding and no mask. Activations are
quantised with one scale per token: a sequence's vectors are then the same in any batch.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from sensetally.encoder.checkpoint import DISTANCE_BIAS, Checkpoint
from sensetally.encoder.tuning import HEAD, SHAPES
from sensetally.plain_types import Array

_CONTRIB = "com.microsoft"
INT8_MAX = 127
# Without VNNI, x86 adds two products in 16 bits. With weights of 7 bits they cannot overflow.
_WEIGHT_MAX = 64


def build_graph(model: Checkpoint) -> bytes:
    """From `ids` and `shapes` (batch, length) to `outputs` (batch, length, width): those of the
    head, or of the last layer if the model is not tuned."""
    graph, is_tuned = _Graph(model.weights, model.epsilon), SHAPES in model.weights
    hidden = graph.embed()
    for layer in range(model.layers):
        if is_tuned and layer == model.fixed:
            hidden = graph.with_shapes(hidden)
        hidden = graph.block(hidden, f"encoder.layer.{layer}", model.heads)
    return graph.serialise(graph.linear(hidden, HEAD) if is_tuned else hidden)


def in_integers(weight: Array) -> tuple[Array, Array]:
    """A matrix, and the scale of each of its rows."""
    scale = np.maximum(np.abs(weight).max(axis=1), np.float32(1e-12)) / _WEIGHT_MAX
    return np.rint(weight / scale[:, None]).astype(np.int8), scale


class _Graph:
    def __init__(self, weights: Mapping[str, Array], epsilon: float) -> None:
        self._weights = weights
        self._epsilon = epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._attention_bias = self._distance_bias()

    def embed(self) -> str:
        def table(name: str) -> str:
            return self._weight(f"embeddings.{name}_embeddings.weight")

        length = self._node("Shape", "ids", start=1, end=2)
        positions = self._node("Slice", table("position"), self._constant(np.array([0])), length)
        # Halved, as a multilingual vocabulary is most of its model.
        vocabulary = self._weights["embeddings.word_embeddings.weight"].astype(np.float16)
        pieces = self._node("Gather", self._constant(vocabulary), "ids")
        words = self._node("Cast", pieces, to=TensorProto.FLOAT)
        return self._add_and_norm(words, positions, "embeddings")

    def with_shapes(self, hidden: str) -> str:
        return self._node("Add", hidden, self._node("Gather", self._weight(SHAPES), "shapes"))

    def linear(self, values: str, name: str) -> str:
        product = self._multiply(self._quantise(values), name)
        return self._node("Add", product, self._weight(f"{name}.bias"))

    def block(self, hidden: str, name: str, heads: int) -> str:
        quantised = self._quantise(hidden)
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        context = self._node(
            "MultiHeadAttention",
            *(self._multiply(quantised, projection) for projection in projections),
            self._constant(np.concatenate([self._weights[f"{p}.bias"] for p in projections])),
            *self._attention_bias,
            domain=_CONTRIB,
            num_heads=heads,
        )
        hidden = self._residual(context, hidden, f"{name}.attention.output")
        inner = self._multiply(self._quantise(hidden), f"{name}.intermediate.dense")
        bias = self._weight(f"{name}.intermediate.dense.bias")
        inner = self._node("BiasGelu", inner, bias, domain=_CONTRIB)
        return self._residual(inner, hidden, f"{name}.output")

    def serialise(self, output: str) -> bytes:
        self._nodes.append(helper.make_node("Identity", [output], ["outputs"]))
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "length"])
            for name in ("ids", "shapes")
        ]
        outputs = [helper.make_tensor_value_info("outputs", TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return bytes(model.SerializeToString())

    def _distance_bias(self) -> list[str]:
        """The attention inputs that carry MPNet's bias by distance; other models have none."""
        if DISTANCE_BIAS not in self._weights:
            return []
        length = self._node("Shape", "ids", start=1, end=2)
        starts, axes = self._constant(np.array([0, 0])), self._constant(np.array([2, 3]))
        ends = self._node("Concat", length, length, axis=0)
        return ["", self._node("Slice", self._weight(DISTANCE_BIAS), starts, ends, axes)]

    def _residual(self, values: str, skip: str, name: str) -> str:
        return self._add_and_norm(self.linear(values, f"{name}.dense"), skip, name)

    def _add_and_norm(self, values: str, skip: str, name: str) -> str:
        gain, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        total = self._node("Add", values, skip)
        return self._node("LayerNormalization", total, gain, shift, epsilon=self._epsilon)

    def _quantise(self, values: str) -> tuple[str, str]:
        """Each token as bytes around 128, and its largest magnitude."""
        peak = self._node("ReduceMax", self._node("Abs", values), axes=[-1])
        unit = self._node("Mul", values, self._node("Reciprocal", peak))
        return self._node("QuantizeLinear", unit, *self._byte_scale()), peak

    def _multiply(self, quantised: tuple[str, str], name: str) -> str:
        values, peak = quantised
        whole, scale = in_integers(self._weights[f"{name}.weight"])
        step, zero = self._byte_scale()
        product = self._node(
            "MatMulIntegerToFloat",
            values,
            self._constant(whole.T),
            *(step, self._constant(scale), zero),
            # Optional, but without VNNI, ONNX Runtime up to 1.29 aborts if it is left out.
            self._constant(np.array(0, np.int8)),
            domain=_CONTRIB,
        )
        return self._node("Mul", product, peak)

    def _byte_scale(self) -> tuple[str, str]:
        step = self._constant(np.array(1 / INT8_MAX, np.float32))
        return step, self._constant(np.array(128, np.uint8))

    def _weight(self, name: str) -> str:
        return self._constant(self._weights[name])

    def _constant(self, value: Array) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
