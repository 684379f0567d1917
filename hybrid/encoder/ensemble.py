"""Averages the scores of several encoders, which err on different texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hybrid.encoder.adapter import Adapter
from hybrid.encoder.encoder import Encoder, TokenEvidence
from hybrid.storage.artefact import fingerprint
from hybrid.taxonomy import Task
from hybrid.text.language import detect_language


@dataclass(frozen=True)
class Partner:
    adapter: Adapter
    english_only: bool = False


class Ensemble(Encoder):
    """The leading adapter gives the tuning and the highlights."""

    def __init__(
        self, adapter: Adapter, task: Task, folder: Path, partners: Sequence[Partner], *, cache: bool = True
    ) -> None:
        super().__init__(adapter, task, folder, cache=cache)
        self._partners = [
            (Encoder(partner.adapter, task, folder, cache=cache), partner.english_only) for partner in partners
        ]
        if self._partners:
            self.identity = fingerprint(self.identity, [(encoder.identity, only) for encoder, only in self._partners])

    @property
    def base_names(self) -> list[str]:
        return [self.base.name, *(encoder.base.name for encoder, _ in self._partners)]

    def scores(self, texts: Sequence[str]) -> np.ndarray:
        return self._averaged(texts, super().scores(texts))

    def scores_with_evidence(self, texts: Sequence[str]) -> tuple[np.ndarray, list[TokenEvidence]]:
        scores, evidence = super().scores_with_evidence(texts)
        return self._averaged(texts, scores), evidence

    def _averaged(self, texts: Sequence[str], own: np.ndarray) -> np.ndarray:
        total, voices = own.copy(), np.ones((len(texts), 1), np.float32)
        for encoder, english_only in self._partners:
            rows = [row for row, text in enumerate(texts) if not english_only or _may_be_english(text)]
            total[rows] += encoder.scores([texts[row] for row in rows])
            voices[rows] += 1
        return np.asarray(total / voices)


def _may_be_english(text: str) -> bool:
    """A caption is often too short to tell; then its letters decide."""
    language = detect_language(text)
    return language == "en" if language else "".join(filter(str.isalpha, text)).isascii()
