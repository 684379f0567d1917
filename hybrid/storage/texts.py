"""The labelled texts that an index or a calibration keeps, so that it can be rebuilt for a newer model."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from hybrid.records import Record

TEXTS = "texts.jsonl"


def dump_texts(records: Iterable[Record]) -> bytes:
    rows = ({"id": item.id, "text": item.text, "labels": item.labels, "lang": item.lang} for item in records)
    return b"".join(json.dumps(row, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n" for row in rows)


class StoredTexts(Sequence[Record]):
    """Parses a row only when it is asked for, since an index may hold millions."""

    def __init__(self, content: bytes, origin: str) -> None:
        self._content, self._origin = content, origin

    @cached_property
    def _ends(self) -> np.ndarray:
        return np.flatnonzero(np.frombuffer(self._content, np.uint8) == ord("\n")) + 1

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, row: Any) -> Any:
        stored = json.loads(self._content[self._ends[row - 1] if row else 0 : self._ends[row]])
        origin = f"{self._origin}, text {row + 1}"
        return Record(stored["id"], stored["text"], tuple(stored["labels"]), stored["lang"], origin=origin)
