"""Trains and scores one row of the recipe, through the product's own pipeline."""

import random
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hybrid import Detector
from hybrid.assembly import Assembly
from hybrid.evaluation.summary import summarise
from hybrid.hub import fetch_model
from hybrid.records import Record
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import load_task
from hybrid.training import balancing
from hybrid.training.adapting import train_adapter
from hybrid.training.data import split
from hybrid.training.settings import TrainingSettings
from hybrid.translation import load_translator
from recipes.corpora import NEWS_FOLDERS, Corpora


@dataclass
class Experiment:
    corpora: Corpora
    translator: str | None
    runs: Path

    def run(self, row: dict[str, Any]) -> dict[str, list[float]]:
        """The F1 on each of the row's test sets, once per partition."""
        fetch_model(row["base"])  # A base that cannot be had should fail before any translating.
        task, workspace = load_task(row["task"]), Workspace.open(self.runs / "workspace", create=True)
        assembly = Assembly(task, workspace)
        tests = {name: self._records(task.name, *name.split()) for name in row.get("scored", row["paper"])}
        scores: dict[str, list[float]] = {name: [] for name in tests}
        for seed in range(row.get("partitions", 1)):
            settings = TrainingSettings(**row["settings"], seed=seed)
            training, validation = self._partition(row, seed)
            adapter = train_adapter(
                assembly, training, validation, settings, self.runs / "checkpoint", base=row["base"], from_scratch=True
            )
            assert adapter
            adapter.save(self.runs / "adapter")
            detector = Detector.load(task, workspace=workspace.root, adapter=self.runs / "adapter", cache=False)
            for name, gold in tests.items():
                labels = [result.labels for result in detector.predict(gold)]
                scores[name].append(round(summarise(task, gold, labels, [])["f1"], 4))
        return scores

    def _partition(self, row: dict[str, Any], seed: int) -> tuple[list[Record], list[Record]]:
        if row["task"] == "memes":
            training = self._records("memes", "train", row["train"])
            validation = self._records("memes", "validation", row["validate"])
        else:
            training, validation = split(self._records("news", "train", row["train"]), None, seed)
        if row.get("enrich"):
            lang, arrow, target = row["train"].partition(">")
            others = (other + arrow + target for other in NEWS_FOLDERS if other != lang)
            donors = [record for other in others for record in self._records("news", "train", other)]
            training = balancing.enrich(training, donors)
        if row.get("drop"):
            training = balancing.drop_unlabelled(balancing.drop_frequent(training, seed))
        return random.Random(seed).sample(training, int(len(training) * row.get("share", 1))), validation

    def _records(self, task: str, part: str, language: str) -> list[Record]:
        lang, _, target = language.partition(">")
        if task == "memes":
            records = self.corpora.memes(part, lang)
        else:
            records = self.corpora.news(part, [lang]) + (
                self.corpora.news("validation", [lang]) if part == "train" else []
            )
        if target in ("", lang):
            return records
        translated = load_translator(self.translator).translate_records(records, target, lang)
        return [replace(record, spans=None) for record in translated]
