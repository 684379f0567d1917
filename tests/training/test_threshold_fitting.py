import numpy as np
import pytest

from hybrid.encoder.scoring import logit, sigmoid
from hybrid.taxonomy import load_task
from hybrid.training.thresholds import fit_threshold, tuned_f1

NEWS = load_task("news")


def gold_and_calibrated_scores():
    generator = np.random.default_rng(0)
    scores = sigmoid(generator.normal(-3.5, 1.5, (2000, len(NEWS.nodes))))
    gold = NEWS.with_ancestors((generator.random(scores.shape) < scores) & NEWS.is_leaf)
    return gold, np.where(NEWS.is_leaf, scores, 1)


def test_calibrated_scores_get_half_the_reachable_f1():
    gold, scores = gold_and_calibrated_scores()
    assert fit_threshold(NEWS, gold, scores) == pytest.approx(tuned_f1(NEWS, gold, scores) / 2, abs=0.01)


def test_scores_inflated_by_rebalancing_lose_no_f1():
    gold, scores = gold_and_calibrated_scores()
    assert tuned_f1(NEWS, gold, sigmoid(logit(scores) + 2)) == pytest.approx(tuned_f1(NEWS, gold, scores), abs=0.01)
