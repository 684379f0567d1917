"""Turns a network's outputs per window into one score per text and node."""

import numpy as np

from hybrid.taxonomy import Task

EPSILON = 1e-6


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def logit(scores: np.ndarray) -> np.ndarray:
    clipped = np.clip(scores, EPSILON, 1 - EPSILON)
    return np.asarray(np.log(clipped / (1 - clipped)))


def pool_windows(logits: np.ndarray) -> np.ndarray:
    """The windows' mean odds: more of the same changes nothing, yet one clear passage still shows."""
    if len(logits) == 1:
        return np.asarray(logits[0])
    return np.asarray(np.logaddexp.reduce(logits) - np.log(len(logits)))


def lift_ancestors(task: Task, scores: np.ndarray) -> np.ndarray:
    """For a head trained on flat labels: a family is as likely as its likeliest member."""
    return np.stack([scores[:, members].max(axis=1) for members in task.lineage.T], axis=1)
