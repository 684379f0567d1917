"""The official metrics, on texts x nodes matrices of chosen labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hybrid.taxonomy import Task


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, gold: np.ndarray, predicted: np.ndarray) -> "Score":
        hits, wanted, given = int((gold & predicted).sum()), int(gold.sum()), int(predicted.sum())
        return cls(hits / max(given, 1), hits / max(wanted, 1), 2 * hits / max(wanted + given, 1))


@dataclass(frozen=True)
class LabelScore:
    precision: float
    recall: float
    f1: float
    accuracy: float
    support: int
    frequency: float


def counted(task: Task, chosen: np.ndarray) -> np.ndarray:
    """What the task's metric counts: labels with all their ancestors, or leaves alone."""
    return task.with_ancestors(chosen) if task.metric == "hierarchical" else chosen & task.is_leaf


def score(task: Task, gold: np.ndarray, predicted: np.ndarray) -> Score:
    return Score.of(counted(task, gold), counted(task, predicted))


def label_scores(task: Task, gold: np.ndarray, predicted: np.ndarray) -> dict[str, LabelScore]:
    """Each node's own scores, a text counting for a node when it has the node or a descendant."""
    table = {}
    for node, wanted, given in zip(
        task.nodes, task.with_ancestors(gold).T, task.with_ancestors(predicted).T, strict=True
    ):
        own = Score.of(wanted, given)
        table[node] = LabelScore(
            own.precision, own.recall, own.f1, float((wanted == given).mean()), int(wanted.sum()), float(wanted.mean())
        )
    return table


def constant_f1(task: Task, gold: np.ndarray) -> float:
    """The F1 of the one label set that, given to every text, scores best on `gold`."""
    wanted = counted(task, gold)
    support = wanted.sum(axis=0)
    hits = np.cumsum(np.sort(support)[::-1])
    return float((2 * hits / (wanted.sum() + len(gold) * np.arange(1, len(hits) + 1))).max())


def bootstrap_f1(task: Task, gold: np.ndarray, predicted: np.ndarray, rounds: int = 1000) -> np.ndarray:
    """F1 on resampled texts. The resamples are seeded, so two systems' results can be subtracted pairwise."""
    wanted, given = counted(task, gold), counted(task, predicted)
    hits, sizes = (wanted & given).sum(axis=1), wanted.sum(axis=1) + given.sum(axis=1)
    generator = np.random.default_rng(0)
    samples = (generator.integers(len(gold), size=len(gold)) for _ in range(rounds))
    return np.array([2 * hits[rows].sum() / max(sizes[rows].sum(), 1) for rows in samples])


def calibration_error(task: Task, gold: np.ndarray, scores: ArrayLike, bins: int = 10) -> float:
    """The mean gap between a score and how often it comes true, over equal-width bins."""
    truth, flat = task.with_ancestors(gold).ravel(), np.ravel(scores)
    gaps = np.bincount(np.minimum((flat * bins).astype(int), bins - 1), weights=flat - truth, minlength=bins)
    return float(np.abs(gaps).sum() / max(len(flat), 1))
