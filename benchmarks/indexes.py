"""Recall, time and memory of the index as it grows."""

import time

import numpy as np

from benchmarks.workloads import print_row
from hybrid import shipped
from hybrid.retriever.embedder import Embedder, unit
from hybrid.retriever.index import CANDIDATES, VOTERS
from hybrid.retriever.search import VectorSearch

SIZES = (10_000, 100_000, 1_000_000)
QUERIES = 300
STEP = 10_000


def indexes(texts: dict[str, list[str]]) -> None:
    """Entries are blends of two real texts' vectors, as of a text that joins the two; queries are other real texts."""
    real = Embedder(shipped.embedder_folder(), cache=False).embed(texts["meme"] + texts["post"])
    queries, real = real[:QUERIES], real[QUERIES:]
    generator = np.random.default_rng(0)
    pairs = (real[generator.integers(len(real), size=(2, STEP))] for _ in range(max(SIZES) // STEP))
    vectors = np.concatenate([unit(main + 0.5 * other).astype(np.float16) for main, other in pairs])
    print_row("entries", f"recall of the nearest {VOTERS}", "build seconds", "ms per query", "MB")
    for size in SIZES:
        started = time.perf_counter()
        search = VectorSearch.build(vectors[:size])
        built = time.perf_counter()
        found = search.search(queries, CANDIDATES)[1][:, :VOTERS]
        searched = time.perf_counter()
        exact = np.hstack([queries @ vectors[at : at + STEP].astype(np.float32).T for at in range(0, size, STEP)])
        recall = np.mean(
            [np.isin(rows, np.argpartition(-row, VOTERS)[:VOTERS]) for rows, row in zip(found, exact, strict=True)]
        )
        megabytes = sum(map(len, search.to_files().values())) / 1e6
        print_row(size, f"{recall:.3f}", built - started, 1000 * (searched - built) / QUERIES, megabytes)
