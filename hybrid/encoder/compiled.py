"""Runs an adapter on ONNX Runtime in int8, without torch, compiling it once into the cache."""

import heapq
import json
import math
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.weights import WORD_VECTORS, MergedWeights
from hybrid.errors import ArtefactError
from hybrid.hardware import available_cpus
from hybrid.hub import BaseModel
from hybrid.libraries import private_onnxruntime
from hybrid.progress import log
from hybrid.records import batched
from hybrid.storage.artefact import fingerprint, load_artefact, save_artefact
from hybrid.storage.cache import cache_folder, warn_of_unusable

GRAPH_VERSION = 2
MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert", "distilbert")
KEPT_GRAPHS = 8
WINDOWS_IN_FLIGHT = 1024
# One run of the graph reads at most this many windows, and about this many tokens at most.
SLOTS, TOKENS_PER_RUN = 8, 512
FILLER = np.zeros(1, np.int64)
# MatMulInteger(a: uint8, b: int8) -> c: int32, serialised, since importing onnx would slow every start.
PROBE_GRAPH = bytes.fromhex(
    "08083a3e0a180a01610a0162120163220d4d61744d756c496e74656765721201705a090a016112040a0208025a"
    "090a016212040a02080362090a016312040a02080642040a001011"
)


def open_session(graph: bytes) -> Any:
    """A single-threaded session; parallel runs use the cores better than threads within one run."""
    onnxruntime = private_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@cache
def weight_limit() -> int:
    """The largest weight that this CPU multiplies correctly. Without VNNI, x86 saturates on 8-bit weights."""
    inputs = {"a": np.full((4, 64), 255, np.uint8), "b": np.full((64, 16), 127, np.int8)}
    return 127 if (open_session(PROBE_GRAPH).run(None, inputs)[0] == 255 * 127 * 64).all() else 63


def can_compile(adapter: Adapter, folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_bytes())
    return (
        config["model_type"] in MODEL_TYPES
        and config.get("hidden_act", config.get("activation")) == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and WORD_VECTORS in MergedWeights(folder, adapter.weights).unmerged
    )


class CompiledNetwork:
    def __init__(self, adapter: Adapter, base: BaseModel) -> None:
        weights = MergedWeights(base.folder, adapter.weights)
        self._word_vectors = weights.unmerged[WORD_VECTORS]
        self._session = open_session(_cached_graph(adapter, base, weights))
        self._workers = ThreadPoolExecutor(available_cpus())

    @staticmethod
    def runtime() -> str:
        return f"ONNX Runtime on the CPU, int8 weights up to {weight_limit()}, graph {GRAPH_VERSION}"

    def states(self, windows: Sequence[np.ndarray], *, pooled: bool) -> Iterator[np.ndarray]:
        for batch in batched(windows, WINDOWS_IN_FLIGHT):
            packs = _packs([len(window) for window in batch])
            runs = self._workers.map(partial(self._run, pooled=pooled), ([batch[at] for at in pack] for pack in packs))
            # Collected before yielding: a busy caller would hold the interpreter lock against the workers.
            states = dict(zip(chain.from_iterable(packs), chain.from_iterable(runs), strict=True))
            yield from (states[position] for position in range(len(batch)))

    def _run(self, windows: list[np.ndarray], *, pooled: bool) -> list[np.ndarray]:
        slots = windows + [FILLER] * (SLOTS - len(windows))
        lengths = np.array([len(window) for window in slots], np.int64)
        inputs = {
            "words": self._word_vectors[np.concatenate(slots)].astype(np.float32, copy=False)[None],
            "positions": np.concatenate([np.arange(length) for length in lengths]),
            "lengths": lengths,
        }
        states = np.split(self._session.run(None, inputs)[0][0], lengths.cumsum())[: len(windows)]
        return [window.mean(axis=0, keepdims=True) for window in states] if pooled else states


def _packs(lengths: Sequence[int]) -> list[list[int]]:
    """The windows' positions, dealt into runs of about equal size, and as many runs for each core."""
    cpus = available_cpus()
    needed = max(len(lengths) / SLOTS, sum(lengths) / TOKENS_PER_RUN)
    packs: list[list[int]] = [[] for _ in range(min(len(lengths), math.ceil(needed / cpus) * cpus))]
    with_room = [(0, number) for number in range(len(packs))]
    for position in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        tokens, number = heapq.heappop(with_room)
        packs[number].append(position)
        if len(packs[number]) < SLOTS:
            heapq.heappush(with_room, (tokens + lengths[position], number))
    return packs


def _cached_graph(adapter: Adapter, base: BaseModel, weights: MergedWeights) -> bytes:
    folder = cache_folder() / "compiled" / fingerprint(adapter.identity, CompiledNetwork.runtime())[:24]
    with suppress(ArtefactError, OSError):
        return load_artefact(folder, "compiled model").files["graph.onnx"]
    from hybrid.encoder.graph import GraphWriter

    log.info("Compiling the model for this CPU; this takes a few seconds, once.")
    config = json.loads((base.folder / "config.json").read_bytes())
    graph = GraphWriter(weights, config, weight_limit(), SLOTS).write()
    try:
        save_artefact(folder, "compiled model", {"base": adapter.base}, {"graph.onnx": graph})
        for old in sorted(folder.parent.iterdir(), key=lambda path: path.stat().st_mtime)[:-KEPT_GRAPHS]:
            shutil.rmtree(old, ignore_errors=True)
    except OSError:
        warn_of_unusable(cache_folder())
    return graph
