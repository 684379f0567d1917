"""`hybrid label`."""

from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns


def label(
    source: options.Input,
    llm: Annotated[str, typer.Option("--llm", metavar="MODEL", help="The LLM, local or at --llm-url.")],
    llm_url: options.LlmUrl = None,
    output: options.Output = None,
    task: options.TaskName = None,
    lang: options.Lang = None,
    workspace: options.WorkspaceFolder = None,
    no_cache: options.NoCache = False,
    *,
    columns: Columns,
) -> None:
    """Have an LLM label texts, as data for build-index and train-lora."""
    from hybrid.detector import Detector
    from hybrid.errors import InputError
    from hybrid.formats import check_output, open_source, write_records
    from hybrid.llm.chat import load_backend
    from hybrid.llm.labeller import Labeller
    from hybrid.llm.training_data import model_labelled
    from hybrid.storage.artefact import is_artefact
    from hybrid.storage.workspace import Workspace
    from hybrid.taxonomy import load_task

    check_output(output)
    if output and output.suffix.lower() == ".txt":
        raise InputError(f"{output}: a text file has no room for labels. Write .jsonl or .csv")
    options.refuse_overwriting(source, output)
    opened = open_source(source, columns.reading(lang))
    loaded, folder = load_task(task or opened.default_task), Workspace.open(workspace)
    labeller = Labeller(loaded, load_backend(llm, llm_url), folder, cache=not no_cache)
    has_own_examples = is_artefact(folder.index(loaded.name))
    detector = Detector.load(loaded, lang=lang, workspace=workspace, cache=not no_cache) if has_own_examples else None
    write_records(model_labelled(opened.records(), labeller, detector.neighbours if detector else None), output)
