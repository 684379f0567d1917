"""Labelled texts that are scored and never trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybrid.decoder import decode
from hybrid.evaluation.metrics import bootstrap_f1, score
from hybrid.records import Record
from hybrid.taxonomy import Task
from hybrid.training.thresholds import fit_threshold


def with_interval(value: float, draws: np.ndarray, sign: str = "") -> str:
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{100 * value:{sign}.1f} [{100 * low:.1f}, {100 * high:.1f}]"


@dataclass
class HeldOut:
    task: Task
    records: Sequence[Record]

    @cached_property
    def texts(self) -> list[str]:
        return [record.text for record in self.records]

    @cached_property
    def gold(self) -> np.ndarray:
        return self.task.matrix([record.labels for record in self.records])

    def decided(self, scores: np.ndarray) -> np.ndarray:
        return decode(self.task, scores, fit_threshold(self.task, self.gold, scores))

    def change(self, before: np.ndarray, after: np.ndarray) -> str:
        """Between two sets of predictions, with a paired bootstrap interval."""
        gain = score(self.task, self.gold, after).f1 - score(self.task, self.gold, before).f1
        draws = bootstrap_f1(self.task, self.gold, after) - bootstrap_f1(self.task, self.gold, before)
        return with_interval(gain, draws, "+")
