"""The ONNX Runtime peer's graph: padded batches, with ONNX Runtime's own dynamic quantisation.

That uses one scale for a whole batch, which is quicker than hybrid's scale per token, and less exact.
"""

from typing import Any

from onnx import TensorProto, helper

from hybrid.encoder.graph import FUSED, GraphWriter


class PaddedGraphWriter(GraphWriter):
    def _layout(self) -> list[Any]:
        return [
            helper.make_tensor_value_info("positions", TensorProto.INT64, ["tokens"]),
            helper.make_tensor_value_info("mask", TensorProto.INT32, ["rows", "tokens"]),
        ]

    def _attention(self, states: str, layers: list[str], heads: int) -> str:
        parts = self._outputs("Split", [self._dynamic(states, *layers)], 3, axis=2, num_outputs=3)
        return self._node("MultiHeadAttention", [*parts, "", "mask"], domain=FUSED, num_heads=heads)

    def _widen(self, states: str, layer: str) -> str:
        return self._node("FastGelu", [self._dynamic(states, layer)], domain=FUSED)

    def _linear(self, states: str, layer: str, zero: int) -> str:
        return self._dynamic(states, layer)

    def _dynamic(self, states: str, *layers: str) -> str:
        inputs = [states, *self._int8_weight(*layers), "", self._bias(*layers)]
        return self._node("DynamicQuantizeMatMul", inputs, domain=FUSED)
