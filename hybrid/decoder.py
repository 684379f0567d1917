"""Walks the label DAG from the root and turns scores into labels."""

import numpy as np

from hybrid.taxonomy import Task


def cap_by_parents(task: Task, scores: np.ndarray) -> np.ndarray:
    """No node is likelier than any of its parents."""
    capped = scores.copy()
    for column, parents in enumerate(task.parent_columns):
        for parent in parents:
            np.minimum(capped[:, column], capped[:, parent], out=capped[:, column])
    return capped


def decode(task: Task, scores: np.ndarray, thresholds: np.ndarray | float) -> np.ndarray:
    """Texts x nodes, true for the deepest accepted nodes, or for accepted leaves where the task allows no others."""
    accepted = cap_by_parents(task, cap_by_parents(task, scores) >= thresholds)
    return deepest(task, accepted) if task.output_ancestors else accepted & task.is_leaf


def deepest(task: Task, chosen: np.ndarray) -> np.ndarray:
    """Drop each chosen node that has a chosen descendant."""
    proper_ancestors = task.lineage.astype(np.float32) - np.eye(len(task.nodes), dtype=np.float32)
    return np.asarray(chosen & (chosen.astype(np.float32) @ proper_ancestors == 0))
