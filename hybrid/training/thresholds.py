"""Fits the decoder's threshold, and measures what it gives."""

import numpy as np

from hybrid.decoder import decode
from hybrid.evaluation.metrics import label_scores, score
from hybrid.taxonomy import Task
from hybrid.tuning import PriorFit, Tuning

CURVE_THRESHOLDS = np.arange(0.05, 0.96, 0.01).round(2)
# A precision measured on fewer predicted labels than this is mostly noise.
FEWEST_PREDICTIONS = 20
LOWEST_THRESHOLD = 0.15
CLEAR_GAIN = 0.03


def threshold_for(reachable_f1: float) -> float:
    """Half the reachable F1, which is optimal for calibrated scores."""
    return max(reachable_f1 / 2, LOWEST_THRESHOLD)


def fit_threshold(task: Task, gold: np.ndarray, scores: np.ndarray) -> float:
    """The threshold that the reachable F1 implies is steadier than the best-scoring one.

    The latter serves only where it is clearly better, as after training on rebalanced data, which skews the scores.
    """
    reachable, best = max((_f1_at(task, gold, scores, value), float(value)) for value in CURVE_THRESHOLDS[::4])
    steady = round(threshold_for(reachable), 3)
    noise = 1 / np.sqrt(max(gold.sum(), 1))
    return best if reachable - _f1_at(task, gold, scores, steady) > CLEAR_GAIN + noise else steady


def tuned_f1(task: Task, gold: np.ndarray, scores: np.ndarray) -> float:
    return _f1_at(task, gold, scores, fit_threshold(task, gold, scores))


def _f1_at(task: Task, gold: np.ndarray, scores: np.ndarray, threshold: float) -> float:
    return score(task, gold, decode(task, scores, threshold)).f1


def fit_tuning(
    task: Task, gold: np.ndarray, scores: np.ndarray, prior: PriorFit | None = None, threshold: float | None = None
) -> Tuning:
    threshold = threshold or fit_threshold(task, gold, scores)
    predicted = decode(task, scores, threshold)
    curve = []
    for value in CURVE_THRESHOLDS:
        chosen = decode(task, scores, value)
        if chosen.sum() >= FEWEST_PREDICTIONS:
            reached = score(task, gold, chosen)
            curve.append([float(value), round(reached.precision, 3), round(reached.recall, 3)])
    per_label = {
        node: {"precision": round(own.precision, 3), "recall": round(own.recall, 3), "support": own.support}
        for node, own in label_scores(task, gold, predicted).items()
    }
    return Tuning(threshold, round(score(task, gold, predicted).f1, 4), prior, curve, per_label)
