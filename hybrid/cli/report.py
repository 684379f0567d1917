"""`hybrid report`."""

from pathlib import Path
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.errors import InputError


def report(
    source: options.Input,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path("report.html"),
    task: options.TaskName = None,
    lang: options.Lang = None,
    preset: options.Preset = "fast",
    precision: options.Precision = None,
    workspace: options.WorkspaceFolder = None,
    adapter: options.AdapterFolder = None,
    no_cache: options.NoCache = False,
    llm: options.Llm = None,
    llm_url: options.LlmUrl = None,
    llm_budget: options.LlmBudget = 0.2,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """Label the texts and write one offline page of charts and highlighted texts."""
    from hybrid.cli.tally import Tally
    from hybrid.detector import Detector
    from hybrid.formats import ReadOptions, open_source
    from hybrid.progress import log, progress
    from hybrid.report.writing import write_report

    if output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a report is one file whose name ends in .html")
    options.refuse_overwriting(source, output)
    opened = open_source(source, ReadOptions(text_column, id_column, encoding, lang))
    detector = Detector.load(
        task or opened.default_task,
        preset=preset,
        lang=lang,
        workspace=workspace,
        adapter=adapter,
        cache=not no_cache,
        precision=precision,
        llm=llm,
        llm_url=llm_url,
        llm_budget=llm_budget,
    )
    tally = Tally(by_article=False)
    labelled = progress(detector.stream(opened.records(), explain=True), "Labelling")
    title = "standard input" if source == "-" else Path(source).absolute().name
    write_report(tally.counting(labelled), detector, output, title)
    tally.report(detector)
    log.info("Wrote %s. Open it in a browser; it needs no network.", output)
