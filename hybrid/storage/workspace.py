"""Where a user's indexes, adapters, calibrations and corrections live."""

from dataclasses import dataclass
from pathlib import Path

from hybrid.errors import InputError
from hybrid.storage.artefact import is_artefact

ALL_LANGUAGES = "all"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def open(cls, root: str | Path | None = None, *, create: bool = False) -> "Workspace":
        folder = Path(root or ".").expanduser()
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        if not folder.is_dir():
            raise InputError(f"{folder}: the workspace is not an existing folder")
        return cls(folder)

    @property
    def data(self) -> Path:
        return self.root / "data"

    def index(self, task: str) -> Path:
        return self.root / "indexes" / task

    def adapter(self, task: str, lang: str | None) -> Path:
        return self.root / "adapters" / task / (lang or ALL_LANGUAGES)

    def trial(self, task: str, lang: str | None) -> Path:
        """An adapter here is used only through `--adapter`."""
        return self.root / "adapters" / task / "trials" / (lang or ALL_LANGUAGES)

    def previous(self, task: str, lang: str | None) -> Path:
        return self.root / "adapters" / task / "previous" / (lang or ALL_LANGUAGES)

    def checkpoint(self, task: str, lang: str | None) -> Path:
        return self.root / "adapters" / task / "checkpoints" / (lang or ALL_LANGUAGES)

    def calibration(self, task: str, lang: str | None) -> Path:
        return self.root / "calibrations" / task / (lang or ALL_LANGUAGES)

    def llm_weights(self, task: str) -> Path:
        return self.root / "calibrations" / task / "llm"

    def corrections(self, task: str) -> Path:
        return self.root / "corrections" / f"{task}.sqlite"

    def adapters(self, task: str) -> dict[str, Path]:
        return _by_language(self.adapter(task, None).parent)

    def calibrations(self, task: str) -> dict[str, Path]:
        found = _by_language(self.calibration(task, None).parent)
        return {lang: folder for lang, folder in found.items() if folder != self.llm_weights(task)}


def _by_language(parent: Path) -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(parent.glob("*")) if is_artefact(folder)}
