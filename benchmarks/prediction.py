"""Prediction against the peers: throughput, start-up, the cache, and memory."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.peers import fastest_peer
from benchmarks.workloads import HYBRID, print_row, timed, write_texts
from hybrid import Detector, Record
from hybrid.hub import XLM_ROBERTA, fetch_model
from hybrid.records import batched
from hybrid.storage.cache import cache_folder

SIZES = {"meme": (1, 100, 10_000), "post": (1, 100, 2000), "article": (1, 100)}
FULL_SIZES = {"meme": (1, 100, 25_000), "post": (1, 100, 10_000), "article": (1, 100, 1000)}
WHOLE_ROWS = 20_000
PIPELINE = "import sys, transformers; print(transformers.pipeline('text-classification', sys.argv[1])('One text.'))"


def forget_texts() -> None:
    for path in cache_folder().glob("*.sqlite*"):
        path.unlink()


def throughput(texts: dict[str, list[str]], *, full: bool) -> None:
    peer = fastest_peer(texts["meme"][-400:])
    detector = Detector.load(cache=False)
    detector.predict(["warm up"])
    print(f"Seconds, against {peer}:")
    print_row("length", "texts", "Python", "peer", "ratio", "command", "peer", "ratio", "filling the cache", "cached")
    for length, sizes in (FULL_SIZES if full else SIZES).items():
        for size in sizes:
            path = write_texts(Path("texts.jsonl"), texts[length][:size])
            started = time.perf_counter()
            detector.predict(texts[length][:size])
            python = time.perf_counter() - started
            rival = timed(sys.executable, "-m", "benchmarks.peers", peer.runtime, peer.batch_tokens, path)
            forget_texts()
            uncached, filling, cached = (
                timed(*HYBRID, "predict", path, "-o", "out.json", *option).seconds
                for option in (["--no-cache"], [], [])
            )
            in_python = f"{python:.4f}", f"{float(rival.printed):.4f}", float(rival.printed) / python
            print_row(length, size, *in_python, uncached, rival.seconds, rival.seconds / uncached, filling, cached)
    sample = [Record(number, text) for number, text in enumerate(texts["meme"][:300] + texts["article"][:3])]
    drift = np.abs(np.vstack([detector.scores([record]) for record in sample]) - detector.scores(sample)).max()
    print(f"Largest change of a score with its batch, over {len(sample)} texts: {drift:.1e}")


def start_up(texts: dict[str, list[str]]) -> None:
    path = write_texts(Path("texts.jsonl"), texts["meme"][:1])
    print_row("process start to first answer", "seconds", "peak MB")
    for preset in ("fast", "best"):
        shutil.rmtree(cache_folder() / "compiled", ignore_errors=True)
        first, *later = (timed(*HYBRID, "predict", path, "--no-cache", "--preset", preset) for _ in range(6))
        print_row(f"{preset}, compiling first", first.seconds, first.peak_mb)
        print_row(preset, median(run.seconds for run in later), later[0].peak_mb)
    runs = [timed(sys.executable, "-c", PIPELINE, fetch_model(XLM_ROBERTA).folder) for _ in range(3)]
    print_row("transformers pipeline, XLM-R-base", median(run.seconds for run in runs), runs[0].peak_mb)


def memory(texts: dict[str, list[str]], *, full: bool) -> None:
    """Distinct rows. Without `full`, all but the first 20,000 are cut to three words, which saves half an hour."""
    print_row("distinct rows", "seconds", "peak MB")
    for rows in (WHOLE_ROWS, 1_000_000):
        forget_texts()
        given = texts["meme"] if full else chain(texts["meme"][:WHOLE_ROWS], _snippets(texts["post"] + texts["meme"]))
        numbered = (f"{text} {number}" for number, text in enumerate(islice(cycle(given), rows)))
        run = timed(*HYBRID, "predict", write_texts(Path("texts.jsonl"), numbered), "-o", "out.json")
        print_row(rows, run.seconds, run.peak_mb)


def _snippets(texts: list[str]) -> Iterator[str]:
    return (" ".join(words) for text in texts for words in batched(text.split(), 3))


def isolate(folder: Path) -> None:
    os.environ["HYBRID_CACHE"] = str(folder / "cache")
    os.chdir(folder)
