"""The one pipeline behind the command, the Python API, the server and Ray workers."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hybrid.assembly import Assembly
from hybrid.decoder import cap_by_parents, decode
from hybrid.encoder.encoder import TokenEvidence
from hybrid.errors import InputError
from hybrid.evidence import explained
from hybrid.fusion import Voter
from hybrid.progress import log
from hybrid.records import MAX_TEXT_CHARACTERS, Neighbour, Record, Result
from hybrid.retriever.index import Index
from hybrid.scorer import Scorer
from hybrid.storage.artefact import fingerprint
from hybrid.storage.corrections import Corrections
from hybrid.storage.workspace import ALL_LANGUAGES, Workspace
from hybrid.taxonomy import Task, load_task
from hybrid.text.cleaning import clean
from hybrid.text.language import detect_language, normalise_language
from hybrid.tuning import PriorFit

CHUNK_TEXTS = 1024
CHUNK_CHARACTERS = 500_000
# The LLM's budget is spent on the most doubtful of this many texts at a time.
LLM_CHUNK_TEXTS = 20_000
CORRECTION_FIT = PriorFit(cutoff=0.8, temperature=0.05, weights=[0.8])


@dataclass
class _Row:
    """A record on its way through the pipeline. It is `settled` when no later stage may change its scores."""

    record: Record
    scores: np.ndarray
    threshold: float
    status: str | None
    settled: bool
    neighbours: list[Neighbour] | None = None
    tokens: TokenEvidence | None = None


class Detector:
    """Names the techniques in texts. Make one with `load`; it may be shared between threads."""

    def __init__(
        self,
        assembly: Assembly,
        lang: str | None = None,
        precision: float | None = None,
        cascade: Any = None,
        translator: Any = None,
    ) -> None:
        self.task, self.workspace = assembly.task, assembly.workspace
        self.lang, self.cascade = lang, cascade
        self.corrections = Corrections(self.workspace.corrections(self.task.name), self.task)
        self._embedder, self._translator = assembly.embedder, translator
        self._scorers = assembly.scorers()
        self.thresholds = {key: scorer.threshold(precision) for key, scorer in self._scorers.items()}
        main = next(key for key in (lang, ALL_LANGUAGES, *self._scorers) if key in self._scorers)
        self.tuning, self.threshold = self._scorers[main].tuning, self.thresholds[main]
        self._lock = threading.RLock()
        self._corrections_version: Hashable = object()
        self._corrected: dict[str, np.ndarray] = {}
        self._correction_voter: Voter | None = None
        self._refresh_corrections()
        used = [*assembly.folders_in_use, *([self.workspace.corrections(self.task.name)] if self._corrected else [])]
        if used:
            log.info("Using %s.", ", ".join(map(str, used)))

    @classmethod
    def load(
        cls,
        task: str | Path | Task = "memes",
        *,
        preset: str = "fast",
        lang: str | None = None,
        workspace: str | Path | None = None,
        adapter: str | Path | None = None,
        cache: bool = True,
        precision: float | None = None,
        llm: str | None = None,
        llm_url: str | None = None,
        llm_budget: float = 0.2,
        translator: str | None = None,
    ) -> "Detector":
        """The arguments are the options of `hybrid predict`; see docs/python.md."""
        if llm_url and not llm:
            raise InputError("--llm-url needs --llm, the name of the model at that endpoint")
        lang = normalise_language(lang) if lang else None
        loaded, folder = load_task(task), Workspace.open(workspace)
        assembly = Assembly(loaded, folder, preset, Path(adapter) if adapter else None, cache=cache)
        cascade = engine = None
        if llm:
            from hybrid.llm.cascade import Cascade

            cascade = Cascade.load(loaded, llm, llm_url, budget=llm_budget, workspace=folder, cache=cache)
        if translator:
            from hybrid.translation import load_translator

            engine = load_translator(translator, cache=cache, llm=llm, llm_url=llm_url, workspace=folder)
        return cls(assembly, lang, precision, cascade, engine)

    def predict(
        self, texts: Iterable[str | Record], *, explain: bool = False, threshold: float | None = None
    ) -> list[Result]:
        """One result per text, in order. Plain strings get ids from 1."""
        return list(self.stream(texts, explain=explain, threshold=threshold))

    def stream(
        self, texts: Iterable[str | Record], *, explain: bool = False, threshold: float | None = None
    ) -> Iterator[Result]:
        """Like `predict`, in flat memory."""
        return (result for result, _ in self.stream_scored(texts, explain=explain, threshold=threshold))

    def stream_scored(
        self, texts: Iterable[str | Record], *, explain: bool = False, threshold: float | None = None
    ) -> Iterator[tuple[Result, np.ndarray]]:
        """Each result with its final scores, in the order of `task.nodes`."""
        if isinstance(texts, str):
            raise InputError('give a list of texts, as in predict(["..."])')
        records: Iterable[Record] = (_as_record(text, number) for number, text in enumerate(texts, 1))
        if self._translator:
            records = self._translator.translate_records(records, "en", self.lang)
        scale = LLM_CHUNK_TEXTS // CHUNK_TEXTS + 1 if self.cascade else 1
        for chunk in _chunks(records, scale):
            rows = self._rows(chunk, explain)
            if self.cascade:
                self._second_opinion([row for row in rows if not row.settled], threshold)
            yield from self._results(rows, explain, threshold)

    def scores(self, records: Sequence[Record]) -> np.ndarray:
        """The fused texts x nodes matrix, before any LLM. Its columns are `task.nodes`."""
        return self.scores_and_thresholds(records)[0]

    def scores_and_thresholds(self, records: Sequence[Record]) -> tuple[np.ndarray, np.ndarray]:
        """`scores`, and a column of thresholds: a language with its own adapter or calibration has its own."""
        rows = self._rows(records, False)
        return np.array([row.scores for row in rows]).reshape(-1, len(self.task.nodes)), _thresholds(rows)

    def neighbours(self, records: Sequence[Record]) -> list[list[Neighbour]]:
        return [row.neighbours or [] for row in self._rows(records, True)]

    def identity(self) -> str:
        """Equal for two detectors that were loaded from the same model and workspace."""
        parts = {key: (scorer.identity, scorer.calibration is not None) for key, scorer in self._scorers.items()}
        return fingerprint(parts, self.thresholds, [(row.text, row.labels) for row in self.corrections.current()])

    def _rows(self, records: Sequence[Record], explain: bool) -> list[_Row]:
        nothing = np.zeros(len(self.task.nodes), np.float32)
        rows = [_Row(record, nothing, self.threshold, record.status, not record.text.strip()) for record in records]
        by_scorer: dict[str, dict[str, list[_Row]]] = defaultdict(lambda: defaultdict(list))
        with self._lock:
            self._refresh_corrections()
            for row in rows:
                if not row.settled:
                    by_scorer[self._scorer_key(row.record)][row.record.text].append(row)
            for key, by_text in by_scorer.items():
                for chunk in _chunks((copies[0].record for copies in by_text.values()), 1):
                    self._score(self._scorers[key], self.thresholds[key], chunk, by_text, explain)
        return rows

    def _score(
        self, scorer: Scorer, threshold: float, chunk: list[Record], by_text: dict[str, list[_Row]], explain: bool
    ) -> None:
        texts = [record.text for record in chunk]
        reading = scorer.read(texts, explain=explain, corrections=self._correction_voter)
        for number, text in enumerate(texts):
            corrected = self._corrected.get(clean(text)) if self._corrected else None
            for row in by_text[text]:
                row.scores = reading.scores[number] if corrected is None else corrected
                row.threshold, row.settled = threshold, corrected is not None
                row.neighbours = reading.neighbours[number] if reading.neighbours else None
                row.tokens = reading.tokens[number] if reading.tokens else None

    def _scorer_key(self, record: Record) -> str:
        if len(self._scorers) == 1:
            return next(iter(self._scorers))
        lang = record.lang or self.lang or detect_language(record.text)
        for key in (lang, ALL_LANGUAGES):
            if key in self._scorers:
                return str(key)
        raise InputError(
            f"{record.place}: its language ({lang or 'unknown'}) has no adapter for '{self.task.name}'. "
            f"Pass --lang with one of {', '.join(self._scorers)}, or train an adapter without --lang"
        )

    def _refresh_corrections(self) -> None:
        version = self.corrections.version()
        if version != self._corrections_version:
            records = self.corrections.current()
            index = Index.build(records, self.task, self._embedder, "workspace") if records else None
            labels = index.labels.astype(np.float32) if index else ()
            self._corrected = {clean(record.text): row for record, row in zip(records, labels, strict=True)}
            self._correction_voter = Voter(index, CORRECTION_FIT) if index else None
            self._corrections_version = version

    def _second_opinion(self, rows: list[_Row], threshold: float | None) -> None:
        if rows:
            records, scores = [row.record for row in rows], np.array([row.scores for row in rows])
            scores, statuses = self.cascade.revise(records, scores, threshold or _thresholds(rows), self.neighbours)
            for row, revised, status in zip(rows, scores, statuses, strict=True):
                row.scores, row.status = revised, "; ".join(filter(None, [row.status, status])) or None

    def _results(self, rows: list[_Row], explain: bool, threshold: float | None) -> Iterator[tuple[Result, np.ndarray]]:
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"the threshold must lie above 0 and at most 1, not {threshold}")
        scores = cap_by_parents(self.task, np.array([row.scores for row in rows]))
        chosen = decode(self.task, scores, threshold or _thresholds(rows))
        for row, own_scores, own in zip(rows, scores, chosen, strict=True):
            result = Result(row.record, self.task.names(own), row.status)
            if explain:
                result = explained(self.task, result, own_scores, row.neighbours, row.tokens)
            yield result, own_scores


def _thresholds(rows: list[_Row]) -> np.ndarray:
    return np.array([row.threshold for row in rows])[:, None]


def _as_record(text: str | Record, number: int) -> Record:
    record = text if isinstance(text, Record) else Record(number, text)
    if not isinstance(record.text, str):
        raise InputError(f"{record.place}: a text must be a string, not {type(record.text).__name__}")
    if len(record.text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{record.place}: longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")
    return record


def _chunks(records: Iterable[Record], scale: int) -> Iterator[list[Record]]:
    """Bounded in both texts and characters, so that memory does not depend on how long the texts are."""
    chunk, characters = [], 0
    for record in records:
        chunk.append(record)
        characters += len(record.text)
        if len(chunk) >= CHUNK_TEXTS * scale or characters >= CHUNK_CHARACTERS * scale:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
