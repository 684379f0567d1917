"""Asks an LLM about the texts where it can help most, and fuses its answers into their scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.errors import InputError
from hybrid.llm.chat import load_backend
from hybrid.llm.labeller import FindNeighbours, Labeller
from hybrid.llm.routing import DEFAULT_BUDGET, EQUAL_WEIGHT, blend, expected_gain, top_share
from hybrid.llm.stored_weights import load_weight
from hybrid.progress import log
from hybrid.records import Record
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import Task


@dataclass(frozen=True)
class Opinions:
    """The LLM's `labels` for the `rows` that it answered, and a status for every text."""

    rows: np.ndarray
    labels: np.ndarray
    statuses: list[str | None]

    def fused(self, scores: np.ndarray, weight: float) -> np.ndarray:
        revised = scores.copy()
        revised[self.rows] = blend(scores[self.rows], self.labels, weight)
        return revised


@dataclass(frozen=True)
class Cascade:
    labeller: Labeller
    budget: float = DEFAULT_BUDGET
    weight: float = EQUAL_WEIGHT

    @classmethod
    def load(
        cls,
        task: Task,
        llm: str,
        llm_url: str | None,
        *,
        budget: float = DEFAULT_BUDGET,
        workspace: Workspace,
        cache: bool = True,
    ) -> "Cascade":
        if not 0 <= budget <= 1:
            raise InputError(f"--llm-budget: must be a share between 0 and 1, not {budget}")
        backend = load_backend(llm, llm_url)
        weight = load_weight(workspace, task, backend.name)
        if weight is None:
            log.info("%s has equal weight until `hybrid calibrate --llm` fits one.", backend.name)
        elif weight == 0:
            log.warning("%s did not help on your labelled texts: its weight is 0, so it is not asked.", backend.name)
        else:
            log.info("%s has the fitted weight %.1f.", backend.name, weight)
        return cls(Labeller(task, backend, workspace, cache=cache), budget, EQUAL_WEIGHT if weight is None else weight)

    def revise(
        self, records: Sequence[Record], scores: np.ndarray, thresholds: np.ndarray | float, neighbours: FindNeighbours
    ) -> tuple[np.ndarray, list[str | None]]:
        """New scores, and a status for each text. One that was not asked about, or failed, keeps its scores."""
        if self.weight == 0:
            return scores, [None] * len(records)
        opinions = self.consult(records, scores, thresholds, neighbours)
        return opinions.fused(scores, self.weight), opinions.statuses

    def consult(
        self, records: Sequence[Record], scores: np.ndarray, thresholds: np.ndarray | float, neighbours: FindNeighbours
    ) -> Opinions:
        worded = np.flatnonzero([bool(record.text.strip()) for record in records])
        rows = worded[top_share(expected_gain(self.labeller.task, scores, thresholds)[worded], self.budget)]
        chosen = [records[row] for row in rows]
        labels, failures = self.labeller.label(
            [record.text for record in chosen], neighbours(chosen) if chosen else [], scores[rows], out_of=len(records)
        )
        statuses: list[str | None] = [None] * len(records)
        for row, failure in zip(rows, failures, strict=True):
            statuses[row] = failure.value if failure else None
        answered = np.array([failure is None for failure in failures], bool)
        return Opinions(rows[answered], labels[answered], statuses)

    def summary(self) -> str:
        return self.labeller.asker.summary()
