"""Runs an adapter in torch: in half precision on a GPU, and in float for bases that cannot be compiled."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.backbone import (
    adapted_parameters,
    add_lora,
    assign,
    best_device,
    hidden_states,
    load_backbone,
    lora_rank,
    merge_lora,
)
from hybrid.encoder.batching import length_batches
from hybrid.errors import ModelError
from hybrid.hardware import available_cpus
from hybrid.hub import BaseModel
from hybrid.records import batched

WINDOWS_IN_FLIGHT = 1024
CPU_BATCH_TOKENS = 1024
GPU_BATCH_TOKENS = 16384


class EagerNetwork:
    def __init__(self, adapter: Adapter, base: BaseModel) -> None:
        torch.set_num_threads(available_cpus())
        devices = [torch.device("cuda", number) for number in range(torch.cuda.device_count())] or [best_device()]
        self._replicas = [_merged(adapter, base, device) for device in devices]
        self._batch_tokens = CPU_BATCH_TOKENS if devices[0].type == "cpu" else GPU_BATCH_TOKENS
        self._workers = ThreadPoolExecutor(len(devices))

    @staticmethod
    def runtime() -> str:
        return f"torch on {best_device().type}"

    def states(self, windows: Sequence[np.ndarray], *, pooled: bool) -> Iterator[np.ndarray]:
        count = len(self._replicas)
        for part in batched(windows, WINDOWS_IN_FLIGHT):
            shares = [part[number::count] for number in range(count)]
            results = list(self._workers.map(self._run, self._replicas, shares, [pooled] * count))
            yield from (results[row % count][row // count] for row in range(len(part)))

    @torch.inference_mode()
    def _run(self, backbone: Any, windows: list[np.ndarray], pooled: bool) -> dict[int, np.ndarray]:
        results: dict[int, np.ndarray] = {}
        for rows in length_batches(range(len(windows)), [(1, len(window)) for window in windows], self._batch_tokens):
            tokens, mask = hidden_states(backbone, [windows[row] for row in rows])
            tokens = tokens.float()
            if pooled:
                tokens = ((tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))[:, None]
            if not torch.isfinite(tokens).all():
                raise ModelError("the model overflowed in half precision; set CUDA_VISIBLE_DEVICES= to use the CPU")
            results |= {
                row: states[: len(windows[row])] for row, states in zip(rows, tokens.cpu().numpy(), strict=True)
            }
        return results


def _merged(adapter: Adapter, base: BaseModel, device: torch.device) -> Any:
    """Merged in float and only then halved, since merging into rounded weights changes the answers."""
    backbone = load_backbone(base, torch.device("cpu"), torch.float32)
    if rank := lora_rank(adapter.weights):
        add_lora(backbone, rank)
    assign(adapted_parameters(backbone), adapter.weights)
    merge_lora(backbone)
    return backbone.to(device, torch.float16 if device.type == "cuda" else torch.float32)
