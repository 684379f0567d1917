"""Three short runs that go on from the small one: averaged by weight, or each given one branch of the memes task."""

from dataclasses import replace
from functools import partial

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.training.examples import Example
from hybrid.training.settings import TrainingSettings
from recipes.corpora import MEMES
from recipes.default_model.averaging import averaged
from recipes.held_out import HeldOut
from recipes.levers.comparison import Lever, mean_of
from recipes.levers.mixture import small_run
from recipes.runs import Runs, Sources, Stage

BRANCHES = ("Ethos", "Pathos", "Logos")
PASSES = {"memes": 0.35, "translated memes": 0.03, "community memes": 0.2}


def merging_levers(runs: Runs) -> list[Lever]:
    small, generalists, specialists = small_run(runs), [], []
    for seed, branch in enumerate(BRANCHES, 1):
        stage = Stage(PASSES, TrainingSettings(epochs=1, rate=6e-4, seed=seed), (MEMES,))
        generalists.append(runs.train(f"levers/seed-{seed}", stage, small))
        specialists.append(runs.train(f"levers/{branch.lower()}", stage, small, partial(_for_branch, branch)))
    return [
        Lever("The mean weights of three seeds", mean_of(generalists[0]), mean_of(averaged(generalists)), (MEMES,)),
        Lever(
            "Three specialists, against three seeds", mean_of(*generalists), partial(_by_branch, specialists), (MEMES,)
        ),
    ]


def _members(branch: str) -> np.ndarray:
    return np.asarray(MEMES.lineage[:, MEMES.column[branch]])


def _for_branch(branch: str, sources: Sources) -> Sources:
    def narrowed(example: Example) -> Example:
        target = example.targets[MEMES.name]
        return replace(example, targets={MEMES.name: replace(target, weights=target.weights * _members(branch))})

    return {name: list(map(narrowed, sources[name])) for name in PASSES}


def _by_branch(specialists: list[Adapter], held_out: HeldOut) -> np.ndarray:
    """A node under two branches gets the mean of both specialists."""
    scores = np.array([mean_of(specialist)(held_out) for specialist in specialists])
    members = np.array([_members(branch) for branch in BRANCHES])[:, None]
    return np.asarray((scores * members).sum(axis=0) / members.sum(axis=0))
