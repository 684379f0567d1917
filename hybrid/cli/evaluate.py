"""`hybrid evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns, Model
from hybrid.errors import InputError


def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="A labelled file.")],
    predictions: Annotated[
        Path | None, typer.Argument(metavar="[PREDICTIONS]", help="Default: run the model on the gold texts.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    task: options.TaskName = None,
    *,
    model: Model,
    columns: Columns,
) -> None:
    """Score a prediction file, or the model itself, against gold labels."""
    from hybrid.detector import Detector
    from hybrid.encoder.adapter import Adapter
    from hybrid.evaluation.metrics import calibration_error
    from hybrid.evaluation.summary import align, as_text, summarise
    from hybrid.formats import read_labelled
    from hybrid.progress import log, progress
    from hybrid.training.data import task_for

    reading = columns.reading(model.lang)
    loaded = task_for(task, [gold], reading)
    records = read_labelled(gold, loaded, reading, need_text=predictions is None)
    if predictions:
        given = align(records, read_labelled(predictions, loaded, need_text=False), str(predictions))
        summary = summarise(loaded, records, [row.labels for row in given], [row.status for row in given])
    else:
        if model.adapter and Adapter.load(model.adapter).training.get("submission_only"):
            raise InputError(
                f"{model.adapter}: trained with --refit-with, so it has seen the texts that would score it"
            )
        detector = Detector.load(loaded, **model.settings())
        results, scores = zip(*progress(detector.stream_scored(records), "Labelling", total=len(records)), strict=True)
        summary = summarise(loaded, records, [row.labels for row in results], [row.status for row in results])
        summary["calibration_error"] = calibration_error(loaded, loaded.matrix([row.labels for row in records]), scores)
        if detector.cascade:
            log.info("%s", detector.cascade.summary())
    print(json.dumps(summary, indent=1, ensure_ascii=False) if as_json else as_text(summary))
