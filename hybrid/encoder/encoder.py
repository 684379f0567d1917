"""Scores texts with an adapter, window by window."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.compiled import CompiledNetwork, can_compile
from hybrid.encoder.scoring import lift_ancestors, pool_windows, sigmoid
from hybrid.hardware import has_cuda
from hybrid.storage.artefact import fingerprint
from hybrid.storage.cache import Cache
from hybrid.taxonomy import Task
from hybrid.text.cleaning import CLEANING_VERSION, clean, offset_map
from hybrid.text.tokens import framed, load_tokenizer, window_slices


@dataclass(frozen=True)
class TokenEvidence:
    """Each token's start and end in the text as given, and tokens x nodes of how strongly it shows each node."""

    offsets: np.ndarray
    strengths: np.ndarray


class Encoder:
    def __init__(self, adapter: Adapter, task: Task, folder: Path, *, cache: bool = True) -> None:
        self.adapter, self.task, self.folder = adapter, task, folder
        self.head = adapter.head(task, folder)
        self.base = adapter.base_model()
        self.is_compiled = (
            os.environ.get("HYBRID_RUNTIME") != "torch" and not has_cuda() and can_compile(adapter, self.base.folder)
        )
        self._node_weight, self._node_bias = adapter.linear("nodes", task.name)
        span_weight, span_bias = adapter.linear("spans", task.name)
        # Where no spans were marked, a token's own term in the text's logit says how much it counted.
        marked = np.isin(task.nodes, self.head.span_nodes)
        self._token_weight = np.where(marked[:, None], span_weight, self._node_weight)
        self._token_bias = np.where(marked, span_bias, self._node_bias)
        self.identity = fingerprint(adapter.identity, task.name, CLEANING_VERSION)
        self.runtime = self._network_class.runtime()
        self._cache = Cache("scores", f"{self.identity} {self.runtime}", enabled=cache)

    def scores(self, texts: Sequence[str]) -> np.ndarray:
        def compute(missing: list[str]) -> list[bytes]:
            return [self._logits(states).tobytes() for _, _, states in self._read(missing, pooled=True)]

        return self._as_scores(np.frombuffer(b"".join(self._cache.get_or_compute(texts, compute)), np.float32))

    def scores_with_evidence(self, texts: Sequence[str]) -> tuple[np.ndarray, list[TokenEvidence]]:
        logits, evidence = [], []
        for text, (cleaned, slices, states) in zip(texts, self._read(texts, pooled=False), strict=True):
            logits.append(self._logits(states))
            evidence.append(self._evidence(text, cleaned, slices, states))
        return self._as_scores(np.array(logits, np.float32)), evidence

    @property
    def _network_class(self) -> Any:
        if self.is_compiled:
            return CompiledNetwork
        from hybrid.encoder.eager import EagerNetwork

        return EagerNetwork

    @cached_property
    def _network(self) -> Any:
        return self._network_class(self.adapter, self.base)

    def _read(self, texts: Sequence[str], *, pooled: bool) -> Iterator[tuple[str, list[slice], list[np.ndarray]]]:
        """Each text's cleaned form, its windows' places among its tokens, and their states."""
        tokenizer = load_tokenizer(self.base.folder)
        cleaned = [clean(text, self.adapter.line_breaks) for text in texts]
        ids = tokenizer.ids(cleaned)
        slices = [window_slices(tokenizer, len(row), self.adapter.window) for row in ids]
        windows = [framed(tokenizer, row[part]) for row, parts in zip(ids, slices, strict=True) for part in parts]
        states = self._network.states(windows, pooled=pooled)
        for text, parts in zip(cleaned, slices, strict=True):
            yield text, parts, list(islice(states, len(parts)))

    def _logits(self, states: list[np.ndarray]) -> np.ndarray:
        means = np.array([window.mean(axis=0) for window in states])
        return pool_windows(means @ self._node_weight.T + self._node_bias).astype(np.float32)

    def _as_scores(self, logits: np.ndarray) -> np.ndarray:
        scores = sigmoid(logits.reshape(-1, len(self.task.nodes)))
        return lift_ancestors(self.task, scores) if self.head.flat else scores

    def _evidence(self, text: str, cleaned: str, slices: list[slice], states: list[np.ndarray]) -> TokenEvidence:
        tokenizer = load_tokenizer(self.base.folder)
        strengths = np.zeros((slices[-1].stop, len(self.task.nodes)), np.float32)
        for part, window in zip(slices, states, strict=True):
            own = window[len(tokenizer.prefix) :][: part.stop - part.start]
            strengths[part] = np.maximum(strengths[part], sigmoid(own @ self._token_weight.T + self._token_bias))
        carry = offset_map(cleaned, text)
        offsets = [(carry(start), carry(end)) for start, end in tokenizer.offsets(cleaned)]
        return TokenEvidence(np.array(offsets, np.int64).reshape(-1, 2), strengths)
