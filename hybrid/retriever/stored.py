"""Indexes on disk: the shipped one of averaged entries, and the workspace's with its texts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from hybrid.errors import ArtefactError
from hybrid.progress import log
from hybrid.records import Record
from hybrid.retriever.embedder import Embedder
from hybrid.retriever.index import Index
from hybrid.storage.artefact import fingerprint, is_artefact, load_artefact, save_artefact
from hybrid.storage.texts import TEXTS, StoredTexts, dump_texts
from hybrid.taxonomy import Task
from hybrid.tuning import PriorFit, Tuning


@dataclass(frozen=True)
class StoredIndex:
    """`alone` is for predicting with no encoder, and `beside` for adjusting an encoder's scores."""

    index: Index
    alone: Tuning
    beside: PriorFit | None
    identity: str = ""

    @classmethod
    def load(cls, folder: Path, task: Task, embedder: Embedder) -> "StoredIndex":
        artefact = load_artefact(folder, "index")
        settings = artefact.settings
        records = StoredTexts(artefact.files[TEXTS], str(folder)) if TEXTS in artefact.files else None
        index = None
        if (settings["taxonomy"], settings["embedder"]) == (task.fingerprint, embedder.identity):
            index = Index.from_files(artefact.files, settings["source"], records)
        if index is None:
            if records is None:
                raise ArtefactError(f"{folder}: built for another taxonomy or embedder, and it holds no texts")
            log.info("%s predates the model or task, so its texts are embedded anew; build-index saves that.", folder)
            index = Index.build(task.resolved(records), task, embedder, settings["source"])
        beside = settings["beside"] and PriorFit(**settings["beside"])
        return cls(index, Tuning.from_dict(settings["alone"]), beside, fingerprint(settings, artefact.checksums))

    def save(self, folder: Path, task: Task, embedder: Embedder) -> None:
        settings = {
            "source": self.index.source,
            "entries": self.index.search.size,
            "taxonomy": task.fingerprint,
            "embedder": embedder.identity,
            "alone": asdict(self.alone),
            "beside": self.beside and asdict(self.beside),
        }
        texts = {} if self.index.records is None else {TEXTS: dump_texts(self.index.records)}
        save_artefact(folder, "index", settings, self.index.to_files() | texts)


def stored_texts(folder: Path) -> tuple[Sequence[Record], str]:
    """The labelled texts of the index in `folder`, and their source."""
    artefact = load_artefact(folder, "index")
    return StoredTexts(artefact.files[TEXTS], str(folder)), artefact.settings["source"]


def holds_own_texts(folder: Path) -> bool:
    return is_artefact(folder) and stored_texts(folder)[1] == "workspace"
