"""Compares two ways of scoring on each validation set and stand-in. Dev is never read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybrid.decoder import decode
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.evaluation.metrics import bootstrap_f1, score
from hybrid.records import Record
from hybrid.taxonomy import Task
from hybrid.training.thresholds import fit_threshold
from recipes.command import RUNS
from recipes.corpora import MEME_TRANSLATIONS, MEMES, NEWS, Corpora


@dataclass
class HeldOut:
    task: Task
    records: Sequence[Record]

    @cached_property
    def texts(self) -> list[str]:
        return [record.text for record in self.records]

    @cached_property
    def gold(self) -> np.ndarray:
        return self.task.matrix([record.labels for record in self.records])

    def decided(self, scores: np.ndarray) -> np.ndarray:
        return decode(self.task, scores, fit_threshold(self.task, self.gold, scores))

    def change(self, before: np.ndarray, after: np.ndarray) -> str:
        """Between two sets of predictions, with a paired bootstrap interval."""
        gain = score(self.task, self.gold, after).f1 - score(self.task, self.gold, before).f1
        draws = bootstrap_f1(self.task, self.gold, after) - bootstrap_f1(self.task, self.gold, before)
        low, high = np.percentile(draws, [2.5, 97.5])
        return f"{100 * gain:+.1f} [{100 * low:.1f}, {100 * high:.1f}]"


Scoring = Callable[[HeldOut], np.ndarray]


@dataclass(frozen=True)
class Lever:
    name: str
    without: Scoring
    with_it: Scoring
    tasks: tuple[Task, ...] = (MEMES, NEWS)


def mean_of(*adapters: Adapter, english: Adapter | None = None) -> Scoring:
    partners = [*map(Partner, adapters[1:]), *([Partner(english, english_only=True)] if english else [])]
    return lambda held_out: Ensemble(adapters[0], held_out.task, RUNS, partners).scores(held_out.texts)


def held_out_sets(corpora: Corpora) -> dict[str, HeldOut]:
    translated = [record for lang in MEME_TRANSLATIONS for record in corpora.memes("validation", lang)]
    return {
        "English memes": HeldOut(MEMES, corpora.memes("validation")),
        "Their translations": HeldOut(MEMES, translated),
        **{name: HeldOut(MEMES, records) for name, records in corpora.meme_stand_ins().items()},
        "News": HeldOut(NEWS, corpora.news("validation")),
    }


def print_table(levers: Sequence[Lever], sets: dict[str, HeldOut]) -> None:
    print(f"| Lever | {' | '.join(sets)} |")
    for lever in levers:
        cells = [
            held_out.change(held_out.decided(lever.without(held_out)), held_out.decided(lever.with_it(held_out)))
            if held_out.task in lever.tasks
            else ""
            for held_out in sets.values()
        ]
        print(f"| {lever.name} | {' | '.join(cells)} |", flush=True)
