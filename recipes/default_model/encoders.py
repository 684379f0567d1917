"""Trains the encoders in turn, each on the gold labels or on what the earlier ones make of the texts."""

from dataclasses import dataclass
from functools import partial

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.hub import MINILM, ROBERTA, XLM_ROBERTA
from recipes.command import RUNS
from recipes.corpora import MEMES, NEWS
from recipes.default_model import stages
from recipes.default_model.averaging import averaged
from recipes.default_model.distillation import guided_by, taught_by, taught_news_by, with_spliced_news
from recipes.default_model.shortening import shortened
from recipes.runs import Runs, Sources

ROBERTA_LARGE = "FacebookAI/roberta-large"
XLM_ROBERTA_LARGE = "FacebookAI/xlm-roberta-large"
NEWS_TEACHER_LAYERS = 18
# MiniLM's weights after and before its last round. The earlier ones win back some of what it loses on English memes.
LAST_ROUND_SHARES = (0.75, 0.25)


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
    trio = _trio(fast, best, english)
    fast = runs.train("distilled", stages.DISTILLING, fast, partial(taught_by, trio, splicings=1))

    large = runs.train("teacher", stages.TEACHER, ROBERTA_LARGE)
    teachers = Ensemble(large, MEMES, RUNS, [Partner(adapter) for adapter in (english, best, fast)])
    taught = partial(taught_by, teachers, splicings=2)
    fast = runs.train("fast-taught", stages.FAST_TAUGHT, fast, taught)
    best = runs.train("best-taught", stages.BEST_TAUGHT, best, taught)

    large = runs.train("news-teacher", stages.NEWS_TEACHER, shortened(XLM_ROBERTA_LARGE, NEWS_TEACHER_LAYERS))
    news_teachers = Ensemble(large, NEWS, RUNS, [Partner(best)])
    best = runs.train("best-news", stages.NEWS_TAUGHT, best, lambda own: taught_news_by(news_teachers, taught(own)))
    return Encoders(_last_round(runs, fast, best, english), best, english)


def _trio(fast: Adapter, best: Adapter, english: Adapter) -> Ensemble:
    return Ensemble(best, MEMES, RUNS, [Partner(fast), Partner(english, english_only=True)])


def _last_round(runs: Runs, fast: Adapter, best: Adapter, english: Adapter) -> Adapter:
    """MiniLM learns memes from all three encoders, and news from XLM-R."""
    memes, news = _trio(fast, best, english), Encoder(best, NEWS, RUNS)

    def taught(sources: Sources) -> Sources:
        return with_spliced_news(news, taught_news_by(news, taught_by(memes, sources, splicings=2)))

    return averaged([runs.train("fast-both", stages.FAST_BOTH, fast, taught), fast], LAST_ROUND_SHARES)
