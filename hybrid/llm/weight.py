"""Fits how far an LLM is believed, on labelled texts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hybrid.decoder import decode
from hybrid.errors import InputError, ModelError
from hybrid.evaluation.metrics import bootstrap_f1, score
from hybrid.llm.cascade import Cascade, Opinions
from hybrid.llm.chat import load_backend
from hybrid.llm.labeller import Labeller
from hybrid.llm.routing import DEFAULT_BUDGET, blend
from hybrid.llm.stored_weights import save_weight
from hybrid.records import Record
from hybrid.taxonomy import Task

if TYPE_CHECKING:
    from hybrid.detector import Detector

WEIGHTS = [tenths / 10 for tenths in range(1, 11)]
FEWEST_TEXTS = 10
# The usual budget would leave a small set too few answers to judge by, and make a large one dear.
FEWEST_ASKED, MOST_ASKED = 100, 1000
SHUFFLES = 100
CONFIDENCE = 0.95


def fit_llm_weight(
    detector: "Detector", records: Sequence[Record], llm: str, llm_url: str | None, *, cache: bool = True
) -> str:
    """Fit the weight, store it in the detector's workspace, and return what to tell the user."""
    task = detector.task
    records = [record for record in records if record.labels is not None and record.text.strip()]
    if len(records) < FEWEST_TEXTS:
        raise InputError(f"Fitting an LLM's weight needs {FEWEST_TEXTS} labelled texts or more, not {len(records)}")
    backend = load_backend(llm, llm_url)
    asked = min(max(DEFAULT_BUDGET * len(records), FEWEST_ASKED), MOST_ASKED, len(records))
    cascade = Cascade(Labeller(task, backend, detector.workspace, cache=cache), budget=asked / len(records))
    gold = task.matrix([record.labels for record in records])
    scores, thresholds = detector.scores_and_thresholds(records)
    opinions = cascade.consult(records, scores, thresholds, detector.neighbours)
    if not len(opinions.rows):
        raise ModelError(f"{backend.name}: gave no usable answer, so no weight was stored. {cascade.summary()}")
    weight = choose_weight(task, gold, scores, opinions, thresholds)
    save_weight(detector.workspace, task, backend.name, weight)
    if weight == 0:
        verdict = f"it brought no clear gain on these {len(records):,} texts, so it will not be asked"
    else:
        before, after = (
            100 * score(task, gold, decode(task, opinions.fused(scores, share), thresholds)).f1 for share in (0, weight)
        )
        verdict = f"on these {len(records):,} texts F1 goes from {before:.1f} to {after:.1f}"
    return f"{backend.name} gets the weight {weight:.1f}: {verdict}. {cascade.summary()}"


def choose_weight(
    task: Task, gold: np.ndarray, scores: np.ndarray, opinions: Opinions, thresholds: np.ndarray
) -> float:
    """The best weight for the answered texts, or 0 unless its gain is beyond doubt."""
    gold, scores, thresholds = gold[opinions.rows], scores[opinions.rows], thresholds[opinions.rows]

    def predicted(labels: np.ndarray, weight: float) -> np.ndarray:
        return decode(task, blend(scores, labels, weight), thresholds)

    def f1_by_weight(labels: np.ndarray) -> list[float]:
        return [score(task, gold, predicted(labels, weight)).f1 for weight in WEIGHTS]

    reached = f1_by_weight(opinions.labels)
    weight = WEIGHTS[int(np.argmax(reached))]
    after, before = (bootstrap_f1(task, gold, predicted(opinions.labels, share)) for share in (weight, 0))
    # Answers that ignore the text can gain too, by luck or by shifting the threshold, but then so do shuffled ones.
    generator = np.random.default_rng(0)
    shuffled = np.array([max(f1_by_weight(generator.permutation(opinions.labels))) for _ in range(SHUFFLES)])
    is_clear = np.mean(after > before) >= CONFIDENCE and np.mean(max(reached) > shuffled) >= CONFIDENCE
    return weight if is_clear else 0.0
