"""Saves a run's weights, optimiser and position, so that it resumes exactly after an interruption."""

import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

import safetensors.torch
import torch

from hybrid.encoder.backbone import assign
from hybrid.progress import log
from hybrid.storage.artefact import is_artefact, load_artefact, save_artefact

STATE = "state.safetensors"
MOMENTS = ("step", "exp_avg", "exp_avg_sq")


@dataclass
class Position:
    step: int = 0
    best_step: int = 0
    best_f1: float = -1.0
    checks_without_gain: int = 0
    history: list[float] = field(default_factory=list)


@dataclass
class Checkpoint:
    """`run` is a fingerprint of the data and settings; another run's checkpoint is not resumed."""

    folder: Path
    run: str
    parameters: dict[str, torch.Tensor]
    optimiser: torch.optim.Optimizer
    position: Position = field(default_factory=Position)
    best: dict[str, torch.Tensor] = field(default_factory=dict)

    def keep_as_best(self) -> None:
        self.best = {
            name: value.detach().to("cpu", torch.float16, copy=True) for name, value in self.parameters.items()
        }

    def save(self) -> None:
        tensors = {f"best/{name}": value for name, value in self.best.items()}
        for name, parameter in self.parameters.items():
            tensors[f"now/{name}"] = parameter.detach().cpu()
            tensors |= {f"{key}/{name}": value.cpu() for key, value in self.optimiser.state.get(parameter, {}).items()}
        settings = {"run": self.run, "position": asdict(self.position)}
        save_artefact(self.folder, "checkpoint", settings, {STATE: safetensors.torch.save(tensors)})

    def resume(self) -> None:
        if not is_artefact(self.folder):
            return
        stored = load_artefact(self.folder, "checkpoint")
        if stored.settings["run"] != self.run:
            log.info("%s is from other data or settings, so training starts afresh.", self.folder)
            return
        tensors = safetensors.torch.load(stored.files[STATE])
        assign(self.parameters, {name: tensors[f"now/{name}"] for name in self.parameters})
        for name, parameter in self.parameters.items():
            if f"step/{name}" in tensors:
                self.optimiser.state[parameter] = {
                    key: tensors[f"{key}/{name}"].to(parameter.device, copy=True) for key in MOMENTS
                }
        self.best = {name[len("best/") :]: value for name, value in tensors.items() if name.startswith("best/")}
        self.position = Position(**stored.settings["position"])
        log.info("Resuming from step %d.", self.position.step)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
