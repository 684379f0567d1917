"""Reads a base model's weights without torch, and merges an adapter into them."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np

from hybrid.errors import ModelError

DTYPES = {"F32": np.float32, "F16": np.float16}
MODEL_PREFIX = re.compile(r"^(bert|roberta|distilbert)\.")
WORD_VECTORS = "embeddings.word_embeddings.weight"


def mapped_weights(folder: Path) -> dict[str, np.ndarray]:
    """Views into the weights file, so that only the rows in use are ever read. safetensors' own reader copies."""
    path = folder / "model.safetensors"
    if not path.exists():
        return {}
    try:
        status = path.stat()
        content = _mapped(path, status.st_ino, status.st_size, status.st_mtime_ns)
        start = 8 + int(content[:8].view("<u8")[0])
        return {
            _current_name(name): content[start:][slice(*entry["data_offsets"])]
            .view(DTYPES[entry["dtype"]])
            .reshape(entry["shape"])
            for name, entry in json.loads(content[8:start].tobytes()).items()
            if entry.get("dtype") in DTYPES
        }
    except ValueError as error:
        raise ModelError(f"{path}: damaged. Remove the model's folder so that it is downloaded again") from error


@lru_cache(maxsize=4)
def _mapped(path: Path, *_version: int) -> np.ndarray:
    """One mapping for the encoder and the embedder, or each page that both read would count twice as memory."""
    return np.asarray(np.memmap(path, np.uint8, "r"))


def _current_name(name: str) -> str:
    return MODEL_PREFIX.sub("", name).replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")


class MergedWeights:
    """The float weights of a base with its adapter merged in."""

    def __init__(self, folder: Path, adapted: Mapping[str, np.ndarray]) -> None:
        self._adapted = adapted
        self.unmerged = mapped_weights(folder)
        self.unmerged |= {name[len("full.") :]: value for name, value in adapted.items() if name.startswith("full.")}

    def __getitem__(self, name: str) -> np.ndarray:
        value = self.unmerged[name].astype(np.float32)
        stem = f"lora.{name.removesuffix('.weight')}"
        if f"{stem}.A" in self._adapted:
            value += self._adapted[f"{stem}.B"].astype(np.float32) @ self._adapted[f"{stem}.A"].astype(np.float32)
        return value
