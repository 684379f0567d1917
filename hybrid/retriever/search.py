"""Nearest vectors by inner product: exact for a small set, compressed and approximate for a large one."""

import math
import sys
from functools import cached_property
from typing import Any

import numpy as np
import safetensors.numpy

from hybrid.errors import ModelError
from hybrid.hardware import available_cpus

LARGEST_EXACT = 30_000
PROBED_LISTS = 32
TRAINING_VECTORS_PER_LIST = 40
LARGEST_GPU_K = 2048
# In pairs of a query and an entry.
LARGEST_SERIAL_SEARCH = 2_000_000
VECTORS, COMPRESSED = "vectors.safetensors", "compressed.faiss"
# On macOS, FAISS and torch each bring an OpenMP runtime, and the two crash together.
USE_FAISS = sys.platform != "darwin"


def _faiss() -> Any:
    import faiss

    faiss.omp_set_num_threads(available_cpus())
    return faiss


class VectorSearch:
    """Holds either plain `vectors` or a trained FAISS index."""

    def __init__(self, vectors: np.ndarray | None = None, compressed: Any = None) -> None:
        self._vectors, self._compressed = vectors, compressed
        self.size = compressed.ntotal if vectors is None else len(vectors)

    @classmethod
    def build(cls, vectors: np.ndarray, largest_exact: int = LARGEST_EXACT) -> "VectorSearch":
        if len(vectors) <= largest_exact or not USE_FAISS:
            return cls(vectors.astype(np.float16))
        faiss = _faiss()
        lists = max(1, min(2 * math.isqrt(len(vectors)), len(vectors) // TRAINING_VECTORS_PER_LIST))
        index = faiss.index_factory(vectors.shape[1], f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
        sample = np.random.default_rng(0).choice(len(vectors), lists * TRAINING_VECTORS_PER_LIST, replace=False)
        index.train(vectors[sample].astype(np.float32))
        for start in range(0, len(vectors), LARGEST_EXACT):
            index.add(vectors[start : start + LARGEST_EXACT].astype(np.float32))
        index.nprobe = PROBED_LISTS
        return cls(compressed=index)

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> "VectorSearch | None":
        """None when this platform cannot open them."""
        if VECTORS in files:
            return cls(safetensors.numpy.load(files[VECTORS])["vectors"])
        if USE_FAISS:
            return cls(compressed=_faiss().deserialize_index(np.frombuffer(files[COMPRESSED], np.uint8)))
        return None

    def to_files(self) -> dict[str, bytes]:
        """As bytes, since FAISS's own file functions fail on non-ASCII paths on Windows."""
        if self._vectors is None:
            return {COMPRESSED: _faiss().serialize_index(self._compressed).tobytes()}
        return {VECTORS: safetensors.numpy.save({"vectors": self._vectors})}

    def search(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Similarities and rows, best first. A place that no entry fills has similarity -inf."""
        if not np.isfinite(queries).all():
            raise ModelError("the embedder gave a vector that is not finite")
        k = min(k, self.size)
        if k == 0 or len(queries) == 0:
            return np.zeros((len(queries), k), np.float32), np.zeros((len(queries), k), np.int64)
        if not USE_FAISS:
            return self._search_with_numpy(queries, k)
        index = self._on_gpus if k <= LARGEST_GPU_K else self._on_cpu
        # FAISS's threads spin for a while after a search, on cores that the encoder needs.
        _faiss().omp_set_num_threads(available_cpus() if len(queries) * self.size > LARGEST_SERIAL_SEARCH else 1)
        similarities, rows = index.search(np.ascontiguousarray(queries, np.float32), k)
        return np.where(rows < 0, -np.inf, similarities), np.maximum(rows, 0)

    @cached_property
    def _float_vectors(self) -> np.ndarray:
        return np.asarray(self._vectors, np.float32)

    @cached_property
    def _on_cpu(self) -> Any:
        if self._vectors is None:
            return self._compressed
        index = _faiss().IndexFlatIP(self._vectors.shape[1])
        index.add(self._vectors.astype(np.float32))
        return index

    @cached_property
    def _on_gpus(self) -> Any:
        faiss = _faiss()
        return faiss.index_cpu_to_all_gpus(self._on_cpu) if faiss.get_num_gpus() else self._on_cpu

    def _search_with_numpy(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        found = []
        step = max(1, (1 << 24) // self.size)
        for start in range(0, len(queries), step):
            distances = -(queries[start : start + step] @ self._float_vectors.T)
            rows = np.argpartition(distances, k - 1, axis=1)[:, :k]
            rows = np.take_along_axis(rows, np.take_along_axis(distances, rows, 1).argsort(axis=1), 1)
            found.append((-np.take_along_axis(distances, rows, 1), rows))
        return np.concatenate([part for part, _ in found]), np.concatenate([part for _, part in found])
