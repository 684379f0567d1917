"""Trains the encoders in turn, each on the gold labels or on what the earlier ones make of the texts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.hub import MINILM, ROBERTA, XLM_ROBERTA
from recipes.command import RUNS
from recipes.corpora import MEMES, NEWS
from recipes.default_model import stages
from recipes.default_model.distillation import guided_by, taught_by, taught_news_by
from recipes.default_model.shortening import shortened
from recipes.runs import Runs, Sources

ROBERTA_LARGE = "FacebookAI/roberta-large"
XLM_ROBERTA_LARGE = "FacebookAI/xlm-roberta-large"
NEWS_TEACHER_LAYERS = 18


@dataclass(frozen=True)
class Encoders:
    fast: Adapter
    best: Adapter
    english: Adapter
    # Gives the sources the teachers' scores for both tasks.
    taught_both: Callable[[Sources], Sources]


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
    fast = runs.train("fast-taught", stages.FAST_TAUGHT, fast, taught)
    best = runs.train("best-taught", stages.BEST_TAUGHT, best, taught)

    large = runs.train("news-teacher", stages.NEWS_TEACHER, shortened(XLM_ROBERTA_LARGE, NEWS_TEACHER_LAYERS))
    news_teachers = Ensemble(large, NEWS, RUNS, [Partner(best)])

    def taught_both(sources: Sources) -> Sources:
        return taught_news_by(news_teachers, taught(sources))

    # MiniLM sits this round out: it would pay for its gain on news with a loss on memes.
    return Encoders(fast, runs.train("best-news", stages.NEWS_TAUGHT, best, taught_both), english, taught_both)
