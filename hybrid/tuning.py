"""What is fitted on labelled texts for one model and one task."""

from dataclasses import dataclass, field

import numpy as np

from hybrid.decoder import decode
from hybrid.encoder.scoring import logit, sigmoid
from hybrid.taxonomy import Task


@dataclass(frozen=True)
class PriorFit:
    """How far an index's neighbours are believed.

    A neighbour's vote is exp((similarity - cutoff) / temperature). As the votes add up past one, the prior's
    share of a node's score approaches that node's entry in `weights`; a single entry serves every node.
    """

    cutoff: float = 0.8
    temperature: float = 0.05
    weights: list[float] = field(default_factory=lambda: [0.6])


@dataclass(frozen=True)
class Tuning:
    """`curve` holds rows of threshold, precision and recall; `per_label` each node's precision, recall and support."""

    threshold: float = 0.33
    f1: float | None = None
    prior: PriorFit | None = None
    curve: list[list[float]] = field(default_factory=list)
    per_label: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, stored: dict) -> "Tuning":
        return cls(**{**stored, "prior": stored["prior"] and PriorFit(**stored["prior"])})


@dataclass(frozen=True)
class Calibration:
    """A community's offset for each node, in logits, and its threshold."""

    offsets: np.ndarray
    threshold: float

    def shift(self, scores: np.ndarray) -> np.ndarray:
        return sigmoid(logit(scores) + self.offsets).astype(np.float32)

    def decode(self, task: Task, scores: np.ndarray) -> np.ndarray:
        return decode(task, self.shift(scores), self.threshold)
