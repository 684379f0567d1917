"""Builds or extends a workspace's index, and refits how far it is believed."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from hybrid.assembly import Assembly
from hybrid.fusion import NEAR_COPIES_ONLY, Voter
from hybrid.records import Record
from hybrid.retriever.index import Index
from hybrid.retriever.stored import StoredIndex, stored_texts
from hybrid.storage.artefact import folder_lock, is_artefact
from hybrid.storage.workspace import ALL_LANGUAGES
from hybrid.training.priors import fit_prior
from hybrid.training.thresholds import fit_tuning
from hybrid.tuning import Tuning

MOST_HELD_OUT_ROWS = 1500
FEWEST_ROWS_TO_FIT = 20


def extend_index(
    assembly: Assembly,
    records: Sequence[Record],
    source: str,
    *,
    afresh: bool = False,
    embed: Callable[[list[str]], np.ndarray] | None = None,
) -> StoredIndex:
    """A text that is indexed already takes its newer labels. The starter set gives way to the user's own texts."""
    task, folder = assembly.task, assembly.workspace.index(assembly.task.name)
    with folder_lock(folder):
        earlier: Sequence[Record] = ()
        if is_artefact(folder) and not afresh:
            earlier, earlier_source = stored_texts(folder)
            earlier = earlier if earlier_source == "workspace" else ()
        merged = task.resolved({record.text: record for record in (*earlier, *records)}.values())
        vectors = embed([record.text for record in merged]) if embed else None
        stored = _fitted(assembly, Index.build(merged, task, assembly.embedder, source, vectors), merged)
        stored.save(folder, task, assembly.embedder)
    return stored


def _fitted(assembly: Assembly, index: Index, records: list[Record]) -> StoredIndex:
    """Each held-out row is scored with itself and its translations hidden."""
    if len(records) < FEWEST_ROWS_TO_FIT:
        return StoredIndex(index, Tuning(0.5, prior=replace(NEAR_COPIES_ONLY, cutoff=0.4, temperature=0.07)), None)
    task = assembly.task
    held_out = random.Random(0).sample(records, min(len(records), MOST_HELD_OUT_ROWS))
    texts = [record.text for record in held_out]
    truth = task.matrix([record.labels for record in held_out])
    hits = index.nearest(assembly.embedder.embed(texts), hide_copies=True)
    base_rates = np.tile(index.base_rates, (len(texts), 1))
    prior = fit_prior(index, hits, base_rates, truth)
    alone = fit_tuning(task, truth, Voter(index, prior).fuse(base_rates, hits), prior)
    adapter = assembly.adapter_folder(ALL_LANGUAGES)
    # Starter texts resemble each other more than real ones, so a weight fitted on them would be too high.
    if adapter is None or index.source == "starter":
        return StoredIndex(index, alone, None)
    scores = assembly.encoder_scorer(assembly.encoder(adapter)).read(texts).scores
    return StoredIndex(index, alone, fit_prior(index, hits, scores, truth))
