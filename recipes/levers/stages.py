"""The stages of the rebuild, from the encoders that it keeps in runs/."""

from hybrid.encoder.adapter import Adapter
from recipes.command import RUNS
from recipes.corpora import MEMES
from recipes.default_model.encoders import train_encoders
from recipes.levers.comparison import Lever, mean_of
from recipes.runs import Runs


def stage_levers(runs: Runs) -> list[Lever]:
    encoders = train_encoders(runs)
    fast, best, english = encoders.fast, encoders.best, encoders.english
    names = ("fast-finished", "distilled", "fast-taught", "fast-both", "best-finished", "best-taught")
    first_fast, distilled, second_fast, last_fast, first_best, second_best = (
        Adapter.load(RUNS / name) for name in names
    )
    return [
        Lever("MiniLM learns from three base encoders", mean_of(first_fast), mean_of(distilled)),
        Lever("MiniLM's second round", mean_of(distilled), mean_of(second_fast)),
        Lever("XLM-R's second round", mean_of(first_best), mean_of(second_best)),
        Lever("XLM-R's news round", mean_of(second_best), mean_of(best)),
        Lever("MiniLM's last round", mean_of(second_fast), mean_of(last_fast)),
        Lever("The same, averaged with the weights before it", mean_of(second_fast), mean_of(fast)),
        Lever("`best` averages XLM-R and MiniLM", mean_of(best), mean_of(best, fast)),
        Lever(
            "`best` adds RoBERTa on English memes", mean_of(best, fast), mean_of(best, fast, english=english), (MEMES,)
        ),
    ]
