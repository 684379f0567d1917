from pathlib import Path

import pytest

from hybrid import shipped
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.encoder.ensemble import Ensemble
from hybrid.taxonomy import load_task

ENGLISH = ["The mayor is a liar and a thief, and everyone knows it.", "OK!"]
OTHERS = ["Кметът е лъжец и крадец.", "Le maire est un menteur et un voleur, tout le monde le sait.", "Да!"]
BEST, FAST = shipped.adapter_folder("best"), shipped.adapter_folder("fast")


def ensemble(folder, task):
    return Ensemble(Adapter.load(folder), load_task(task), folder, shipped.partners(folder, load_task(task)))


def alone(folder, task):
    return Encoder(Adapter.load(folder), load_task(task), Path())


def test_the_english_encoder_has_a_voice_on_english_memes_only():
    best, texts = ensemble(BEST, "memes"), ENGLISH + OTHERS
    pair = alone(BEST, "memes").scores(texts) + alone(FAST, "memes").scores(texts)
    english = alone(shipped.ENGLISH_ADAPTER, "memes").scores(ENGLISH)
    assert best.scores(texts)[:2] == pytest.approx((pair[:2] + english) / 3, abs=1e-6)
    assert best.scores(OTHERS) == pytest.approx(pair[2:] / 2, abs=1e-6)
    assert best.scores_with_evidence(texts)[0] == pytest.approx(best.scores(texts), abs=1e-6)


def test_a_partner_with_no_head_for_the_task_is_not_loaded():
    assert len(ensemble(BEST, "news").base_names) == 2


def test_only_partners_change_the_identity_that_calibrations_store():
    assert ensemble(FAST, "memes").identity == alone(FAST, "memes").identity
    assert ensemble(BEST, "memes").identity != alone(BEST, "memes").identity


def test_the_shipped_model_stays_within_40_mb():
    assert sum(path.stat().st_size for path in shipped.PRETRAINED.rglob("*") if path.is_file()) < 40e6
