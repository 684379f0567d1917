"""Runs the same `Detector` and embedder in Ray Data tasks, and puts their answers back in order."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from hybrid import shipped
from hybrid.cluster.connection import connected
from hybrid.detector import Detector
from hybrid.errors import HybridError, InputError
from hybrid.progress import progress
from hybrid.records import Record, Result, batched
from hybrid.retriever.embedder import Embedder

TEXTS_PER_TASK = 512
# The driver holds this many tasks' texts per CPU of the cluster, which bounds its memory.
TASKS_PER_CPU = 32

Settings = tuple[tuple[str, Any], ...]


def predict_on_cluster(
    address: str, detector: Detector, settings: dict[str, Any], records: Iterable[Record], *, explain: bool
) -> Iterator[Result]:
    """`settings` are the arguments from which `detector` was loaded."""
    if detector.cascade:
        raise InputError("--llm cannot be combined with --ray, since its budget ranks the texts of a whole run")
    paths = {
        "workspace": detector.workspace.root.resolve(),
        "adapter": settings["adapter"] and Path(settings["adapter"]).resolve(),
    }
    work = partial(_predict, tuple({**settings, **paths}.items()), detector.identity(), explain)
    for results in _in_order(address, work, records):
        yield from results


def embed_on_cluster(address: str, texts: list[str], *, cache: bool) -> np.ndarray:
    return np.concatenate(list(_in_order(address, partial(_embed, cache), progress(texts, "Embedding"))))


def _predict(settings: Settings, identity: str, explain: bool, records: list[Record]) -> list[Result]:
    detector = _detector(settings, identity)
    if detector.identity() != identity:
        raise InputError(
            f"{detector.workspace.root}: a Ray worker sees another workspace or model than this machine. "
            "Every node needs the same hybrid, and the workspace at the same path"
        )
    return detector.predict(records, explain=explain)


@lru_cache(maxsize=1)
def _detector(settings: Settings, _identity: str) -> Detector:
    return Detector.load(**dict(settings))


def _embed(cache: bool, texts: list[str]) -> np.ndarray:
    return _embedder(cache).embed(texts).astype(np.float16)


@lru_cache(maxsize=1)
def _embedder(cache: bool) -> Embedder:
    return Embedder(shipped.embedder_folder(), cache=cache)


def _in_order(address: str, work: Callable[[list[Any]], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Tasks, not actors: Ray repeats a killed one, and they cannot starve the readers of CPUs."""
    with connected(address):
        import pyarrow
        import ray
        from ray import cloudpickle

        resources = ray.cluster_resources()
        # A task asks for a GPU only where there are some, as Ray would otherwise hide them from it.
        gpus = 1 if resources.get("GPU") else 0
        for parts in batched(batched(items, TEXTS_PER_TASK), TASKS_PER_CPU * int(resources.get("CPU", 1))):
            # One binary column gives every block the same schema, whatever its results hold.
            blocks = [pyarrow.table({"part": [cloudpickle.dumps(numbered)]}) for numbered in enumerate(parts)]
            done = ray.data.from_arrow(blocks).map_batches(
                _run, fn_args=[work], batch_size=1, batch_format="pyarrow", num_cpus=1, num_gpus=gpus
            )
            answers = dict(cloudpickle.loads(row["part"]) for row in done.iter_rows())
            for number in range(len(parts)):
                if isinstance(answers[number], HybridError):
                    raise answers[number]
                yield answers[number]


def _run(block: Any, work: Callable[[list[Any]], Any]) -> Any:
    import pyarrow
    from ray import cloudpickle

    os.environ["HYBRID_THREADS"] = "1"
    number, items = cloudpickle.loads(block["part"][0].as_py())
    try:
        answer = work(items)
    except HybridError as error:
        answer = error
    return pyarrow.table({"part": [cloudpickle.dumps((number, answer))]})
