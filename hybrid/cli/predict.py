"""`hybrid predict`."""

from typing import Annotated, Any

import typer

from hybrid.cli import options
from hybrid.errors import InputError


def predict(
    source: Annotated[
        str | None, typer.Argument(metavar="[INPUT]", help="A file, a folder, or - for standard input.")
    ] = None,
    output: options.Output = None,
    text: Annotated[str | None, typer.Option("--text", help="Label this one text, and print it for a person.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add scores, paths, neighbours and spans.")] = False,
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
    ray: options.Ray = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    encoding: options.Encoding = None,
) -> None:
    """Label each text of a file, a folder or standard input."""
    from hybrid.cli.tally import Tally
    from hybrid.detector import Detector
    from hybrid.formats import ReadOptions, check_output, open_source, write_results
    from hybrid.progress import progress

    settings: dict[str, Any] = {
        "preset": preset,
        "lang": lang,
        "workspace": workspace,
        "adapter": adapter,
        "cache": not no_cache,
        "precision": precision,
        "llm": llm,
        "llm_url": llm_url,
        "llm_budget": llm_budget,
        "translator": translator,
    }
    check_output(output)
    if source is None and text is not None:
        from hybrid.cli.terminal import print_result

        detector = Detector.load(task or "memes", **settings)
        results = detector.predict([text], explain=explain or not output)
        if output:
            write_results(results, output)
        else:
            print_result(detector.task, results[0], with_neighbours=explain)
        return
    if source is None or text is not None:
        raise InputError('give either INPUT or --text "..."')
    options.refuse_overwriting(source, output)
    opened = open_source(source, ReadOptions(text_column, id_column, encoding, lang))
    detector = Detector.load(task or opened.default_task, **settings)
    tally = Tally(by_article=opened.is_prose and not opened.official_2023)
    if ray:
        from hybrid.cluster.jobs import predict_on_cluster

        labelled = predict_on_cluster(
            ray, detector, {**settings, "task": detector.task}, opened.records(), explain=explain
        )
    else:
        labelled = detector.stream(opened.records(), explain=explain)
    write_results(tally.counting(progress(labelled, "Labelling")), output, official_2023=opened.official_2023)
    tally.report(detector)
