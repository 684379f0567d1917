"""Finds a command's labelled texts, and splits them."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hybrid import shipped
from hybrid.errors import InputError
from hybrid.formats import ReadOptions, open_source, read_labelled
from hybrid.progress import log
from hybrid.records import Record
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import Task, load_task
from hybrid.text.cleaning import clean

VALIDATION_SHARE = 0.2
MOST_VALIDATION_TEXTS = 2000
FEWEST_TEXTS_TO_SPLIT = 10


def data_paths(given: Sequence[Path] | None, workspace: Workspace) -> list[Path]:
    """The files named, or else what is in the workspace's data folder."""
    return list(given or (path for path in sorted(workspace.data.glob("*")) if not path.name.startswith((".", "~$"))))


def task_for(name: str | None, paths: Sequence[Path], options: ReadOptions) -> Task:
    return load_task(name or (open_source(paths[0], options).default_task if paths else "memes"))


def read_data(paths: Sequence[Path], task: Task, options: ReadOptions) -> list[Record]:
    """The rows that have a text. One whose labelling or translation failed is no example of anything."""
    records = []
    for path in paths:
        read = read_labelled(path, task, options)
        usable = [record for record in read if record.text.strip() and not record.status]
        if not usable:
            raise InputError(f"{path}: holds no labelled texts")
        left_out = f", leaving out {len(read) - len(usable):,} with no text or with a status" * (
            len(usable) < len(read)
        )
        log.info("Read %s labelled texts from %s%s.", f"{len(usable):,}", path, left_out)
        records += usable
    return records


def starter_data(task: Task, workspace: Workspace) -> list[Record]:
    if not shipped.is_built_in(task):
        raise InputError(f"'{task.name}' needs labelled texts: name their files, or put them in {workspace.data}")
    records = shipped.starter_records(task)
    log.info("No data given, so using the starter set: %d model-written, model-labelled texts.", len(records))
    return records


def translations(records: Sequence[Record], langs: Sequence[str], translator: Any) -> list[Record]:
    """The records in each of `langs`, without those that failed or were in that language already."""
    return [
        replace(translated, spans=None)
        for lang in langs
        for record, translated in zip(records, translator.translate_records(records, lang), strict=True)
        if not translated.status and translated.text != record.text
    ]


def split(records: Sequence[Record], lang: str | None, seed: int) -> tuple[list[Record], list[Record]]:
    """Training and validation rows. An article, or an example with its translations, stays on one side."""
    candidates = [record for record in records if lang is None or record.lang in (lang, None)]
    if len(candidates) < FEWEST_TEXTS_TO_SPLIT:
        raise InputError(
            f"training needs at least {FEWEST_TEXTS_TO_SPLIT} texts{f' in {lang}' if lang else ''} to validate on, "
            f"and the data has {len(candidates)}. Add some, or use --validation or --translate-to"
        )
    has_articles = len({record.group for record in candidates}) >= FEWEST_TEXTS_TO_SPLIT // 2

    def rank(record: Record) -> int:
        return zlib.crc32(f"{seed} {record.group if has_articles else record.id}".encode("utf-8", "replace"))

    last = sorted(map(rank, candidates))[min(int(len(candidates) * VALIDATION_SHARE), MOST_VALIDATION_TEXTS) - 1]
    validation = [record for record in candidates if rank(record) <= last]
    return [record for record in records if rank(record) > last], validation


def without_texts(records: Sequence[Record], others: Sequence[Record]) -> list[Record]:
    taken = {clean(record.text) for record in others}
    return [record for record in records if clean(record.text) not in taken]
