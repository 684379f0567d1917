"""Fits an adapter's fusion weights and threshold, on the runtime that will serve it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.fusion import Voter
from hybrid.records import Record
from hybrid.retriever.embedder import Embedder
from hybrid.retriever.index import Index
from hybrid.taxonomy import Task
from hybrid.training.priors import WEIGHTS, fit_prior
from hybrid.training.thresholds import fit_tuning


def tune_adapter(
    adapter: Adapter,
    task: Task,
    validation: Sequence[Record],
    embedder: Embedder,
    index: Index | None,
    *,
    cache: bool = True,
) -> Adapter:
    texts = [record.text for record in validation]
    truth = task.matrix([record.labels for record in validation])
    scores, prior = Encoder(adapter, task, Path(), cache=cache).scores(texts), None
    if index:
        hits = index.nearest(embedder.embed(texts))
        prior = fit_prior(index, hits, scores, truth, WEIGHTS)
        scores = Voter(index, prior).fuse(scores, hits)
    # Each example counts once, or its translations would inflate the support behind each figure.
    once = list({(record.id, record.labels): row for row, record in reversed([*enumerate(validation)])}.values())
    head = replace(adapter.heads[task.name], tuning=fit_tuning(task, truth[once], scores[once], prior))
    return replace(adapter, heads={**adapter.heads, task.name: head})
