"""The settings of a training run."""

from dataclasses import dataclass
from typing import get_args

from hybrid.errors import InputError
from hybrid.text.cleaning import LineBreaks

LORA_RATE = 4e-4
FULL_RATE = 5e-5


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = 6
    # Training stops after this many validation checks in a row without a gain.
    patience: int = 2
    checks_per_epoch: int = 1
    rate: float | None = None
    rank: int = 32
    window: int = 256
    batch_tokens: int = 1024
    seed: int = 0
    # Train every weight of the base in place of LoRA.
    full: bool = False
    # Train on the gold labels as given, without their ancestors.
    flat: bool = False
    line_breaks: LineBreaks = "newline"

    def __post_init__(self) -> None:
        for name in ("epochs", "patience", "checks_per_epoch", "rank", "batch_tokens"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}")
        if self.window < 16:
            raise InputError(f"the window must hold at least 16 tokens, not {self.window}")
        if self.rate is not None and not 0 < self.rate < 1:
            raise InputError(f"the learning rate must lie between 0 and 1, not {self.rate}")
        if self.line_breaks not in get_args(LineBreaks):
            raise InputError(f"line breaks must be one of {', '.join(get_args(LineBreaks))}, not {self.line_breaks!r}")

    @property
    def peak_rate(self) -> float:
        return self.rate or (FULL_RATE if self.full else LORA_RATE)
