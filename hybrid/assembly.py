"""Decides which stored parts serve each language, and loads them."""

from copy import copy
from dataclasses import replace
from pathlib import Path

from hybrid import shipped
from hybrid.calibration import load_calibration
from hybrid.encoder.adapter import Adapter
from hybrid.encoder.ensemble import Ensemble
from hybrid.errors import InputError
from hybrid.fusion import NEAR_COPIES_ONLY, Voter
from hybrid.retriever.embedder import Embedder
from hybrid.retriever.stored import StoredIndex
from hybrid.scorer import Scorer
from hybrid.storage.artefact import fingerprint, is_artefact
from hybrid.storage.workspace import ALL_LANGUAGES, Workspace
from hybrid.taxonomy import Task


class Assembly:
    def __init__(
        self, task: Task, workspace: Workspace, preset: str = "fast", adapter: Path | None = None, *, cache: bool = True
    ) -> None:
        self.task, self.workspace, self._cache = task, workspace, cache
        self.embedder = Embedder(shipped.embedder_folder(), cache=cache)
        self.preset_folder = shipped.adapter_folder(preset)
        self.default_adapter = self.default_index = None
        if shipped.is_built_in(task):
            self.default_adapter = self.preset_folder
            self.default_index = StoredIndex.load(shipped.index_folder(task), task, self.embedder)
        self.adapters = {ALL_LANGUAGES: adapter} if adapter else workspace.adapters(task.name)
        self.calibrations = workspace.calibrations(task.name)
        self.index_folder = workspace.index(task.name) if is_artefact(workspace.index(task.name)) else None
        self._own_index: StoredIndex | None = None
        self._encoders: dict[Path, Ensemble] = {}

    @property
    def folders_in_use(self) -> list[Path]:
        return [*self.adapters.values(), *filter(None, [self.index_folder]), *self.calibrations.values()]

    def with_adapters(self, adapters: dict[str, Path]) -> "Assembly":
        other = copy(self)
        other.adapters = adapters
        return other

    def adapter_folder(self, lang: str) -> Path | None:
        return self.adapters.get(lang) or self.adapters.get(ALL_LANGUAGES) or self.default_adapter

    def scorers(self) -> dict[str, Scorer]:
        """One for each language with parts of its own, and one for all others where anything can serve them."""
        scorers = {}
        for lang in sorted({ALL_LANGUAGES, *self.adapters, *self.calibrations}):
            if scorer := self.scorer(lang):
                folder = self.calibrations.get(lang) or self.calibrations.get(ALL_LANGUAGES)
                scorers[lang] = replace(scorer, calibration=load_calibration(folder, scorer)) if folder else scorer
        if not scorers:
            raise self.nothing_to_predict_with()
        return scorers

    def nothing_to_predict_with(self) -> InputError:
        return InputError(
            f"{self.workspace.root.resolve()}: no index or adapter for the task '{self.task.name}' is here. "
            "Run build-index or train-lora with this --task first"
        )

    def scorer(self, lang: str) -> Scorer | None:
        """Everything for `lang` but its calibration."""
        folder = self.adapter_folder(lang)
        if self.index_folder and self._own_index is None:
            self._own_index = StoredIndex.load(self.index_folder, self.task, self.embedder)
        own = self._own_index
        if folder is None:
            if own is None:
                return None
            voter = Voter(own.index, own.alone.prior or NEAR_COPIES_ONLY)
            return Scorer(self.task, None, self.embedder, (voter,), own.alone, own.identity)
        scorer = self.encoder_scorer(self.encoder(folder))
        if own is None:
            return scorer
        voters = (*scorer.voters, Voter(own.index, own.beside or NEAR_COPIES_ONLY))
        return replace(scorer, voters=voters, identity=fingerprint(scorer.identity, own.identity))

    def encoder(self, folder: Path) -> Ensemble:
        if folder not in self._encoders:
            adapter, partners = Adapter.load(folder), shipped.partners(folder, self.task)
            self._encoders[folder] = Ensemble(adapter, self.task, folder, partners, cache=self._cache)
        return self._encoders[folder]

    def encoder_scorer(self, encoder: Ensemble) -> Scorer:
        """The encoder with the shipped index, if it was tuned beside that."""
        tuning, default = encoder.head.tuning, self.default_index
        if default is None or tuning.prior is None:
            return Scorer(self.task, encoder, self.embedder, (), tuning, encoder.identity)
        identity = fingerprint(encoder.identity, default.identity)
        return Scorer(self.task, encoder, self.embedder, (Voter(default.index, tuning.prior),), tuning, identity)
