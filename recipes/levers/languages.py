"""What a language loses when none of its news is trained on, from small runs that leave out one language each."""

import numpy as np

from hybrid.decoder import decode
from hybrid.encoder.adapter import Adapter
from hybrid.evaluation.metrics import constant_f1, score
from hybrid.training.examples import examples_of
from hybrid.training.thresholds import fit_threshold
from recipes.corpora import NEWS, NEWS_FOLDERS, Corpora
from recipes.held_out import HeldOut
from recipes.levers.comparison import mean_of
from recipes.levers.mixture import SETTINGS, memes_only_run
from recipes.runs import Runs, Stage
from recipes.shuffling import shuffled_f1

PARAGRAPHS = 3600


def print_languages(corpora: Corpora, runs: Runs) -> None:
    start = memes_only_run(runs)
    seen = _news_run(corpora, "all-languages", list(NEWS_FOLDERS), start)
    print("| Language | Trained on | Left out | Change | Constant | Shuffled |")
    for lang in NEWS_FOLDERS:
        others = [other for other in NEWS_FOLDERS if other != lang]
        own, rest = (HeldOut(NEWS, corpora.news("validation", langs)) for langs in ([lang], others))
        unseen = _news_run(corpora, f"without-{lang}", others, start)
        before, after = (_predicted(adapter, own, tuned_on=rest) for adapter in (seen, unseen))
        shuffled = shuffled_f1(NEWS, own.gold, after, np.random.default_rng(0))
        print(
            f"| {lang} | {100 * score(NEWS, own.gold, before).f1:.1f} | {100 * score(NEWS, own.gold, after).f1:.1f} "
            f"| {own.change(before, after)} | {100 * constant_f1(NEWS, own.gold):.1f} | {100 * shuffled:.1f} |",
            flush=True,
        )


def _news_run(corpora: Corpora, name: str, langs: list[str], start: Adapter) -> Adapter:
    """Every run reads as many paragraphs, shared equally by its languages."""
    sources = {lang: examples_of(corpora.news("train", [lang]), NEWS) for lang in langs}
    passes = {lang: PARAGRAPHS / len(langs) / len(examples) for lang, examples in sources.items()}
    runs = Runs(sources, examples_of(corpora.news("validation", langs), NEWS))
    return runs.train(f"levers/{name}", Stage(passes, SETTINGS, (NEWS,)), start)


def _predicted(adapter: Adapter, held_out: HeldOut, *, tuned_on: HeldOut) -> np.ndarray:
    scoring = mean_of(adapter)
    return decode(NEWS, scoring(held_out), fit_threshold(NEWS, tuned_on.gold, scoring(tuned_on)))
