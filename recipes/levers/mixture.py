"""Trains a small MiniLM on a little of every source, and again with one kind of data left out."""

from dataclasses import replace

from hybrid.encoder.adapter import Adapter
from hybrid.hub import MINILM
from hybrid.training.examples import Example
from hybrid.training.settings import TrainingSettings
from recipes.corpora import MEMES
from recipes.levers.comparison import Lever, mean_of
from recipes.runs import Runs, Sources, Stage

MEME_PASSES = {"memes": 1, "translated memes": 0.15, "2021 memes": 1, "plain": 1}
NATIVE_PASSES = {"English news": 0.08, "other news": 0.15, "Slavic": 0.2, "Arabic": 0.3}
MODEL_WRITTEN_PASSES = {"local memes": 1, "community memes": 1}
SETTINGS = TrainingSettings(epochs=1, rate=1e-3)
SMALL = Stage(MEME_PASSES | NATIVE_PASSES | MODEL_WRITTEN_PASSES, SETTINGS)


def small_run(runs: Runs) -> Adapter:
    return runs.train("levers/small", SMALL, MINILM)


def memes_only_run(runs: Runs) -> Adapter:
    return runs.train("levers/no-native", Stage(MEME_PASSES | MODEL_WRITTEN_PASSES, SETTINGS, (MEMES,)), MINILM)


def mixture_levers(runs: Runs) -> list[Lever]:
    small = small_run(runs)
    unwritten = runs.train("levers/no-model-written", Stage(MEME_PASSES | NATIVE_PASSES, SETTINGS), MINILM)
    unmarked = runs.train("levers/no-spans", SMALL, MINILM, _without_spans)
    reseeded = runs.train("levers/reseeded", replace(SMALL, settings=replace(SETTINGS, seed=1)), MINILM)
    return [
        Lever("Native text", mean_of(memes_only_run(runs)), mean_of(small), (MEMES,)),
        Lever("Span supervision", mean_of(unmarked), mean_of(small)),
        Lever("Model-written memes", mean_of(unwritten), mean_of(small)),
        Lever("Another seed, for scale", mean_of(small), mean_of(reseeded)),
        Lever("The mean score of two seeds", mean_of(small), mean_of(small, reseeded)),
    ]


def _without_spans(sources: Sources) -> Sources:
    def unmarked(example: Example) -> Example:
        return replace(example, targets={task: replace(target, spans=None) for task, target in example.targets.items()})

    return {name: list(map(unmarked, examples)) for name, examples in sources.items()}
