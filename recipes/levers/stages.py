"""The stages of the rebuild, from the encoders that it keeps in runs/."""

from hybrid.encoder.adapter import Adapter
from recipes.command import RUNS
from recipes.corpora import MEMES
from recipes.default_model.encoders import train_encoders
from recipes.levers.comparison import Lever, Scoring, mean_of
from recipes.runs import Runs


def stage_levers(runs: Runs) -> list[Lever]:
    encoders = train_encoders(runs)
    fast, best, english = encoders.fast, encoders.best, encoders.english
    return [
        Lever("MiniLM learns from three base encoders", _after("fast-finished"), _after("distilled")),
        Lever("MiniLM's second round", _after("distilled"), _after("fast-taught")),
        Lever("XLM-R's second round", _after("best-finished"), _after("best-taught")),
        Lever("XLM-R's news round", _after("best-taught"), mean_of(best)),
        Lever("MiniLM's last round", _after("fast-taught"), _after("fast-both")),
        Lever("The same, averaged with the weights before it", _after("fast-taught"), mean_of(fast)),
        Lever("`best` averages XLM-R and MiniLM", mean_of(best), mean_of(best, fast)),
        Lever(
            "`best` adds RoBERTa on English memes", mean_of(best, fast), mean_of(best, fast, english=english), (MEMES,)
        ),
    ]


def _after(run: str) -> Scoring:
    return mean_of(Adapter.load(RUNS / run))
