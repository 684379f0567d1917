"""`hybrid info`."""

from hybrid import __version__
from hybrid.cli import options


def info(
    task: options.TaskName = None,
    preset: options.Preset = "fast",
    workspace: options.WorkspaceFolder = None,
    adapter: options.AdapterFolder = None,
) -> None:
    """Show the model, device, workspace and cache in use. This also checks that the workspace opens whole."""
    from hybrid.assembly import Assembly
    from hybrid.detector import Detector
    from hybrid.hardware import available_cpus
    from hybrid.storage.cache import cache_folder
    from hybrid.storage.workspace import Workspace
    from hybrid.taxonomy import load_task

    assembly = Assembly(load_task(task or "memes"), Workspace.open(workspace), preset, adapter)
    corrections = Detector(assembly).corrections.current()
    lines = {"version": __version__, "task": f"{assembly.task.name}, {len(assembly.task.nodes)} labels"}
    for lang, scorer in assembly.scorers().items():
        indexes = ", ".join(f"{voter.index.search.size:,} {voter.index.source} entries" for voter in scorer.voters)
        encoder = scorer.encoder
        lines[f"model ({lang})"] = (
            f"{encoder.folder} on {', '.join(encoder.base_names)}" if encoder else "the index alone"
        )
        lines[f"device ({lang})"] = f"{encoder.runtime if encoder else 'CPU'}; {available_cpus()} CPU threads"
        lines[f"index ({lang})"] = indexes or "none"
        lines[f"decoder ({lang})"] = f"threshold {scorer.threshold(None)}" + ", calibrated" * bool(scorer.calibration)
    cached = sum(path.stat().st_size for path in cache_folder().rglob("*") if path.is_file())
    lines["workspace"] = f"{assembly.workspace.root.resolve()}, with {len(corrections)} corrections"
    lines["cache"] = f"{cache_folder()}, {cached / 1e6:,.0f} MB"
    for name, value in lines.items():
        print(f"{name:14}{value}")
