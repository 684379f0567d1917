"""A nearly free stand-in for a sentence-transformers model: its mean word vector, mapped onto its own output."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.numpy

from hybrid.encoder.weights import WORD_VECTORS, mapped_weights
from hybrid.hub import BaseModel, fetch_model
from hybrid.storage.artefact import fingerprint, load_artefact, save_artefact
from hybrid.storage.cache import Cache
from hybrid.text.cleaning import CLEANING_VERSION, clean
from hybrid.text.tokens import load_tokenizer

PROJECTION = "projection.safetensors"
TOKENS_PER_SUM = 4096


@dataclass
class WordAverager:
    base: BaseModel

    @cached_property
    def _word_vectors(self) -> np.ndarray:
        return mapped_weights(self.base.folder)[WORD_VECTORS]

    def means(self, texts: Sequence[str]) -> np.ndarray:
        means = np.zeros((len(texts), self._word_vectors.shape[1]), np.float32)
        for mean, ids in zip(means, load_tokenizer(self.base.folder).ids([clean(text) for text in texts]), strict=True):
            for start in range(0, len(ids), TOKENS_PER_SUM):
                mean += self._word_vectors[ids[start : start + TOKENS_PER_SUM]].sum(axis=0) / len(ids)
        return means


class Embedder:
    """Frozen, and independent of every adapter, so indexes and cached vectors survive retraining."""

    def __init__(self, folder: Path, *, cache: bool = True) -> None:
        artefact = load_artefact(folder, "embedder")
        projection = safetensors.numpy.load(artefact.files[PROJECTION])
        self._weight, self._bias = (projection[part].astype(np.float32) for part in ("weight", "bias"))
        self._averager = WordAverager(fetch_model(artefact.settings["base"], artefact.settings["revision"]))
        self.identity = fingerprint(artefact.settings, artefact.checksums, CLEANING_VERSION)[:16]
        self.width = len(self._bias)
        self.computed = 0
        self._cache = Cache("embeddings", self.identity, enabled=cache)

    @staticmethod
    def save(folder: Path, base: BaseModel, weight: np.ndarray, bias: np.ndarray) -> None:
        projection = {"weight": np.ascontiguousarray(weight, np.float16), "bias": bias.astype(np.float16)}
        settings = {"base": base.name, "revision": base.revision}
        save_artefact(folder, "embedder", settings, {PROJECTION: safetensors.numpy.save(projection)})

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors, rounded to half precision whether or not they come from the cache."""
        stored = b"".join(self._cache.get_or_compute(texts, self._compute))
        return np.frombuffer(stored, np.float16).reshape(-1, self.width).astype(np.float32)

    def _compute(self, texts: list[str]) -> list[bytes]:
        self.computed += len(texts)
        # Row by row: a matrix product's rounding changes with its size, and BLAS threads would spin beside ours.
        vectors = np.einsum("tw,we->te", self._averager.means(texts), self._weight) + self._bias
        return [vector.tobytes() for vector in unit(vectors).astype(np.float16)]


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))
