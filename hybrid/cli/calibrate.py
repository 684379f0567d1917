"""`hybrid calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns
from hybrid.errors import InputError

FEWEST_TEXTS = 10


def calibrate(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="25 to 100 labelled local texts, or more.")],
    task: options.TaskName = None,
    lang: options.Lang = None,
    preset: options.Preset = "fast",
    workspace: options.WorkspaceFolder = None,
    no_cache: options.NoCache = False,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    *,
    columns: Columns,
) -> None:
    """Fit the decoder to a few labelled local texts or, with --llm, fit that LLM's weight."""
    from hybrid.assembly import Assembly
    from hybrid.calibration import cross_validate, fit_calibration, save_calibration, truth_and_scores
    from hybrid.decoder import decode
    from hybrid.detector import Detector
    from hybrid.evaluation.metrics import score
    from hybrid.storage.workspace import ALL_LANGUAGES, Workspace
    from hybrid.text.language import normalise_language
    from hybrid.training.data import read_data, task_for

    lang = normalise_language(lang) if lang else None
    folder, reading = Workspace.open(workspace, create=True), columns.reading(lang)
    loaded = task_for(task, [data], reading)
    records = [record for record in read_data([data], loaded, reading) if lang is None or record.lang in (lang, None)]
    if len(records) < FEWEST_TEXTS:
        raise InputError(f"{data}: has {len(records)} usable texts; calibration needs {FEWEST_TEXTS}, and better 50")
    if llm:
        from hybrid.llm.weight import fit_llm_weight

        detector = Detector.load(loaded, preset=preset, lang=lang, workspace=workspace, cache=not no_cache)
        print(fit_llm_weight(detector, records, llm, llm_url, cache=not no_cache))
        return
    assembly = Assembly(loaded, folder, preset, cache=not no_cache)
    scorer = assembly.scorer(lang or ALL_LANGUAGES)
    if scorer is None:
        raise assembly.nothing_to_predict_with()
    truth, scores = truth_and_scores(records, scorer)
    threshold = scorer.tuning.threshold
    before = score(loaded, truth, decode(loaded, scores, threshold)).f1
    after = cross_validate(loaded, truth, scores, [str(record.id) for record in records], threshold)
    target = folder.calibration(loaded.name, lang)
    save_calibration(target, records, scorer, fit_calibration(loaded, truth, scores, threshold))
    print(f"{loaded.metric} F1 on {len(records)} texts: {before:.3f} before, {after:.3f} after (cross-validated).")
    print(f"Saved in {target}; remove that folder to undo it.")
