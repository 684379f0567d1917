"""The score of predictions that are given to the wrong texts."""

import numpy as np

from hybrid.evaluation.metrics import score
from hybrid.taxonomy import Task

SHUFFLES = 30


def shuffled_f1(task: Task, gold: np.ndarray, predicted: np.ndarray, generator: np.random.Generator) -> float:
    return float(np.mean([score(task, gold, generator.permutation(predicted)).f1 for _ in range(SHUFFLES)]))
