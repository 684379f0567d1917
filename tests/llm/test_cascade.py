import numpy as np
import pytest

from hybrid.decoder import decode
from hybrid.errors import InputError
from hybrid.evaluation.metrics import score
from hybrid.llm.cascade import Cascade
from hybrid.llm.routing import expected_gain, top_share
from hybrid.llm.stored_weights import save_weight
from hybrid.records import Record
from hybrid.taxonomy import Task
from hybrid.taxonomy.task import Label

THRESHOLD = 0.33
RECORDS = [Record(number, f"Text {number}.") for number in range(10)]


def no_neighbours(records):
    return [[] for _ in records]


@pytest.fixture
def scores(memes):
    """Sure of every text but 3 and 7."""
    scores = np.full((len(RECORDS), len(memes.nodes)), 0.01, np.float32)
    scores[0] = 0.99
    scores[[3, 7]] = 0.3
    return scores


@pytest.fixture
def load(server, memes, workspace):
    return lambda budget=0.2: Cascade.load(memes, "scripted", server.url, budget=budget, workspace=workspace)


def test_the_budget_goes_to_the_doubtful_texts_at_equal_weight(server, load, scores, memes, notices):
    def answer(request):
        assert "2 of 10 texts" in notices.text and "prompt tokens" in notices.text
        return server.labels("Doubt")

    server.default = answer
    revised, statuses = load().revise(RECORDS, scores, THRESHOLD, no_neighbours)
    expected = scores.copy()
    expected[[3, 7]] = (0.3 + memes.matrix([["Doubt"]])) / 2
    assert revised == pytest.approx(expected)
    assert statuses == [None] * 10


def test_a_failure_keeps_the_encoders_scores_and_is_counted(server, load, scores):
    server.default = lambda request: (
        server.says("", refusal="No.") if "3" in server.text_of(request) else server.labels()
    )
    cascade = load()
    revised, statuses = cascade.revise(RECORDS, scores, THRESHOLD, no_neighbours)
    assert np.flatnonzero((revised != scores).any(axis=1)).tolist() == [7]
    assert statuses == [None] * 3 + ["LLM refused"] + [None] * 6
    assert cascade.summary() == "LLM: 2 asked, 0 from the cache, 1 failed (1 refused)."


def test_nothing_is_sent_for_a_blank_text_a_budget_of_zero_or_a_weight_of_zero(server, load, scores, memes, workspace):
    outcomes = [
        load(1).revise([Record(number, " ") for number in range(10)], scores, THRESHOLD, no_neighbours),
        load(0).revise(RECORDS, scores, THRESHOLD, no_neighbours),
    ]
    save_weight(workspace, memes, "scripted", 0)
    outcomes.append(load(1).revise(RECORDS, scores, THRESHOLD, no_neighbours))
    assert all((revised == scores).all() and not any(statuses) for revised, statuses in outcomes)
    assert server.requests == server.probes == []


@pytest.mark.parametrize("budget", [-0.1, 20, float("nan")])
def test_a_budget_that_is_no_share_is_refused(load, budget):
    with pytest.raises(InputError, match="--llm-budget"):
        load(budget)


@pytest.mark.parametrize(("texts", "share", "asked"), [(0, 0.2, 0), (1, 0.2, 1), (15, 0.2, 3), (100, 0.07, 7)])
def test_the_budget_is_rounded_up(texts, share, asked):
    assert len(top_share(np.zeros(texts), share)) == asked


def test_routing_beats_chance_when_the_truth_stands_in_for_the_llm():
    generator = np.random.default_rng(0)
    task = Task("flat", {name: Label() for name in "abcdefgh"})
    scores = 1 / (1 + np.exp(-generator.normal(-1, 1, (2000, 8)) * generator.uniform(1, 8, (2000, 1))))
    gold = generator.random(scores.shape) < scores

    def f1(rows):
        revised = scores.copy()
        revised[rows] = (scores[rows] + gold[rows]) / 2
        return score(task, gold, decode(task, revised, THRESHOLD)).f1

    routed, chance = top_share(expected_gain(task, scores, THRESHOLD), 0.2), np.arange(400)
    assert f1(routed) - f1([]) > 1.4 * (f1(chance) - f1([]))
