"""Shifts each node's score and the threshold to suit a community, from a few of its labelled texts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from hybrid.encoder.scoring import logit, sigmoid
from hybrid.evaluation.metrics import score
from hybrid.progress import log
from hybrid.records import Record
from hybrid.scorer import Scorer
from hybrid.storage.artefact import load_artefact, save_artefact
from hybrid.storage.texts import TEXTS, StoredTexts, dump_texts
from hybrid.taxonomy import Task
from hybrid.training.thresholds import threshold_for
from hybrid.tuning import Calibration

# Before any text is seen, a node's offset is thought to be 0 with this spread, in logits.
OFFSET_SPREADS = (0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.5)
NEWTON_STEPS = 12
FOLDS = 10
# The model's own threshold counts as much as this many texts with a label.
THRESHOLD_WEIGHT = 15


def fit_calibration(task: Task, truth: np.ndarray, scores: np.ndarray, threshold: float) -> Calibration:
    """The threshold falls towards half the local F1. Where the model is weak, offsets alone leave too few labels.

    It never rises: on held-out texts a higher threshold gains next to nothing, and can lose over a point of F1.
    """
    shifted = Calibration(fit_offsets(truth, scores), threshold)
    local = threshold_for(score(task, truth, shifted.decode(task, scores)).f1)
    moved = np.average([threshold, min(local, threshold)], weights=[THRESHOLD_WEIGHT, truth.any(axis=1).sum()])
    return Calibration(shifted.offsets, round(float(moved), 3))


def fit_offsets(truth: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Offsets shrunk towards 0, by the spread that explains the texts best: where nothing shifted, a narrow one."""
    logits = logit(scores.astype(np.float64))
    spreads = np.array(OFFSET_SPREADS)[:, None]
    offsets = np.zeros((len(spreads), scores.shape[1]))
    for _ in range(NEWTON_STEPS):
        shifted = sigmoid(logits[:, None] + offsets)
        curvature = (shifted * (1 - shifted)).sum(axis=0) + spreads**-2
        offsets += np.clip(((truth[:, None] - shifted).sum(axis=0) - offsets / spreads**2) / curvature, -1, 1)
    fit = np.log(np.maximum(np.where(truth[:, None], shifted, 1 - shifted), 1e-9)).sum(axis=0)
    # Laplace's approximation of each spread's marginal likelihood.
    evidence = (fit - offsets**2 / (2 * spreads**2) - np.log(curvature * spreads**2) / 2).sum(axis=1)
    return np.asarray(offsets[evidence.argmax()])


def cross_validate(task: Task, truth: np.ndarray, scores: np.ndarray, groups: Sequence[str], threshold: float) -> float:
    """The F1 when each text is decoded by a calibration fitted without it and its translations."""
    folds = np.unique(groups, return_inverse=True)[1] % FOLDS
    predicted = np.zeros_like(truth)
    for fold in np.unique(folds):
        held = folds == fold
        predicted[held] = fit_calibration(task, truth[~held], scores[~held], threshold).decode(task, scores[held])
    return score(task, truth, predicted).f1


def truth_and_scores(records: Sequence[Record], scorer: Scorer) -> tuple[np.ndarray, np.ndarray]:
    truth = scorer.task.matrix([record.labels for record in scorer.task.resolved(records)])
    return truth, scorer.read([record.text for record in records], hide_copies=True).scores


def save_calibration(folder: Path, records: Sequence[Record], scorer: Scorer, calibration: Calibration) -> None:
    settings = {
        "model": scorer.identity,
        "taxonomy": scorer.task.fingerprint,
        "offsets": calibration.offsets.tolist(),
        "threshold": calibration.threshold,
    }
    save_artefact(folder, "calibration", settings, {TEXTS: dump_texts(records)})


def load_calibration(folder: Path, scorer: Scorer) -> Calibration:
    stored, usual = load_artefact(folder, "calibration"), scorer.tuning.threshold
    if (stored.settings["model"], stored.settings["taxonomy"]) == (scorer.identity, scorer.task.fingerprint):
        return Calibration(np.array(stored.settings["offsets"]), stored.settings.get("threshold", usual))
    log.info("%s was fitted for another model, so it is fitted again from its texts.", folder)
    truth, scores = truth_and_scores(StoredTexts(stored.files[TEXTS], str(folder)), scorer)
    return fit_calibration(scorer.task, truth, scores, usual)
