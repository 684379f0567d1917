"""Writes a BERT-family encoder as an int8 ONNX graph that reads one unpadded window at a time.

With one window per run there is no padding and no mask, and the activations' scales depend on that window
alone, so a text's scores cannot change with its batch.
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


class GraphWriter:
    def __init__(self, weights: MergedWeights, config: dict[str, Any], weight_limit: int) -> None:
        self._weights, self._config, self._weight_limit = weights, config, weight_limit
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def write(self) -> bytes:
        """The graph maps `words`, 1 x tokens x width, to `states` of the same shape."""
        is_distilled = self._config["model_type"] == "distilbert"
        names: dict[str, Any] = DISTILBERT_NAMES if is_distilled else BERT_NAMES
        heads = self._config["n_heads" if is_distilled else "num_attention_heads"]
        states = self._add_and_norm("words", self._positions(), "embeddings.LayerNorm")
        for number in range(self._config["n_layers" if is_distilled else "num_hidden_layers"]):
            layer = f"{names['layer']}.{number}."
            attended = self._attention(states, [layer + name for name in names["attention"]], heads)
            attended = self._linear(attended, layer + names["attention_out"])
            states = self._add_and_norm(attended, states, layer + names["attention_norm"])
            wide = self._node("Gelu", [self._linear(states, layer + names["widen"])], domain=FUSED)
            states = self._add_and_norm(self._linear(wide, layer + names["narrow"]), states, layer + names["norm"])
        self._nodes[-1].output[0] = "states"
        shape: list[int | str] = [1, "tokens", len(self._weights["embeddings.LayerNorm.bias"])]
        words, output = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)] for name in ("words", "states")
        )
        graph = helper.make_graph(self._nodes, "encoder", words, output, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())

    def _positions(self) -> str:
        table = self._weights["embeddings.position_embeddings.weight"]
        if self._config["model_type"] not in ("bert", "distilbert"):
            table = table[self._config.get("pad_token_id", 1) + 1 :]  # RoBERTa counts on from its padding id.
        if "embeddings.token_type_embeddings.weight" in self._weights.unmerged:
            table = table + self._weights["embeddings.token_type_embeddings.weight"][0]
        length = self._node("Shape", ["words"], start=1, end=2)
        first, axis = (self._constant(np.array([value], np.int64)) for value in (0, 1))
        return self._node("Slice", [self._constant(table[None]), first, length, axis])

    def _attention(self, states: str, layers: list[str], heads: int) -> str:
        parts = self._node("Split", [self._linear(states, *layers)], outputs=3, axis=2)
        return self._node("MultiHeadAttention", [parts, f"{parts}.1", f"{parts}.2"], domain=FUSED, num_heads=heads)

    def _linear(self, states: str, *layers: str) -> str:
        weight, bias = (
            np.concatenate([self._weights[f"{layer}.{part}"] for layer in layers]) for part in ("weight", "bias")
        )
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / self._weight_limit
        quantised = np.rint(weight / scales[:, None]).astype(np.int8).T
        inputs = [states, self._constant(quantised), self._constant(scales), "", self._constant(bias)]
        return self._node("DynamicQuantizeMatMul", inputs, domain=FUSED)

    def _add_and_norm(self, states: str, skipped: str, norm: str) -> str:
        scale, shift = (self._constant(self._weights[f"{norm}.{part}"]) for part in ("weight", "bias"))
        epsilon = self._config.get("layer_norm_eps", 1e-12)
        # The fused SkipLayerNormalization has no vector kernel, and takes eight times as long as these two.
        total = self._node("Add", [states, skipped])
        return self._node("LayerNormalization", [total, scale, shift], epsilon=epsilon)

    def _constant(self, value: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def _node(self, operator: str, inputs: list[str], outputs: int = 1, **attributes: Any) -> str:
        name = f"{operator}{len(self._nodes)}"
        names = [name, *(f"{name}.{number}" for number in range(1, outputs))]
        self._nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return name
