"""Fits an adapter's fusion weights and threshold, on the runtime that will serve it."""

from collections.abc import Sequence
from dataclasses import replace

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.fusion import Voter
from hybrid.records import Record
from hybrid.retriever.embedder import Embedder
from hybrid.retriever.index import Index
from hybrid.training.priors import WEIGHTS, fit_prior
from hybrid.training.thresholds import fit_tuning


def tune_adapter(encoder: Encoder, validation: Sequence[Record], embedder: Embedder, index: Index | None) -> Adapter:
    adapter, task = encoder.adapter, encoder.task
    texts = [record.text for record in validation]
    truth = task.matrix([record.labels for record in validation])
    scores, prior = encoder.scores(texts), None
    if index:
        hits = index.nearest(embedder.embed(texts))
        prior = fit_prior(index, hits, scores, truth, WEIGHTS)
        scores = Voter(index, prior).fuse(scores, hits)
    # Each example counts once, or its translations would inflate the support behind each figure.
    once = list({(record.id, record.labels): row for row, record in reversed([*enumerate(validation)])}.values())
    head = replace(adapter.heads[task.name], tuning=fit_tuning(task, truth[once], scores[once], prior))
    return replace(adapter, heads={**adapter.heads, task.name: head})
