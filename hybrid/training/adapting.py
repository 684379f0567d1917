"""Trains a user's adapter, and decides whether it takes over."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hybrid.assembly import Assembly
from hybrid.decoder import decode
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder
from hybrid.errors import ArtefactError
from hybrid.evaluation.metrics import score
from hybrid.hub import fetch_model
from hybrid.progress import log
from hybrid.records import Record
from hybrid.storage.artefact import folder_lock, is_artefact
from hybrid.storage.workspace import ALL_LANGUAGES
from hybrid.training.examples import examples_of
from hybrid.training.settings import TrainingSettings
from hybrid.training.trainer import Trainer
from hybrid.training.tune import tune_adapter


def train_adapter(
    assembly: Assembly,
    training: Sequence[Record],
    validation: Sequence[Record],
    settings: TrainingSettings,
    checkpoint: Path,
    *,
    base: str | None = None,
    from_scratch: bool = False,
) -> Adapter | None:
    """Starts from the shipped adapter where that fits. None in all but the first of several processes."""
    task, default = assembly.task, Adapter.load(assembly.preset_folder)
    model = fetch_model(base or default.base)
    goes_on = assembly.default_adapter and model.name == default.base
    start = default if goes_on and not (from_scratch or settings.full or settings.flat) else None
    log.info(
        "Training on %s texts and validating on %s, from %s.",
        f"{len(training):,}",
        f"{len(validation):,}",
        "the shipped adapter" if start else model.name,
    )
    trainer = Trainer([task], model, settings, start)
    adapter = trainer.fit(examples_of(training, task, flat=settings.flat), examples_of(validation, task), checkpoint)
    if not trainer.accelerator.is_main_process:
        return None
    index = assembly.default_index.index if start and assembly.default_index else None
    return tune_adapter(Encoder(adapter, task, Path(), cache=False), validation, assembly.embedder, index)


def put_away(
    adapter: Adapter,
    assembly: Assembly,
    lang: str | None,
    validation: Sequence[Record],
    output: Path | None,
    trial_reason: str | None,
) -> str:
    """Save the adapter, in use if it has earned that and as a trial otherwise, and say which."""
    name, workspace = assembly.task.name, assembly.workspace
    f1 = adapter.heads[name].tuning.f1 or 0
    verdict = f"Validation F1 {f1:.3f} on {len(validation):,} texts."
    if trial_reason is None and (rival := _incumbent_f1(assembly, lang, validation)) is not None:
        verdict += f" The adapter in use scores {rival:.3f}."
        trial_reason = "That one stays." if rival >= f1 else None
    if trial_reason:
        folder = output or workspace.trial(name, lang)
        adapter.save(folder)
        return f"{verdict} {trial_reason} To use the new adapter, pass --adapter {folder}"
    _install(adapter, workspace.adapter(name, lang), workspace.previous(name, lang))
    return f"{verdict} The new adapter takes over for {lang or 'all languages'}: {workspace.adapter(name, lang)}"


def _incumbent_f1(assembly: Assembly, lang: str | None, validation: Sequence[Record]) -> float | None:
    """How the adapter that now serves `lang` does on the same texts; None when there is no usable one."""
    folder = assembly.adapter_folder(lang or ALL_LANGUAGES)
    if folder is None:
        return None
    try:
        scorer = assembly.encoder_scorer(assembly.encoder(folder))
    except ArtefactError as error:
        log.warning("The adapter in use cannot be compared: %s.", error)
        others = {key: other for key, other in assembly.adapters.items() if other != folder}
        return _incumbent_f1(assembly.with_adapters(others), lang, validation) if others != assembly.adapters else None
    task = assembly.task
    predicted = decode(task, scorer.read([record.text for record in validation]).scores, scorer.tuning.threshold)
    return round(score(task, task.matrix([record.labels for record in validation]), predicted).f1, 4)


def _install(adapter: Adapter, folder: Path, previous: Path) -> None:
    """Put `adapter` in use, keeping a copy of the one that it replaces."""
    with folder_lock(folder):
        if is_artefact(folder):
            shutil.rmtree(previous, ignore_errors=True)
            shutil.copytree(folder, previous, ignore=shutil.ignore_patterns(".*"))
        adapter.save(folder)


def for_submissions_only(adapter: Adapter) -> Adapter:
    return replace(adapter, training={**adapter.training, "submission_only": True})
