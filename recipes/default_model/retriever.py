"""Fits the embedder, and condenses the training examples into an index that holds none of them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import faiss
import numpy as np

from hybrid.hub import MINILM, fetch_model
from hybrid.records import Record
from hybrid.retriever.embedder import Embedder, WordAverager, unit
from hybrid.retriever.index import Index
from hybrid.retriever.search import VectorSearch
from hybrid.taxonomy import Task
from hybrid.text.cleaning import clean

PROJECTION_TEXTS = 10_000
PROJECTION_CHARACTERS = 250
RIDGE = 1e-3
EXAMPLES_PER_ENTRY = 6
FEWEST_EXAMPLES_PER_ENTRY = 4
# Clustering also on labels keeps unlike examples out of one average.
LABEL_PULL = 0.25


def fit_embedder(texts: Sequence[str], folder: Path) -> None:
    """Ridge regression from MiniLM's mean word vector onto its centred sentence embedding."""
    import torch
    from sentence_transformers import SentenceTransformer

    from hybrid.encoder.backbone import best_device, has_fast_bf16

    base = fetch_model(MINILM)
    sample = [text[:PROJECTION_CHARACTERS] for text in random.Random(0).sample(list(texts), PROJECTION_TEXTS)]
    dtype = torch.bfloat16 if has_fast_bf16(best_device()) else torch.float32
    teacher = SentenceTransformer(str(base.folder), model_kwargs={"dtype": dtype, "attn_implementation": "eager"})
    wanted = unit(teacher.encode([clean(text) for text in sample]).astype(np.float64))
    means = WordAverager(base).means(sample).astype(np.float64)
    centred = means - means.mean(axis=0)
    gram = centred.T @ centred
    weight = np.linalg.solve(gram + RIDGE * np.trace(gram) / len(gram) * np.eye(len(gram)), centred.T @ wanted)
    Embedder.save(folder, base, weight, -means.mean(axis=0) @ weight)


def condense(records: Sequence[Record], task: Task, embedder: Embedder, most_entries: int) -> Index:
    """An example is the mean of its translations, and an entry the mean of several examples."""
    rows_by_id = defaultdict(list)
    for row, record in enumerate(records):
        rows_by_id[record.id].append(row)
    embedded = embedder.embed([record.text for record in records])
    vectors = unit(np.array([embedded[rows].mean(axis=0) for rows in rows_by_id.values()]))
    labels = task.matrix([records[rows[0]].labels for rows in rows_by_id.values()]).astype(np.float32)
    points = np.hstack([vectors, LABEL_PULL * labels])
    count = min(most_entries, len(points) // EXAMPLES_PER_ENTRY)
    clustering = faiss.Kmeans(points.shape[1], count, niter=10, seed=0, min_points_per_centroid=1)
    clustering.train(points)
    sizes = np.bincount(clustering.assign(points)[1], minlength=count)
    # Examples of a cluster too small to hide them join their nearest larger one.
    nearest = faiss.knn(points, clustering.centroids[sizes >= FEWEST_EXAMPLES_PER_ENTRY], 1)[1][:, 0]
    members = [nearest == cluster for cluster in np.unique(nearest)]
    members = [rows for rows in members if len(np.unique(vectors[rows], axis=0)) >= FEWEST_EXAMPLES_PER_ENTRY]
    return Index(
        VectorSearch.build(unit(np.array([vectors[rows].mean(axis=0) for rows in members]))),
        np.array([labels[rows].mean(axis=0) for rows in members], np.float16),
        np.arange(len(members), dtype=np.int32),
        "cluster",
    )
