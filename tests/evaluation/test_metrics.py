from itertools import product

import numpy as np
import pytest

from hybrid.evaluation.metrics import calibration_error, constant_f1, label_scores, score
from hybrid.taxonomy import load_task

MEMES, NEWS = load_task("memes"), load_task("news")


def scored(task, gold, predicted):
    return score(task, task.matrix(gold, ancestors=False), task.matrix(predicted, ancestors=False))


def test_the_organisers_example_with_parents_at_unequal_depth():
    result = scored(MEMES, [["Whataboutism"]], [["Repetition"]])
    assert (result.precision, result.recall, result.f1) == pytest.approx((1 / 2, 1 / 6, 0.25))


def test_an_ancestor_earns_part_of_the_credit():
    result = scored(MEMES, [["Smears"]], [["Ad Hominem"]])
    assert (result.precision, result.recall) == pytest.approx((1, 2 / 3))


def test_empty_predictions_score_zero():
    assert scored(MEMES, [["Smears"], []], [[], []]).f1 == 0
    assert scored(MEMES, [[]], [[]]).f1 == 0


def test_news_gives_no_credit_for_the_group():
    assert scored(NEWS, [["Doubt", "Slogans"]], [["Appeal_to_Hypocrisy", "Slogans"]]).f1 == 0.5


def test_scores_per_label():
    table = label_scores(
        MEMES, MEMES.matrix([["Smears"], ["Doubt"], [], []]), MEMES.matrix([["Smears"]] * 2 + [[]] * 2)
    )
    smears = table["Smears"]
    assert (smears.precision, smears.recall, smears.accuracy, smears.support, smears.frequency) == (
        0.5,
        1,
        0.75,
        1,
        0.25,
    )
    assert table["Ad Hominem"].f1 == 1


@pytest.mark.parametrize("seed", range(5))
def test_no_constant_answer_beats_the_best_one(seed):
    labels = ["Doubt", "Slogans", "Repetition", "Straw_Man"]
    generator = np.random.default_rng(seed)
    gold = [
        [label for label, rate in zip(labels, (0.7, 0.4, 0.2, 0.1), strict=True) if generator.random() < rate]
        for _ in range(30)
    ]
    answers = [list(filter(None, answer)) for answer in product(*((None, label) for label in labels))]
    best = constant_f1(NEWS, NEWS.matrix(gold))
    assert best == max(scored(NEWS, gold, [answer] * 30).f1 for answer in answers)


def test_calibration_error_is_the_gap_between_scores_and_outcomes():
    assert calibration_error(MEMES, MEMES.matrix([[]]), np.full((1, 28), 0.25)) == pytest.approx(0.25)
