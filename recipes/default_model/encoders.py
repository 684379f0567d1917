"""Trains `best` on the gold labels, then `fast` on those and on what `best` makes of the same texts.

A short last pass teaches each of them that plain text stays plain at any length.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.hub import MINILM, XLM_ROBERTA, fetch_model
from hybrid.taxonomy import Task
from hybrid.training.examples import Example
from hybrid.training.settings import TrainingSettings
from hybrid.training.trainer import Trainer
from recipes.corpora import MEMES, NEWS, Corpora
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


def train_best(corpora: Corpora, by_source: dict[str, list[Example]], runs: Path) -> Adapter:
    trainer = Trainer([MEMES, NEWS], fetch_model(XLM_ROBERTA), BEST_SETTINGS)
    return trainer.fit(mix(by_source, BEST_PASSES), validation(corpora), runs / "best-checkpoint")


def train_fast(corpora: Corpora, by_source: dict[str, list[Example]], teacher: Adapter, runs: Path) -> Adapter:
    taught = dict(by_source)
    memes = Encoder(teacher, MEMES, runs)
    english = memes.scores([example.text for example in by_source["memes"]])
    taught["memes"] = _softened(by_source["memes"], MEMES, english)
    # A translation takes the teacher's view of its English original.
    by_id = {example.id: scores for example, scores in zip(by_source["memes"], english, strict=True)}
    translated = by_source["translated memes"]
    taught["translated memes"] = _softened(translated, MEMES, [by_id[example.id] for example in translated])
    news = Encoder(teacher, NEWS, runs).scores([example.text for example in by_source["other news"]])
    taught["other news"] = _softened(by_source["other news"], NEWS, news)
    trainer = Trainer([MEMES, NEWS], fetch_model(MINILM), FAST_SETTINGS)
    return trainer.fit(mix(taught, FAST_PASSES), validation(corpora), runs / "fast-checkpoint")


def finish(corpora: Corpora, by_source: dict[str, list[Example]], adapter: Adapter, checkpoint: Path) -> Adapter:
    trainer = Trainer([MEMES, NEWS], adapter.base_model(), FINISHING_SETTINGS, adapter)
    finished = trainer.fit(mix(by_source, FINISHING_PASSES), validation(corpora), checkpoint)
    return replace(finished, training={**adapter.training, "finishing": finished.training})


def _softened(examples: list[Example], task: Task, teacher_scores: Iterable[np.ndarray]) -> list[Example]:
    softened = []
    for example, scores in zip(examples, teacher_scores, strict=True):
        gold = example.targets[task.name]
        # A share under one half keeps each target on its gold label's side.
        target = replace(gold, scores=(1 - TEACHER_SHARE) * gold.scores + TEACHER_SHARE * scores)
        softened.append(replace(example, targets={**example.targets, task.name: target}))
    return softened
