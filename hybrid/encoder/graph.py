"""Writes a BERT-family encoder as an int8 ONNX graph that reads several windows laid end to end.

Nothing is padded, attention runs window by window, and each token is quantised on a scale of its own. So the
windows share the matrix products, yet a text's scores cannot change with its batch.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from hybrid.encoder.weights import MergedWeights

BERT_NAMES = {
    "layer": "encoder.layer",
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention_out": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}
DISTILBERT_NAMES = {
    "layer": "transformer.layer",
    "attention": ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
    "attention_out": "attention.out_lin",
    "attention_norm": "sa_layer_norm",
    "widen": "ffn.lin1",
    "narrow": "ffn.lin2",
    "norm": "output_layer_norm",
}
FUSED = "com.microsoft"
# GELU never falls below -0.17, so its outputs can spend most of the 256 levels on the positive side.
GELU_FLOOR, GELU_ZERO = 0.17, 24
SIGNED_ZERO = 128


class GraphWriter:
    def __init__(self, weights: MergedWeights, config: dict[str, Any], weight_limit: int, slots: int) -> None:
        self._weights, self._config, self._weight_limit, self._slots = weights, config, weight_limit, slots
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._zeros: dict[int, str] = {}

    def write(self) -> bytes:
        """The graph maps `words`, 1 x tokens x width, to `states` of the same shape.

        `lengths` holds the tokens of the window in each slot, and `positions` each token's place in its window.
        """
        is_distilled = self._config["model_type"] == "distilbert"
        names: dict[str, Any] = DISTILBERT_NAMES if is_distilled else BERT_NAMES
        heads = self._config["n_heads" if is_distilled else "num_attention_heads"]
        states = self._add_and_norm("words", self._positions(), "embeddings.LayerNorm")
        for number in range(self._config["n_layers" if is_distilled else "num_hidden_layers"]):
            layer = f"{names['layer']}.{number}."
            attended = self._attention(states, [layer + name for name in names["attention"]], heads)
            attended = self._linear(attended, layer + names["attention_out"], SIGNED_ZERO)
            states = self._add_and_norm(attended, states, layer + names["attention_norm"])
            narrow = self._linear(self._widen(states, layer + names["widen"]), layer + names["narrow"], GELU_ZERO)
            states = self._add_and_norm(narrow, states, layer + names["norm"])
        self._nodes[-1].output[0] = "states"
        width = len(self._weights["embeddings.LayerNorm.bias"])
        words, output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["rows", "tokens", width])
            for name in ("words", "states")
        )
        graph = helper.make_graph(self._nodes, "encoder", [words, *self._layout()], [output], self._constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString())

    def _layout(self) -> list[Any]:
        return [
            helper.make_tensor_value_info("positions", TensorProto.INT64, ["tokens"]),
            helper.make_tensor_value_info("lengths", TensorProto.INT64, [self._slots]),
        ]

    def _positions(self) -> str:
        table = self._weights["embeddings.position_embeddings.weight"]
        if self._config["model_type"] not in ("bert", "distilbert"):
            table = table[self._config.get("pad_token_id", 1) + 1 :]  # RoBERTa counts on from its padding id.
        if "embeddings.token_type_embeddings.weight" in self._weights.unmerged:
            table = table + self._weights["embeddings.token_type_embeddings.weight"][0]
        return self._node("Gather", [self._constant(table), "positions"])

    def _attention(self, states: str, layers: list[str], heads: int) -> str:
        quantised = self._quantise(states, layers[0], SIGNED_ZERO)
        by_slot = [
            self._outputs("Split", [self._product(*quantised, layer), "lengths"], self._slots, axis=1)
            for layer in layers
        ]
        bias = self._bias(*layers)
        attended = [
            self._node("MultiHeadAttention", [*parts, bias], domain=FUSED, num_heads=heads)
            for parts in zip(*by_slot, strict=True)
        ]
        return self._node("Concat", attended, axis=1)

    def _widen(self, states: str, layer: str) -> str:
        wide = self._product(*self._quantise(states, layer, SIGNED_ZERO), layer)
        # The tanh form of GELU is quicker, and differs by far less than int8 rounds.
        return self._node("FastGelu", [wide, self._bias(layer)], domain=FUSED)

    def _linear(self, states: str, layer: str, zero: int) -> str:
        return self._node("Add", [self._product(*self._quantise(states, layer, zero), layer), self._bias(layer)])

    def _quantise(self, states: str, layer: str, zero: int) -> tuple[str, str, int]:
        """The input of `layer` as bytes, each token's scale, and the byte that stands for 0."""
        magnitudes = self._node("Abs", [states]) if zero == SIGNED_ZERO else states
        largest = self._node("ReduceMax", [magnitudes, self._constant(np.array([2], np.int64))])
        scales = self._node("Mul", [largest, self._number(1 / (255 - zero))])
        scales = self._node("Max", [scales, self._number(1e-12 if zero == SIGNED_ZERO else GELU_FLOOR / zero)])
        if zero not in self._zeros:
            self._zeros[zero] = self._node("Expand", [self._number(zero, np.uint8), self._node("Shape", [scales])])
        width = self._weights.unmerged[f"{layer}.weight"].shape[1]
        return self._node("QuantizeLinear", [states, scales, self._zeros[zero]], axis=2, block_size=width), scales, zero

    def _product(self, quantised: str, token_scales: str, zero: int, layer: str) -> str:
        weight, scales = self._int8_weight(layer)
        inputs = [quantised, weight, self._number(1), scales, self._number(zero, np.uint8)]
        return self._node("Mul", [self._node("MatMulIntegerToFloat", inputs, domain=FUSED), token_scales])

    def _int8_weight(self, *layers: str) -> tuple[str, str]:
        weight = np.concatenate([self._weights[f"{layer}.weight"] for layer in layers])
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / self._weight_limit
        return self._constant(np.rint(weight / scales[:, None]).astype(np.int8).T), self._constant(scales)

    def _bias(self, *layers: str) -> str:
        return self._constant(np.concatenate([self._weights[f"{layer}.bias"] for layer in layers]))

    def _add_and_norm(self, states: str, skipped: str, norm: str) -> str:
        scale, shift = (self._constant(self._weights[f"{norm}.{part}"]) for part in ("weight", "bias"))
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        # The fused SkipLayerNormalization has no vector kernel, and takes eight times as long as these two.
        total = self._node("Add", [states, skipped])
        return self._node("LayerNormalization", [total, scale, shift], epsilon=epsilon)

    def _number(self, value: float, dtype: type = np.float32) -> str:
        return self._constant(np.array([value], dtype))

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def _node(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        return self._outputs(operator, inputs, 1, **attributes)[0]

    def _outputs(self, operator: str, inputs: list[str], count: int, **attributes: Any) -> list[str]:
        names = [f"{operator}{len(self._nodes)}.{number}" for number in range(count)]
        self._nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return names
