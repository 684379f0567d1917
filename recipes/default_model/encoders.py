"""Trains the encoders in turn, each on the gold labels or on what the earlier ones make of the texts."""

from dataclasses import dataclass
from functools import partial

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.hub import MINILM, ROBERTA, XLM_ROBERTA
from recipes.command import RUNS
from recipes.corpora import MEMES
from recipes.default_model import stages
from recipes.default_model.distillation import guided_by, taught_by
from recipes.runs import Runs

ROBERTA_LARGE = "FacebookAI/roberta-large"


@dataclass(frozen=True)
class Encoders:
    fast: Adapter
    best: Adapter
    english: Adapter


def train_encoders(runs: Runs) -> Encoders:
    best = runs.train("best", stages.BEST, XLM_ROBERTA)
    fast = runs.train("fast", stages.FAST, MINILM, partial(guided_by, best))
    best = runs.train("best-finished", stages.FINISHING, best)
    fast = runs.train("fast-finished", stages.FINISHING, fast)

    english = runs.train("english", stages.ENGLISH, ROBERTA)
    trio = Ensemble(best, MEMES, RUNS, [Partner(fast), Partner(english, english_only=True)])
    fast = runs.train("distilled", stages.DISTILLING, fast, partial(taught_by, trio, splicings=1))

    large = runs.train("teacher", stages.TEACHER, ROBERTA_LARGE)
    teachers = Ensemble(large, MEMES, RUNS, [Partner(adapter) for adapter in (english, best, fast)])
    taught = partial(taught_by, teachers, splicings=2)
    return Encoders(
        runs.train("fast-taught", stages.FAST_TAUGHT, fast, taught),
        runs.train("best-taught", stages.BEST_TAUGHT, best, taught),
        english,
    )
