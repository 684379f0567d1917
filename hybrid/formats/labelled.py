"""Reads gold, training data and prediction files, with their labels resolved to a task's nodes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hybrid.errors import InputError
from hybrid.formats.columns import LABELS, list_columns
from hybrid.formats.files import DEFAULT_OPTIONS, ReadOptions
from hybrid.formats.label_cells import as_list, parse_labels, span_label
from hybrid.formats.source import open_source
from hybrid.records import Record, Span

if TYPE_CHECKING:
    from hybrid.taxonomy import Task

TICKED = {"1", "1.0", "true", "yes", "y", "x"}
UNTICKED = {"0", "0.0", "false", "no", "n", "", "none"}


def read_labelled(
    path: str | Path, task: "Task", options: ReadOptions = DEFAULT_OPTIONS, *, need_text: bool = True
) -> list[Record]:
    """Without `need_text` the file may be a prediction file, whose `status` column says which texts failed."""
    source = open_source(path, replace(options, need_text=need_text, need_labels=True))
    reader = LabelReader(task, source.name, keep_status=not need_text)
    records = [reader.labelled(record) for record in source.records()]
    if not records:
        raise InputError(f"{source.name}: holds no labelled texts")
    return records


class LabelReader:
    def __init__(self, task: "Task", name: str, *, keep_status: bool) -> None:
        self.task, self.name, self.keep_status = task, name, keep_status
        self._label_column = cache(lambda columns: LABELS.find(columns, name))
        self._parsed: dict[str, tuple[str, ...]] = {}

    def labelled(self, record: Record) -> Record:
        if record.labels is not None:  # The 2023 layout has no columns.
            spans = record.spans and tuple(
                replace(span, label=self.task.resolve(span.label, record.place)) for span in record.spans
            )
            return replace(record, labels=self._labels(record.labels, record.place), spans=spans)
        columns = dict(record.columns)
        status = str(columns.pop("status", None) or "") if self.keep_status else None
        column = self._label_column(tuple(columns))
        cell = columns.pop(column) if column else self._ticked(columns, record)
        if cell is None and not status:
            raise InputError(f"{record.place}: the labels are missing. For a text without any, write []")
        labels = () if cell is None else self._labels(cell, record.place)
        spans = self._spans(columns.pop("spans", None), cell, record)
        return replace(record, labels=labels, spans=spans, status=status or record.status, columns=columns)

    def _labels(self, cell: Any, place: str) -> tuple[str, ...]:
        if (key := repr(cell)) not in self._parsed:
            self._parsed[key] = parse_labels(cell, self.task, place)
        return self._parsed[key]

    def _ticked(self, columns: Mapping[str, Any], record: Record) -> list[str]:
        """The labels of a sheet that has a column for each."""
        ticks = {name: str(cell).strip().lower() for name, cell in columns.items() if self.task.find(name)}
        if not ticks:
            if record.made:
                raise InputError(f"{self.name}: prose and images hold no labels. Give a file with a labels column")
            raise InputError(
                f"{record.place}: no labels column. Besides id and text there are: {list_columns(columns)}. "
                f"{LABELS.remedy}"
            )
        for name, tick in ticks.items():
            if tick not in TICKED and tick not in UNTICKED:
                raise InputError(f"{record.place}: expected 1 or 0 under {name!r}, found {tick[:100]!r}")
        return [name for name, tick in ticks.items() if tick in TICKED]

    def _spans(self, own_cell: Any, label_cell: Any, record: Record) -> tuple[Span, ...] | None:
        """From a `spans` column, or from labels that are objects with offsets, as in 2021."""
        if own_cell in (None, ""):
            items = [item for item in as_list(label_cell) if isinstance(item, dict) and "start" in item]
            return tuple(self._span(item, record) for item in items) or None
        return tuple(self._span(item, record) for item in as_list(own_cell))

    def _span(self, item: Any, record: Record) -> Span:
        match item:
            case {"start": int(start), "end": int(end)} if isinstance(label := span_label(item), str):
                if not 0 <= start <= end or (record.text and end > len(record.text)):
                    raise InputError(f"{record.place}: the span from {start} to {end} does not lie within the text")
                return Span(start, end, self.task.resolve(label, record.place))
        raise InputError(f"{record.place}: a span needs a start, an end and a label, not {repr(item)[:100]}")
