"""Builds the shipped indexes, and tunes each trained encoder beside them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from hybrid import shipped
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble
from hybrid.fusion import Voter
from hybrid.records import Record
from hybrid.retriever.embedder import Embedder
from hybrid.retriever.stored import StoredIndex
from hybrid.taxonomy import Task, load_task
from hybrid.training.priors import fit_prior
from hybrid.training.thresholds import fit_tuning
from hybrid.training.tune import tune_adapter
from recipes.corpora import MEME_TRANSLATIONS, MEMES, NEWS, Corpora, model_written
from recipes.default_model.retriever import condense, fit_embedder

MOST_ENTRIES = 1400


def indexed_records(corpora: Corpora, task: Task) -> list[Record]:
    if task == NEWS:
        own = [*corpora.news("train"), *corpora.slavic(held_out=False), *corpora.arabic("train")]
    else:
        own = [record for lang in ("en", *MEME_TRANSLATIONS) for record in corpora.memes("train", lang)]
    return own + model_written("plain_train")


def validation_records(corpora: Corpora, task: Task) -> list[Record]:
    if task == NEWS:
        return corpora.news("validation")
    return [record for lang in ("en", *MEME_TRANSLATIONS) for record in corpora.memes("validation", lang)]


def build_retriever(corpora: Corpora) -> None:
    records = {task: indexed_records(corpora, task) for task in (MEMES, NEWS)}
    fit_embedder([record.text for own in records.values() for record in own], shipped.embedder_folder())
    embedder = Embedder(shipped.embedder_folder())
    for task, own in records.items():
        index = condense(own, task, embedder, MOST_ENTRIES)
        validation = validation_records(corpora, task)
        truth = task.matrix([record.labels for record in validation])
        hits = index.nearest(embedder.embed([record.text for record in validation]))
        base_rates = np.tile(index.base_rates, (len(validation), 1))
        prior = fit_prior(index, hits, base_rates, truth)
        alone = fit_tuning(task, truth, Voter(index, prior).fuse(base_rates, hits), prior)
        StoredIndex(index, alone, None).save(shipped.index_folder(task), task, embedder)


def ship(corpora: Corpora, adapter: Adapter, folder: Path) -> None:
    """An adapter's partners must be shipped before it."""
    embedder = Embedder(shipped.embedder_folder())
    for task in map(load_task, adapter.heads):
        encoder = Ensemble(adapter, task, folder, shipped.partners(folder, task))
        index = StoredIndex.load(shipped.index_folder(task), task, embedder).index
        adapter = tune_adapter(encoder, validation_records(corpora, task), embedder, index)
    replace(adapter, research_only=True).save(folder)
