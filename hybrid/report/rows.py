"""Packs results into the compact rows that the report's script reads."""

import json
from typing import Any

from hybrid.records import Result
from hybrid.taxonomy import Task
from hybrid.text.language import detect_language

MAX_COLUMNS = 200
MAX_VALUE_CHARACTERS = 200


class RowPacker:
    """Labels and column names are stored once and referred to by number; `columns` grows as new ones are met."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.columns: dict[str, int] = {}
        self.dropped_columns = False

    def pack(self, result: Result) -> list[Any]:
        record, number = result.record, self._task.column
        values = {"article": record.article, **record.columns} if record.article else record.columns
        cells = {self._column(str(name)): _cell(value) for name, value in values.items()}
        return [
            str(record.id),  # JavaScript would round a long numeric id.
            record.text,
            [number[label] for label in result.labels],
            [[span.start, span.end, number[span.label]] for span in result.spans or ()],
            record.lang or detect_language(record.text) or "",
            result.status or "",
            [cells.get(place, "") for place in self.columns.values()],
        ]

    def _column(self, name: str) -> int | None:
        if name not in self.columns and len(self.columns) >= MAX_COLUMNS:
            self.dropped_columns = True
            return None
        return self.columns.setdefault(name, len(self.columns))


def _cell(value: Any) -> str:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value).strip()[:MAX_VALUE_CHARACTERS]
