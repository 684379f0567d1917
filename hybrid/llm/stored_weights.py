"""The fitted weight of each LLM, kept per task in the workspace."""

from hybrid.storage.artefact import folder_lock, is_artefact, load_artefact, save_artefact
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import Task

KIND = "LLM calibration"


def load_weight(workspace: Workspace, task: Task, model: str) -> float | None:
    return _weights(workspace, task).get(model)


def save_weight(workspace: Workspace, task: Task, model: str, weight: float) -> None:
    folder = workspace.llm_weights(task.name)
    with folder_lock(folder):
        weights = {**_weights(workspace, task), model: weight}
        save_artefact(folder, KIND, {"taxonomy": task.fingerprint, "weights": weights}, {})


def _weights(workspace: Workspace, task: Task) -> dict[str, float]:
    """Weights that were fitted under other labels do not count."""
    folder = workspace.llm_weights(task.name)
    if not is_artefact(folder):
        return {}
    settings = load_artefact(folder, KIND).settings
    return dict(settings["weights"]) if settings["taxonomy"] == task.fingerprint else {}
