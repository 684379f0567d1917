"""The stages of the rebuild, from the encoders that it keeps in runs/."""

from hybrid.encoder.adapter import Adapter
from recipes.command import RUNS
from recipes.corpora import MEMES
from recipes.levers.comparison import Lever, mean_of


def stage_levers() -> list[Lever]:
    names = ("fast-finished", "distilled", "fast-taught", "best-finished", "best-taught", "english")
    first_fast, distilled, fast, first_best, best, english = (Adapter.load(RUNS / name) for name in names)
    return [
        Lever("MiniLM learns from three base encoders", mean_of(first_fast), mean_of(distilled)),
        Lever("MiniLM's second round", mean_of(distilled), mean_of(fast)),
        Lever("XLM-R's second round", mean_of(first_best), mean_of(best)),
        Lever("`best` averages XLM-R and MiniLM", mean_of(best), mean_of(best, fast)),
        Lever(
            "`best` adds RoBERTa on English memes", mean_of(best, fast), mean_of(best, fast, english=english), (MEMES,)
        ),
    ]
