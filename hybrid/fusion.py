"""Moves a texts x nodes score matrix towards an index's prior."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.records import Neighbour
from hybrid.retriever.index import Hits, Index
from hybrid.taxonomy import Task
from hybrid.tuning import PriorFit

# For an index whose weight could not be fitted: only a near copy of one of its texts is believed.
NEAR_COPIES_ONLY = PriorFit(cutoff=0.9, temperature=0.04, weights=[1.0])
SHOWN_NEIGHBOURS = 5
SMALLEST_SHOWN_SHARE = 0.01


@dataclass(frozen=True)
class Voter:
    index: Index
    fit: PriorFit

    def fuse(self, scores: np.ndarray, hits: Hits) -> np.ndarray:
        """Far neighbours change nothing, so plain text is not labelled merely for having neighbours."""
        prior, belief = self.index.prior(hits, self.fit)
        return np.asarray(scores + belief * np.array(self.fit.weights, np.float32) * (prior - scores), np.float32)


def leading_neighbours(task: Task, voters: Sequence[Voter], hits: Sequence[Hits], texts: int) -> list[list[Neighbour]]:
    """Per text, the entries with the largest shares of all that the indexes added to its scores."""
    if not voters:
        return [[] for _ in range(texts)]
    influences: list[np.ndarray] = []
    for voter, found in zip(voters, hits, strict=True):
        votes = found.votes(voter.fit)
        own = np.mean(voter.fit.weights) * votes / (votes.sum(axis=1, keepdims=True) + 1)
        # Each index mixes into what the earlier ones left.
        influences = [*(earlier * (1 - own.sum(axis=1, keepdims=True)) for earlier in influences), own]
    shares = np.hstack(influences)
    shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-30)
    rows, similarities = np.hstack([found.rows for found in hits]), np.hstack([found.similarities for found in hits])
    indexes = [voter.index for voter, found in zip(voters, hits, strict=True) for _ in range(found.rows.shape[1])]
    return [
        [
            indexes[place].neighbour(
                task, rows[text, place], float(shares[text, place]), float(similarities[text, place])
            )
            for place in places
            if shares[text, place] >= SMALLEST_SHOWN_SHARE
        ]
        for text, places in enumerate(np.argsort(-shares, axis=1, kind="stable")[:, :SHOWN_NEIGHBOURS])
    ]
