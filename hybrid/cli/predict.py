"""`hybrid predict`."""

from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns, Model
from hybrid.errors import InputError


def predict(
    source: Annotated[
        str | None, typer.Argument(metavar="[INPUT]", help="A file, a folder, or - for standard input.")
    ] = None,
    output: options.Output = None,
    text: Annotated[str | None, typer.Option("--text", help="Label this one text, and print it for a person.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add scores, paths, neighbours and spans.")] = False,
    task: options.TaskName = None,
    ray: options.Ray = None,
    *,
    model: Model,
    columns: Columns,
) -> None:
    """Label each text of a file, a folder or standard input."""
    from hybrid.cli.tally import Tally
    from hybrid.detector import Detector
    from hybrid.formats import check_output, open_source, write_results
    from hybrid.progress import progress

    settings = model.settings()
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
    opened = open_source(source, columns.reading(model.lang))
    total = opened.checked_count()
    detector = Detector.load(task or opened.default_task, **settings)
    tally = Tally(by_article=opened.is_prose and not opened.official_2023)
    if ray:
        from hybrid.cluster.jobs import predict_on_cluster

        labelled = predict_on_cluster(
            ray, detector, {**settings, "task": detector.task}, opened.records(), explain=explain
        )
    else:
        labelled = detector.stream(opened.records(), explain=explain)
    write_results(
        tally.counting(progress(labelled, "Labelling", total=total)), output, official_2023=opened.official_2023
    )
    tally.report(detector)
