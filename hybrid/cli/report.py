"""`hybrid report`."""

from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns, Model
from hybrid.errors import InputError


def report(
    source: options.Input,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path("report.html"),
    task: options.TaskName = None,
    *,
    model: Model,
    columns: Columns,
) -> None:
    """Label the texts and write one offline page of charts and highlighted texts."""
    from hybrid.cli.tally import Tally
    from hybrid.detector import Detector
    from hybrid.formats import open_source
    from hybrid.progress import log, progress
    from hybrid.report.writing import write_report

    if output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a report is one file whose name ends in .html")
    options.refuse_overwriting(source, output)
    opened = open_source(source, columns.reading(model.lang))
    total = opened.checked_count()
    detector = Detector.load(task or opened.default_task, **model.settings())
    tally = Tally(by_article=False)
    labelled = progress(detector.stream(opened.records(), explain=True), "Labelling", total=total)
    title = "standard input" if source == "-" else Path(source).absolute().name
    write_report(tally.counting(labelled), detector, output, title)
    tally.report(detector)
    log.info("Wrote %s. Open it in a browser; it needs no network.", output)
