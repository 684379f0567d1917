"""`hybrid evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.errors import InputError


def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="A labelled file.")],
    predictions: Annotated[
        Path | None, typer.Argument(metavar="[PREDICTIONS]", help="Default: run the model on the gold texts.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    task: options.TaskName = None,
    lang: options.Lang = None,
    preset: options.Preset = "fast",
    precision: options.Precision = None,
    workspace: options.WorkspaceFolder = None,
    adapter: options.AdapterFolder = None,
    no_cache: options.NoCache = False,
    translator: options.TranslateFirst = None,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    llm_budget: options.LlmBudget = 0.2,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """Score a prediction file, or the model itself, against gold labels."""
    from hybrid.detector import Detector
    from hybrid.encoder.adapter import Adapter
    from hybrid.evaluation.metrics import calibration_error
    from hybrid.evaluation.summary import align, as_text, summarise
    from hybrid.formats import ReadOptions, read_labelled
    from hybrid.progress import log, progress
    from hybrid.training.data import task_for

    reading = ReadOptions(text_column, id_column, encoding, lang)
    loaded = task_for(task, [gold], reading)
    records = read_labelled(gold, loaded, reading, need_text=predictions is None)
    if not records:
        raise InputError(f"{gold}: holds no labelled texts")
    if predictions:
        given = align(records, read_labelled(predictions, loaded, need_text=False), str(predictions))
        summary = summarise(loaded, records, [row.labels for row in given], [row.status for row in given])
    else:
        if adapter and Adapter.load(adapter).training.get("submission_only"):
            raise InputError(f"{adapter}: trained with --refit-with, so it has seen the texts that would score it")
        detector = Detector.load(
            loaded,
            preset=preset,
            lang=lang,
            workspace=workspace,
            adapter=adapter,
            cache=not no_cache,
            precision=precision,
            llm=llm,
            llm_url=llm_url,
            llm_budget=llm_budget,
            translator=translator,
        )
        results, scores = zip(*progress(detector.stream_scored(records), "Labelling", total=len(records)), strict=True)
        summary = summarise(loaded, records, [row.labels for row in results], [row.status for row in results])
        summary["calibration_error"] = calibration_error(loaded, loaded.matrix([row.labels for row in records]), scores)
        if detector.cascade:
            log.info("%s", detector.cascade.summary())
    print(json.dumps(summary, indent=1, ensure_ascii=False) if as_json else as_text(summary))
