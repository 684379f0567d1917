"""Labelled vectors, and the prior that the nearest of them give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import safetensors.numpy

from hybrid.decoder import deepest
from hybrid.progress import progress
from hybrid.records import Neighbour, Record, batched
from hybrid.retriever.embedder import Embedder
from hybrid.retriever.search import VectorSearch
from hybrid.taxonomy import Task
from hybrid.tuning import PriorFit

VOTERS = 16
# An example may come up once per translation before its repeats are dropped.
CANDIDATES = 4 * VOTERS
COPY_SIMILARITY = 0.99
LABELS = "labels.safetensors"


@dataclass(frozen=True)
class Hits:
    """Texts x voters, best first."""

    similarities: np.ndarray
    rows: np.ndarray

    def votes(self, fit: PriorFit) -> np.ndarray:
        return np.exp((self.similarities - fit.cutoff) / fit.temperature)


@dataclass(frozen=True)
class Index:
    """`labels` is entries x nodes, fractional for averaged entries. Entries of one group are one example."""

    search: VectorSearch
    labels: np.ndarray
    groups: np.ndarray
    source: str
    records: Sequence[Record] | None = None

    @classmethod
    def build(
        cls, records: Sequence[Record], task: Task, embedder: Embedder, source: str, vectors: np.ndarray | None = None
    ) -> "Index":
        if vectors is None:
            vectors = np.empty((len(records), embedder.width), np.float16)
            for rows in batched(progress(range(len(records)), "Embedding"), 4096):
                vectors[rows] = embedder.embed([records[row].text for row in rows])
        numbers: dict[tuple, int] = {}
        # Translations share an id and labels; rows of different files may share an id by chance.
        groups = np.array([numbers.setdefault((item.id, item.labels), len(numbers)) for item in records], np.int32)
        labels = task.matrix([record.labels for record in records]).astype(np.uint8)
        return cls(VectorSearch.build(vectors), labels, groups, source, records)

    @classmethod
    def from_files(cls, files: dict[str, bytes], source: str, records: Sequence[Record] | None) -> "Index | None":
        search, arrays = VectorSearch.from_files(files), safetensors.numpy.load(files[LABELS])
        return cls(search, arrays["labels"], arrays["groups"], source, records) if search else None

    def to_files(self) -> dict[str, bytes]:
        return {
            **self.search.to_files(),
            LABELS: safetensors.numpy.save({"labels": self.labels, "groups": self.groups}),
        }

    @cached_property
    def base_rates(self) -> np.ndarray:
        return np.asarray(self.labels.mean(axis=0, dtype=np.float32))

    def nearest(self, queries: np.ndarray, *, hide_copies: bool = False) -> Hits:
        """The nearest examples, each once. `hide_copies` leaves out the query's own text, with its translations."""
        if self.records is None:
            return Hits(*self.search.search(queries, VOTERS))
        similarities, rows = self.search.search(queries, CANDIDATES)
        groups = self.groups[rows]
        order = np.argsort(groups, axis=1, kind="stable")
        hidden = np.zeros(rows.shape, bool)
        np.put_along_axis(hidden, order[:, 1:], np.diff(np.take_along_axis(groups, order, 1), axis=1) == 0, 1)
        if hide_copies:
            copies = np.where(similarities > COPY_SIMILARITY, groups, -1)
            hidden |= (groups[:, :, None] == copies[:, None, :]).any(axis=2)
        similarities = np.where(hidden, -np.inf, similarities)
        best = np.argsort(-similarities, axis=1, kind="stable")[:, :VOTERS]
        return Hits(np.take_along_axis(similarities, best, 1), np.take_along_axis(rows, best, 1))

    def prior(self, hits: Hits, fit: PriorFit) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours' mean labels, and how far their nearness lets them be believed, from 0 to 1."""
        votes = hits.votes(fit)
        total = votes.sum(axis=1, keepdims=True)
        prior = np.einsum("tv,tvn->tn", votes, self.labels[hits.rows].astype(np.float32)) / np.maximum(total, 1e-30)
        return prior, total / (total + 1)

    def neighbour(self, task: Task, row: int, share: float, similarity: float) -> Neighbour:
        labels = tuple(task.names(deepest(task, self.labels[row : row + 1] >= 0.5)[0]))
        text = None if self.records is None else self.records[row].text
        return Neighbour(labels, round(share, 3), round(min(similarity, 1), 3), self.source, text)
