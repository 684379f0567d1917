import numpy as np
import pytest

from hybrid.llm.cascade import Opinions
from hybrid.llm.stored_weights import load_weight, save_weight
from hybrid.llm.weight import choose_weight
from hybrid.taxonomy import Task
from hybrid.taxonomy.task import Label

TASK = Task("flat", {name: Label() for name in "abcdefgh"})


def fitted(seed, answer, threshold=0.33):
    """The weight of an LLM that answers `answer(gold, generator)`, beside a well-calibrated encoder."""
    generator = np.random.default_rng(seed)
    scores = generator.beta(1, 2.5, (100, 8))
    gold = generator.random(scores.shape) < scores
    opinions = Opinions(np.arange(100), answer(gold, generator), [])
    return choose_weight(TASK, gold, scores, opinions, np.full((len(gold), 1), threshold))


def test_an_llm_that_is_mostly_right_gets_a_weight():
    assert fitted(0, lambda gold, generator: gold ^ (generator.random(gold.shape) < 0.15)) >= 0.2


@pytest.mark.parametrize("seed", range(5))
def test_an_llm_that_guesses_gets_none(seed):
    assert fitted(seed, lambda gold, generator: generator.random(gold.shape) < 0.3) == 0


def test_a_constant_answer_gets_none_even_where_it_would_mend_a_poor_threshold():
    assert fitted(0, lambda gold, generator: np.ones_like(gold), threshold=0.7) == 0


def test_weights_are_kept_per_model_and_lapse_with_the_labels(workspace):
    save_weight(workspace, TASK, "first", 0.3)
    save_weight(workspace, TASK, "second", 0.0)
    assert [load_weight(workspace, TASK, model) for model in ("first", "second", "third")] == [0.3, 0.0, None]
    assert load_weight(workspace, Task("flat", {"a": Label()}), "first") is None
