"""Trains on a mixture of sources. A finished run is kept in runs/, and an unfinished one resumes."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

from hybrid.encoder.adapter import Adapter
from hybrid.hub import fetch_model
from hybrid.storage.artefact import is_artefact
from hybrid.taxonomy import Task
from hybrid.training.examples import Example
from hybrid.training.settings import TrainingSettings
from hybrid.training.trainer import Trainer
from recipes.command import RUNS
from recipes.corpora import MEMES, NEWS

Sources = dict[str, list[Example]]


@dataclass(frozen=True)
class Stage:
    """`passes` says how often each source is read; a fraction is a random sample."""

    passes: dict[str, float]
    settings: TrainingSettings
    tasks: tuple[Task, ...] = (MEMES, NEWS)
    # The lowest layers that stay as they are, so that no gradient has to pass through them.
    frozen_layers: int = 0

    def mix(self, sources: Sources) -> list[Example]:
        generator = random.Random(self.settings.seed)
        mixed = []
        for name, count in self.passes.items():
            examples = sources[name]
            mixed += examples * int(count) + generator.sample(examples, int(len(examples) * (count % 1)))
        return mixed


@dataclass(frozen=True)
class Runs:
    sources: Sources
    validation: list[Example]

    def train(
        self, name: str, stage: Stage, start: Adapter | str, change: Callable[[Sources], Sources] = dict
    ) -> Adapter:
        """`start` is an earlier run or a base model's name. `change` is not called for a run that is kept."""
        if not is_artefact(RUNS / name):
            earlier = start if isinstance(start, Adapter) else None
            base = start.base_model() if isinstance(start, Adapter) else fetch_model(start)
            held_out = [row for row in self.validation if any(task.name in row.targets for task in stage.tasks)]
            trainer = Trainer(stage.tasks, base, stage.settings, earlier)
            if stage.frozen_layers:
                trainer.model.backbone.encoder.layer[: stage.frozen_layers].requires_grad_(False)
            trained = trainer.fit(stage.mix(change(self.sources)), held_out, RUNS / f"{name}-checkpoint")
            record = earlier.training | {name: trained.training} if earlier else trained.training
            replace(trained, training=record).save(RUNS / name)
        return Adapter.load(RUNS / name)
