"""The stages that give one language's fused scores: an encoder, indexes, and a calibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.encoder.encoder import TokenEvidence
from hybrid.encoder.ensemble import Ensemble
from hybrid.errors import InputError
from hybrid.fusion import Voter, leading_neighbours
from hybrid.records import Neighbour
from hybrid.retriever.embedder import Embedder
from hybrid.taxonomy import Task
from hybrid.tuning import Calibration, Tuning


@dataclass(frozen=True)
class Reading:
    """Per text: its scores, and when explained its neighbours and, given an encoder, its tokens' evidence."""

    scores: np.ndarray
    neighbours: list[list[Neighbour]] | None = None
    tokens: list[TokenEvidence] | None = None


@dataclass(frozen=True)
class Scorer:
    """With no encoder, scores start from the first index's base rates. `identity` omits the calibration."""

    task: Task
    encoder: Ensemble | None
    embedder: Embedder
    voters: tuple[Voter, ...]
    tuning: Tuning
    identity: str = ""
    calibration: Calibration | None = None

    def read(
        self,
        texts: Sequence[str],
        *,
        explain: bool = False,
        corrections: Voter | None = None,
        hide_copies: bool = False,
    ) -> Reading:
        """`hide_copies` scores indexed texts as if they were new, for fitting."""
        tokens = None
        if self.encoder is None:
            scores = np.tile(self.voters[0].index.base_rates, (len(texts), 1))
        elif explain:
            scores, tokens = self.encoder.scores_with_evidence(texts)
        else:
            scores = self.encoder.scores(texts)
        voters = [*self.voters, *filter(None, [corrections])]
        vectors = self.embedder.embed(texts if voters else [])
        hits = [voter.index.nearest(vectors, hide_copies=hide_copies) for voter in voters]
        for voter, found in zip(self.voters, hits, strict=False):
            scores = voter.fuse(scores, found)
        if self.calibration:
            scores = self.calibration.shift(scores)
        if corrections:
            scores = corrections.fuse(scores, hits[-1])
        return Reading(scores, leading_neighbours(self.task, voters, hits, len(texts)) if explain else None, tokens)

    def threshold(self, precision: float | None) -> float:
        """The usual threshold, or the lowest one that reached `precision` on validation data."""
        if precision is None:
            return (self.calibration or self.tuning).threshold
        for threshold, reached, _ in self.tuning.curve:
            if reached >= precision:
                return threshold
        highest = max((reached for _, reached, _ in self.tuning.curve), default=0)
        raise InputError(f"--precision {precision}: the most that this model reached on validation data is {highest}")
