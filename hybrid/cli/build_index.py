"""`hybrid build-index`."""

from functools import partial
from typing import Annotated

import typer

from hybrid.cli import options
from hybrid.cli.groups import Columns


def build_index(
    data: options.Data = None,
    afresh: Annotated[bool, typer.Option("--afresh", help="Replace the index instead of extending it.")] = False,
    task: options.TaskName = None,
    lang: options.Lang = None,
    preset: options.Preset = "fast",
    workspace: options.WorkspaceFolder = None,
    no_cache: options.NoCache = False,
    ray: options.Ray = None,
    *,
    columns: Columns,
) -> None:
    """Build or extend the workspace's index of labelled texts. They take effect with no training."""
    from hybrid.assembly import Assembly
    from hybrid.progress import log
    from hybrid.retriever.stored import holds_own_texts
    from hybrid.storage.workspace import Workspace
    from hybrid.training.data import data_paths, read_data, starter_data, task_for
    from hybrid.training.indexing import extend_index

    folder, reading = Workspace.open(workspace, create=True), columns.reading(lang)
    paths = data_paths(data, folder)
    loaded = task_for(task, paths, reading)
    if paths or holds_own_texts(folder.index(loaded.name)):
        records, source = read_data(paths, loaded, reading), "workspace"
    else:
        records, source = starter_data(loaded, folder), "starter"
    assembly = Assembly(loaded, folder, preset, cache=not no_cache)
    embed = None
    if ray:
        from hybrid.cluster.jobs import embed_on_cluster

        embed = partial(embed_on_cluster, ray, cache=not no_cache)
    stored = extend_index(assembly, records, source, afresh=afresh and bool(paths), embed=embed)
    embedded = "" if ray else f"; {assembly.embedder.computed:,} had to be embedded"
    log.info("%s holds %s texts%s.", folder.index(loaded.name), f"{stored.index.search.size:,}", embedded)
