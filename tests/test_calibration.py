import numpy as np
import pytest

from hybrid.calibration import fit_offsets
from hybrid.encoder.scoring import sigmoid


def sample(shift, texts=100):
    generator = np.random.default_rng(0)
    logits = generator.normal(-1, 1, (texts, 20))
    return generator.random(logits.shape) < sigmoid(logits + shift), sigmoid(logits)


def test_a_real_shift_is_found():
    shift = np.tile([1.5, -1.5], 10)
    assert np.mean(fit_offsets(*sample(shift)) * np.sign(shift)) == pytest.approx(1.5, abs=0.3)


def test_no_shift_gives_almost_no_offsets():
    assert np.abs(fit_offsets(*sample(0, texts=50))).mean() < 0.08
