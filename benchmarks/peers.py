"""What an expert would deploy instead: XLM-R-base in int8, with length-sorted batches.

The peers get hybrid's text cleaning, tokenizer and windows, and no index, decoder or output file, so that the
comparison errs in their favour. Run as a module, one labels a file and prints the seconds that took.
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybrid.encoder.batching import length_batches
from hybrid.encoder.compiled import open_session
from hybrid.encoder.weights import WORD_VECTORS, MergedWeights
from hybrid.hardware import available_cpus
from hybrid.hub import XLM_ROBERTA, fetch_model
from hybrid.storage.atomic import write_atomically
from hybrid.text.cleaning import clean
from hybrid.text.tokens import framed, load_tokenizer, window_slices

FOLDER = Path(__file__).parents[1] / "runs" / "peers"
WINDOW = 256
PADDING = 1


@dataclass(frozen=True)
class Peer:
    runtime: str
    batch_tokens: int

    def load(self) -> Callable[[list[str]], list[np.ndarray]]:
        """Each core runs its own batches, so none waits for another."""
        tokenizer = load_tokenizer(fetch_model(XLM_ROBERTA).folder)
        run = _onnx_runtime() if self.runtime == "ONNX Runtime" else _ctranslate2()

        def label(texts: list[str]) -> list[np.ndarray]:
            ids = tokenizer.ids([clean(text) for text in texts])
            windows = [
                framed(tokenizer, row[part]) for row in ids for part in window_slices(tokenizer, len(row), WINDOW)
            ]
            batches = length_batches(range(len(windows)), [(1, len(window)) for window in windows], self.batch_tokens)
            with ThreadPoolExecutor(available_cpus()) as pool:
                return list(pool.map(run, ([windows[row] for row in batch] for batch in batches)))

        return label


def _onnx_runtime() -> Callable[[list[np.ndarray]], np.ndarray]:
    folder = fetch_model(XLM_ROBERTA).folder
    weights, path = MergedWeights(folder, {}), FOLDER / "xlm-r-padded.onnx"
    if not path.exists():
        from benchmarks.peer_graph import PaddedGraphWriter

        config = json.loads((folder / "config.json").read_bytes())
        write_atomically(path, PaddedGraphWriter(weights, config, 127, 0).write())
    session = open_session(path.read_bytes())

    def run(windows: list[np.ndarray]) -> np.ndarray:
        ids = np.full((len(windows), max(map(len, windows))), PADDING)
        for row, window in zip(ids, windows, strict=True):
            row[: len(window)] = window
        words, mask = weights.unmerged[WORD_VECTORS][ids], (ids != PADDING).astype(np.int32)
        inputs = {"words": words, "positions": np.arange(ids.shape[1]), "mask": mask}
        return np.asarray(session.run(None, inputs)[0].mean(axis=1))

    return run


def _ctranslate2() -> Callable[[list[np.ndarray]], np.ndarray]:
    import ctranslate2

    path = FOLDER / "xlm-r-ct2"
    if not path.exists():
        converter = ctranslate2.converters.TransformersConverter(str(fetch_model(XLM_ROBERTA).folder))
        converter.convert(str(path), quantization="int8")
    encoder = ctranslate2.Encoder(str(path), compute_type="int8", inter_threads=available_cpus(), intra_threads=1)
    return lambda windows: np.asarray(encoder.forward_batch([row.tolist() for row in windows]).last_hidden_state).mean(
        1
    )


def fastest_peer(texts: list[str]) -> Peer:
    rates = {}
    for runtime in ("ONNX Runtime", "CTranslate2"):
        for batch_tokens in (1, 128, 256, 512):
            label = (peer := Peer(runtime, batch_tokens)).load()
            label(texts[:8])
            started = time.perf_counter()
            label(texts)
            rates[peer] = len(texts) / (time.perf_counter() - started)
            print(f"{peer}: {rates[peer]:.0f} texts a second", flush=True)
    return max(rates, key=rates.__getitem__)


if __name__ == "__main__":
    labeller = Peer(sys.argv[1], int(sys.argv[2])).load()
    given = [json.loads(line)["text"] for line in Path(sys.argv[3]).read_bytes().splitlines()]
    labeller(["warm up"])
    began = time.perf_counter()
    labeller(given)
    print(time.perf_counter() - began)
