"""A trained adapter and its heads, as stored on disk.

Weights are named `lora.<module>.A` and `.B` (or `full.<parameter>` after full fine-tuning), and
`nodes.<task>.weight`, `.bias`, `spans.<task>.weight` and `.bias` for the heads.
"""

import hashlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from hybrid.errors import ArtefactError
from hybrid.hub import BaseModel, fetch_model
from hybrid.storage.artefact import fingerprint, load_artefact, save_artefact
from hybrid.taxonomy import Task
from hybrid.text.cleaning import LineBreaks
from hybrid.tuning import Tuning

WEIGHTS = "weights.safetensors"


@dataclass(frozen=True)
class Head:
    nodes: list[str]
    taxonomy: str
    tuning: Tuning = field(default_factory=Tuning)
    # The nodes whose span output was trained on marked spans.
    span_nodes: list[str] = field(default_factory=list)
    flat: bool = False


@dataclass(frozen=True)
class Adapter:
    base: str
    revision: str
    window: int
    line_breaks: LineBreaks
    heads: dict[str, Head]
    weights: dict[str, np.ndarray]
    # False when nothing in the adapter comes from the shipped weights.
    research_only: bool = True
    training: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Adapter":
        artefact = load_artefact(folder, "adapter")
        heads = {
            name: Head(**{**head, "tuning": Tuning.from_dict(head["tuning"])})
            for name, head in artefact.settings["heads"].items()
        }
        return cls(**{**artefact.settings, "heads": heads}, weights=safetensors.numpy.load(artefact.files[WEIGHTS]))

    def save(self, folder: Path) -> None:
        names = ("base", "revision", "window", "line_breaks", "research_only", "training")
        settings = {name: getattr(self, name) for name in names}
        settings["heads"] = {name: asdict(head) for name, head in self.heads.items()}
        save_artefact(folder, "adapter", settings, {WEIGHTS: safetensors.numpy.save(self.weights)})

    @cached_property
    def identity(self) -> str:
        """Changes whenever the encoder's output for some text could."""
        digest = hashlib.sha256()
        for name in sorted(self.weights):
            digest.update(name.encode() + self.weights[name].tobytes())
        return fingerprint(self.base, self.revision, self.window, self.line_breaks, digest.hexdigest())

    def base_model(self) -> BaseModel:
        base = fetch_model(self.base, self.revision)
        if base.revision != self.revision:
            raise ArtefactError(f"{self.base}: these are no longer the weights that the adapter was trained on")
        return base

    def head(self, task: Task, folder: Path) -> Head:
        if task.name not in self.heads:
            raise ArtefactError(f"{folder}: this adapter is for {' and '.join(self.heads)}, not for '{task.name}'")
        if self.heads[task.name].taxonomy != task.fingerprint:
            raise ArtefactError(
                f"{folder}: the labels or parents of '{task.name}' have changed since this adapter was trained. "
                "Train it again, or restore the task file"
            )
        return self.heads[task.name]

    def linear(self, kind: str, task: str) -> tuple[np.ndarray, np.ndarray]:
        """The weight and bias of a task's `nodes` or `spans` head."""
        weight, bias = (self.weights[f"{kind}.{task}.{part}"].astype(np.float32) for part in ("weight", "bias"))
        return weight, bias
