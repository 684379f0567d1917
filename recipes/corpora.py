"""Reads the research corpora, and keeps each split to its purpose."""

import ast
import csv
import json
import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hybrid.formats.semeval2023 import read_articles
from hybrid.records import Record, Span
from hybrid.taxonomy import load_task
from hybrid.taxonomy.task import fold
from hybrid.text.cleaning import clean

MEMES, NEWS = load_task("memes"), load_task("news")
NEWS_FOLDERS = {"en": "en", "fr": "fr", "de": "ge", "it": "it", "pl": "po", "ru": "ru"}
MEME_TRANSLATIONS = ("bg", "mk", "ar")
MODEL_WRITTEN = Path(__file__).with_name("texts")
VALIDATION_EVERY = 10
SLAVIC_HELD_OUT_EVERY = 5


def model_written(name: str) -> list[Record]:
    return _records(_json_lines(MODEL_WRITTEN / f"{name}.jsonl"))


def joined(records: Sequence[Record], seed: int) -> Iterator[str]:
    """Longer texts, each made of 2 to 12 of the records in one language."""
    generator = random.Random(seed)
    for lang in sorted({str(record.lang) for record in records}):
        texts = [record.text for record in records if record.lang == lang]
        generator.shuffle(texts)
        while len(texts) > 1:
            count = generator.randint(2, 12)
            yield generator.choice(" \n").join(texts[:count])
            del texts[:count]


def as_memes(record: Record) -> Record:
    """A news row under the nearest meme labels, which the task files list as aliases."""

    def nearest(label: str) -> str | None:
        unlisted = {"Appeal_to_Hypocrisy": "Whataboutism", "Consequential_Oversimplification": "Simplification"}
        return MEMES.find(unlisted.get(label, label))

    labels = tuple(dict.fromkeys(filter(None, map(nearest, record.labels or ()))))
    if record.spans is None:
        return replace(record, labels=labels)
    spans = tuple(replace(span, label=label) for span in record.spans if (label := nearest(span.label)))
    return replace(record, labels=labels, spans=spans)


@dataclass
class Corpora:
    folder: Path

    def memes(self, split: str, lang: str = "en") -> list[Record]:
        """`train`, `validation` or `dev`. Train loses the texts that the other two also hold."""
        records = self._memes_as_published(split, lang)
        return [record for record in records if split != "train" or record.id not in self._repeated_train_ids]

    def memes_2021(self, split: str) -> list[Record]:
        """`training`, `dev` or `test`, with spans and without the texts that recur in 2024."""
        records = []
        for row in json.loads((self.folder / "semeval2021" / f"{split}_set_task2.txt").read_bytes()):
            spans = tuple(Span(span["start"], span["end"], span["technique"]) for span in row["labels"])
            labels = tuple(dict.fromkeys(span.label for span in spans))
            records.append(Record(f"2021-{row['id']}", row["text"], labels, "en", spans))
        recurring = self._meme_keys("train", "validation", "dev")
        return [record for record in records if _key(record) not in recurring]

    def news(self, split: str, langs: Iterable[str] = NEWS_FOLDERS) -> list[Record]:
        """`dev`, or the official train set cut by article into `train` and `validation`."""
        name = f"{'dev' if split == 'dev' else 'train'}-articles-subtask-3"
        return [
            record
            for lang in langs
            for record in read_articles(self.folder / "semeval2023" / NEWS_FOLDERS[lang] / name, lang)
            if split == "dev" or (zlib.crc32(record.group.encode()) % VALIDATION_EVERY == 0) == (split == "validation")
        ]

    def slavic(self, *, held_out: bool) -> list[Record]:
        records = []
        for path in sorted(self.folder.glob("slavic/*/*.csv")):
            with path.open(encoding="utf-8", newline="") as file:
                for row in csv.DictReader(file):
                    labels = tuple(label for label in ast.literal_eval(row["techniques"]) if NEWS.find(label))
                    name, lang = row["filename"], path.parent.name.lower()
                    records.append(Record(f"{name}:{row['start']}", row["content"], labels, lang, article=name))
        reserved = set(sorted({record.group for record in records})[SLAVIC_HELD_OUT_EVERY - 1 :: SLAVIC_HELD_OUT_EVERY])
        return [record for record in records if (record.group in reserved) == held_out]

    def arabic(self, split: str) -> list[Record]:
        """`train`, `dev` or `test` of ArAIEval."""
        return [
            Record(
                f"araieval-{row['id']}",
                row["text"],
                tuple(label for label in row["labels"] if label != "no_technique"),
                "ar",
                columns={"type": row["type"]},
            )
            for row in _json_lines(self.folder / "araieval2023" / f"task1B_{split}.jsonl")
        ]

    def meme_stand_ins(self) -> dict[str, list[Record]]:
        """Held-out texts of other communities, under the meme labels."""
        arabic = self.arabic("dev") + self.arabic("test")
        return {
            "2021 memes": self.memes_2021("dev") + self.memes_2021("test"),
            "Arabic tweets": [as_memes(record) for record in arabic if record.columns["type"] == "tweet"],
            "Bulgarian debates": [as_memes(record) for record in self.slavic(held_out=True) if record.lang == "bg"],
            "Model-written memes": model_written("local_check"),
        }

    def _memes_as_published(self, split: str, lang: str) -> list[Record]:
        english = "dev_subtask1_en.json" if split == "dev" else f"{split}.json"
        name = english if lang == "en" else f"translated/{split}_{lang}.json"
        return _records(json.loads((self.folder / "semeval2024" / name).read_bytes()))

    def _meme_keys(self, *splits: str) -> set[str]:
        return {_key(record) for split in splits for record in self._memes_as_published(split, "en")}

    @cached_property
    def _repeated_train_ids(self) -> set[str | int]:
        reserved = self._meme_keys("validation", "dev")
        return {record.id for record in self._memes_as_published("train", "en") if _key(record) in reserved}


def _key(record: Record) -> str:
    return fold(clean(record.text))


def _json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def _records(rows: Iterable[dict]) -> list[Record]:
    return [Record(row["id"], row["text"], tuple(row["labels"]), row.get("lang", "en")) for row in rows]
