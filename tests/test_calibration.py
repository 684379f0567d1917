import numpy as np
import pytest

from hybrid.calibration import cross_validate, fit_calibration, fit_offsets
from hybrid.decoder import decode
from hybrid.encoder.scoring import sigmoid
from hybrid.evaluation.metrics import score
from hybrid.taxonomy import load_task

NEWS = load_task("news")
USUAL = 0.33


def sample(shift, texts=100):
    generator = np.random.default_rng(0)
    logits = generator.normal(-1, 1, (texts, 20))
    return generator.random(logits.shape) < sigmoid(logits + shift), sigmoid(logits)


def test_a_real_shift_is_found():
    shift = np.tile([1.5, -1.5], 10)
    assert np.mean(fit_offsets(*sample(shift)) * np.sign(shift)) == pytest.approx(1.5, abs=0.3)


def test_no_shift_gives_almost_no_offsets():
    assert np.abs(fit_offsets(*sample(0, texts=50))).mean() < 0.08


def hard_community(texts):
    """Its labels are rarer than the scores say, and the scores tell little about them."""
    generator = np.random.default_rng(0)
    logits = generator.normal(-1, 0.7, (texts, len(NEWS.nodes)))
    truth = (generator.random(logits.shape) < sigmoid(logits - 0.5)) & NEWS.is_leaf
    return NEWS.with_ancestors(truth), np.where(NEWS.is_leaf, sigmoid(logits), 0.99)


def test_a_hard_community_gets_half_its_own_f1_as_threshold():
    truth, scores = hard_community(2000)
    calibration = fit_calibration(NEWS, truth[:100], scores[:100], USUAL)
    offsets_alone, after = (
        score(NEWS, truth[100:], decode(NEWS, calibration.shift(scores[100:]), threshold)).f1
        for threshold in (USUAL, calibration.threshold)
    )
    assert calibration.threshold == pytest.approx(after / 2, abs=0.03)
    assert after > offsets_alone + 0.02
    groups = [str(row) for row in range(100)]
    assert cross_validate(NEWS, truth[:100], scores[:100], groups, USUAL) == pytest.approx(after, abs=0.03)


def test_texts_that_the_model_finds_easy_leave_the_threshold_alone():
    truth, _ = hard_community(50)
    assert fit_calibration(NEWS, truth, np.where(truth, 0.9, 0.01), USUAL).threshold == USUAL


def test_texts_with_no_label_leave_the_threshold_alone():
    truth, scores = hard_community(50)
    assert fit_calibration(NEWS, np.zeros_like(truth), scores, USUAL).threshold == USUAL
