"""Loads any base model in torch, adds LoRA through peft, and moves weights in and out of an `Adapter`."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from types import MethodType
from typing import Any

import numpy as np
import torch
import transformers
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import Linear as LoraLinear
from peft.tuners.lora import LoraLayer
from transformers.pytorch_utils import Conv1D

from hybrid.errors import ModelError, first_line
from hybrid.hub import BaseModel
from hybrid.libraries import quiet_transformers

ADAPTER = "default"


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def four_bit_options(device: torch.device, dtype: torch.dtype) -> dict[str, Any]:
    """Arguments for `from_pretrained`. CUDA only: on a CPU, bitsandbytes loses gradients after an evaluation."""
    if device.type != "cuda" or find_spec("bitsandbytes") is None:
        return {}
    config = transformers.BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype)
    return {"quantization_config": config, "device_map": {"": device}}


def load_backbone(base: BaseModel, device: torch.device, dtype: torch.dtype, *, four_bit: bool = False) -> Any:
    """The part of `base` that turns tokens into vectors: an encoder, or the body of a decoder LLM."""
    quiet_transformers()
    options = four_bit_options(device, dtype) if four_bit else {}
    try:
        model = transformers.AutoModel.from_pretrained(
            base.folder,
            dtype=dtype,  # Left out, a half-precision checkpoint would stay in half precision.
            attn_implementation="eager" if device.type == "cpu" else None,  # Twice as fast there as SDPA.
            **options,
        )
    except (OSError, ValueError) as error:
        raise ModelError(f"{base.name}: cannot be loaded: {first_line(error)}") from error
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    model.config.use_cache = False
    return (model if options else model.to(device)).eval()


def add_lora(backbone: Any, rank: int) -> None:
    """Put LoRA on every linear layer and freeze the rest. Its scale is 1, so merging is W + BA."""
    layers = {name: layer for name, layer in backbone.named_modules() if isinstance(layer, torch.nn.Linear | Conv1D)}
    transposed = any(isinstance(layer, Conv1D) for layer in layers.values())
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules=list(layers), fan_in_fan_out=transposed)
    inject_adapter_in_model(config, backbone)
    for layer in _lora_layers(backbone).values():
        layer.lora_A.float()
        layer.lora_B.float()
        if type(layer) is LoraLinear:
            layer.forward = MethodType(_add_in_place, layer)


def _add_in_place(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    """peft's forward casts, scales and adds in three more passes over the activations, a quarter of a CPU step."""
    flat = inputs.reshape(-1, inputs.shape[-1])
    outputs = layer.base_layer(flat)
    down, up = (factor[ADAPTER].weight.to(outputs.dtype) for factor in (layer.lora_A, layer.lora_B))
    return outputs.addmm_(flat.to(outputs.dtype) @ down.T, up.T).view(*inputs.shape[:-1], -1)


def merge_lora(backbone: Any) -> None:
    for name, layer in _lora_layers(backbone).items():
        layer.merge()
        backbone.set_submodule(name, layer.base_layer)


def _lora_layers(backbone: Any) -> dict[str, Any]:
    return {name: layer for name, layer in backbone.named_modules() if isinstance(layer, LoraLayer)}


def adapted_parameters(backbone: Any) -> dict[str, torch.Tensor]:
    """The parameters that an adapter stores, under their stored names."""
    if layers := _lora_layers(backbone):
        return {
            f"lora.{name}.{letter}": factor[ADAPTER].weight
            for name, layer in layers.items()
            for letter, factor in (("A", layer.lora_A), ("B", layer.lora_B))
        }
    return {f"full.{name}": parameter for name, parameter in backbone.named_parameters()}


def lora_rank(weights: Mapping[str, np.ndarray]) -> int | None:
    return next((len(value) for name, value in weights.items() if name.startswith("lora.") and name[-1] == "A"), None)


def assign(parameters: Mapping[str, torch.Tensor], weights: Mapping[str, Any]) -> None:
    with torch.no_grad():
        for name, parameter in parameters.items():
            parameter.copy_(torch.asarray(weights[name], copy=True))


def hidden_states(backbone: Any, windows: Sequence[np.ndarray]) -> tuple[torch.Tensor, torch.Tensor]:
    """Windows x tokens x width, and the mask of the tokens that are not padding."""
    lengths = np.array([len(window) for window in windows])
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(real.shape, getattr(backbone.config, "pad_token_id", None) or 0, np.int64)
    ids[real] = np.concatenate(windows)
    device = next(backbone.parameters()).device
    mask = torch.from_numpy(real).to(device)
    return backbone(input_ids=torch.from_numpy(ids).to(device), attention_mask=mask.long()).last_hidden_state, mask
