"""Fits how far an index is believed, by log loss on held-out rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from hybrid.fusion import NEAR_COPIES_ONLY, Voter
from hybrid.retriever.index import Hits, Index
from hybrid.tuning import PriorFit

CUTOFFS = np.arange(0.3, NEAR_COPIES_ONLY.cutoff + 0.01, 0.05).round(2).tolist()
TEMPERATURES = (0.04, 0.07, 0.12)
WEIGHTS = np.arange(0, 0.61, 0.05).round(2).tolist()
# In nats: what a node's loss must gain for its weight to stray by 1 from the common one.
NODE_WEIGHT_PENALTY = 150


def log_loss(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Summed over the texts, per node."""
    return np.asarray(-np.log(np.maximum(np.where(truth, scores, 1 - scores), 1e-4)).sum(axis=0))


def fit_prior(
    index: Index, hits: Hits, scores: np.ndarray, truth: np.ndarray, weights: Sequence[float] = (1.0,)
) -> PriorFit:
    """With the full weight alone on offer, a copy of an indexed text always takes on that text's labels."""

    def loss(fit: PriorFit) -> np.ndarray:
        return log_loss(truth, Voter(index, fit).fuse(scores, hits))

    candidates = product(CUTOFFS, TEMPERATURES, ([weight] for weight in weights))
    common = min((PriorFit(*candidate) for candidate in candidates), key=lambda fit: loss(fit).sum())
    if len(weights) == 1:
        return common
    by_weight = [
        loss(replace(common, weights=[weight])) + NODE_WEIGHT_PENALTY * (weight - common.weights[0]) ** 2
        for weight in weights
    ]
    return replace(common, weights=[weights[best] for best in np.argmin(by_weight, axis=0)])
