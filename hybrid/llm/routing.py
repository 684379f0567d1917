"""Decides which texts are worth a second opinion, and mixes it in."""

import math

import numpy as np

from hybrid.decoder import cap_by_parents
from hybrid.taxonomy import Task

DEFAULT_BUDGET = 0.2
EQUAL_WEIGHT = 0.5


def blend(scores: np.ndarray, opinions: np.ndarray, weight: float) -> np.ndarray:
    return np.asarray((1 - weight) * scores + weight * opinions, scores.dtype)


def expected_gain(task: Task, scores: np.ndarray, threshold: np.ndarray | float) -> np.ndarray:
    """What each text's F1 stands to gain from a right answer, if the scores are probabilities.

    At the best threshold t, a missed label costs 1 - t and a false one t. A false label counts only where the
    LLM's "no" would remove it at equal weight; so a fitted weight changes neither the choice nor what is cached.
    """
    likely = cap_by_parents(task, scores)
    removable = (1 - EQUAL_WEIGHT) * likely < threshold
    gains = np.where(likely >= threshold, (1 - likely) * threshold * removable, likely * (1 - threshold))
    return np.asarray(gains[:, task.is_leaf | (task.metric == "hierarchical")].sum(axis=1))


def top_share(priorities: np.ndarray, share: float) -> np.ndarray:
    """The rows of the highest priority, in input order. Rounded up, so that a lone text is asked about."""
    count = math.ceil(round(share * len(priorities), 6))
    return np.sort(np.argsort(-priorities, kind="stable")[:count])
