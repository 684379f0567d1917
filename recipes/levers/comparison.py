"""Compares two ways of scoring on each validation set and stand-in. Dev is never read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble, Partner
from hybrid.taxonomy import Task
from recipes.command import RUNS
from recipes.corpora import MEME_TRANSLATIONS, MEMES, NEWS, Corpora
from recipes.held_out import HeldOut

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
