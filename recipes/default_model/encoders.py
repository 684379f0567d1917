"""Trains `best` on the gold labels, then `fast` on those and on what `best` makes of the same texts.

A short pass teaches each of them that plain text stays plain at any length. Then an English encoder joins them, and
`fast` learns from all three.
"""

from dataclasses import replace
from pathlib import Path

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.hub import MINILM, ROBERTA, XLM_ROBERTA, fetch_model
from hybrid.training.examples import Example, examples_of
from hybrid.training.settings import TrainingSettings
from hybrid.training.trainer import Trainer
from recipes.corpora import MEMES, NEWS, Corpora
from recipes.default_model.distillation import softened, teacher_labelled, with_taught_memes
from recipes.default_model.mixture import mix, validation

BEST_PASSES = {
    "memes": 3,
    "translated memes": 0.9,
    "2021 memes": 2,
    "local memes": 2,
    "English news": 1,
    "other news": 2,
    "Slavic": 1,
    "Arabic": 1,
    "plain": 2,
}
BEST_SETTINGS = TrainingSettings(epochs=1, checks_per_epoch=4, patience=4, rate=5e-4)
FAST_PASSES = {**BEST_PASSES, "memes": 4, "translated memes": 1.5, "local memes": 3, "plain": 4}
FAST_SETTINGS = TrainingSettings(epochs=1, checks_per_epoch=3, patience=3, rate=6e-4, rank=64)
# A share under one half keeps each target on its gold label's side.
TEACHER_SHARE = 0.45
# Long memes are nearly always labelled, so without long plain texts an encoder takes length itself for a technique.
FINISHING_PASSES = {
    "long plain": 1,
    "plain": 0.5,
    "memes": 0.5,
    "translated memes": 0.06,
    "2021 memes": 0.3,
    "local memes": 0.3,
    "English news": 0.04,
    "other news": 0.1,
    "Slavic": 0.04,
    "Arabic": 0.04,
}
FINISHING_SETTINGS = TrainingSettings(epochs=1, rate=8e-5)
ENGLISH_PASSES: dict[str, float] = {"memes": 3, "2021 memes": 2, "English plain": 2}
ENGLISH_SETTINGS = TrainingSettings(epochs=1, checks_per_epoch=4, patience=4, rate=6e-4)
DISTILLING_PASSES = {
    "memes": 2,
    "teacher-labelled": 2,
    "translated memes": 0.4,
    "2021 memes": 1,
    "local memes": 1,
    "English news": 0.15,
    "other news": 0.4,
    "Slavic": 0.15,
    "Arabic": 0.15,
    "plain": 2,
    "long plain": 1,
}
DISTILLING_SETTINGS = TrainingSettings(epochs=1, rate=4e-4)
ENSEMBLE_SHARE = 0.8


def train_best(corpora: Corpora, by_source: dict[str, list[Example]], runs: Path) -> Adapter:
    trainer = Trainer([MEMES, NEWS], fetch_model(XLM_ROBERTA), BEST_SETTINGS)
    return trainer.fit(mix(by_source, BEST_PASSES), validation(corpora), runs / "best-checkpoint")


def train_english(corpora: Corpora, by_source: dict[str, list[Example]], runs: Path) -> Adapter:
    trainer = Trainer([MEMES], fetch_model(ROBERTA), ENGLISH_SETTINGS)
    held_out = examples_of(corpora.memes("validation"), MEMES)
    return trainer.fit(mix(by_source, ENGLISH_PASSES), held_out, runs / "english-checkpoint")


def train_fast(corpora: Corpora, by_source: dict[str, list[Example]], teacher: Adapter, runs: Path) -> Adapter:
    taught = with_taught_memes(by_source, Encoder(teacher, MEMES, runs), TEACHER_SHARE)
    news = Encoder(teacher, NEWS, runs).scores([example.text for example in by_source["other news"]])
    taught["other news"] = softened(by_source["other news"], NEWS, news, TEACHER_SHARE)
    trainer = Trainer([MEMES, NEWS], fetch_model(MINILM), FAST_SETTINGS)
    return trainer.fit(mix(taught, FAST_PASSES), validation(corpora), runs / "fast-checkpoint")


def finish(corpora: Corpora, by_source: dict[str, list[Example]], adapter: Adapter, checkpoint: Path) -> Adapter:
    examples = mix(by_source, FINISHING_PASSES)
    return _train_further(corpora, adapter, "finishing", examples, FINISHING_SETTINGS, checkpoint)


def distil(
    corpora: Corpora, by_source: dict[str, list[Example]], adapter: Adapter, teacher: Encoder, runs: Path
) -> Adapter:
    taught = with_taught_memes(by_source, teacher, ENSEMBLE_SHARE)
    taught["teacher-labelled"] = teacher_labelled(by_source, teacher)
    examples = mix(taught, DISTILLING_PASSES)
    return _train_further(corpora, adapter, "distilling", examples, DISTILLING_SETTINGS, runs / "distilled-checkpoint")


def _train_further(
    corpora: Corpora, adapter: Adapter, name: str, examples: list[Example], settings: TrainingSettings, checkpoint: Path
) -> Adapter:
    """The pass is recorded under `name`, beside the record of the earlier ones."""
    trainer = Trainer([MEMES, NEWS], adapter.base_model(), settings, adapter)
    trained = trainer.fit(examples, validation(corpora), checkpoint)
    return replace(trained, training={**adapter.training, name: trained.training})
