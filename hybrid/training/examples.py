"""Labelled texts in the form that the training loop reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hybrid.records import Record, RecordId
from hybrid.taxonomy import Task
from hybrid.text.cleaning import clean, offset_map
from hybrid.text.tokens import Tokenizer, framed, window_slices
from hybrid.training.settings import TrainingSettings


@dataclass(frozen=True)
class Target:
    """What one task's head should say about a text. `weights` is 0 for a node that the source does not label."""

    scores: np.ndarray
    weights: np.ndarray
    # Start and end in the text as given, and the node's column.
    spans: list[tuple[int, int, int]] | None = None


@dataclass(frozen=True)
class Example:
    text: str
    targets: dict[str, Target]
    id: RecordId = ""


@dataclass(frozen=True)
class TokenizedExample:
    windows: list[np.ndarray]
    targets: dict[str, Target]
    # Per task and window: the first token, the one after the last, and the node's column.
    token_spans: dict[str, list[list[tuple[int, int, int]]]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.windows), len(self.windows[0])


def target_of(record: Record, task: Task, *, flat: bool = False) -> Target:
    scores = task.matrix([record.labels], ancestors=not flat)[0].astype(np.float32)
    spans = None
    if record.spans is not None:
        spans = [
            (span.start, span.end, int(column))
            for span in record.spans
            for column in np.flatnonzero(task.lineage[task.column[task.resolve(span.label, record.place)]])
        ]
    return Target(scores, np.ones_like(scores), spans)


def examples_of(records: Sequence[Record], task: Task, *, flat: bool = False) -> list[Example]:
    return [Example(record.text, {task.name: target_of(record, task, flat=flat)}, record.id) for record in records]


def tokenize(examples: Sequence[Example], tokenizer: Tokenizer, settings: TrainingSettings) -> list[TokenizedExample]:
    texts = [clean(example.text, settings.line_breaks) for example in examples]
    tokenized = []
    for example, text, ids in zip(examples, texts, tokenizer.ids(texts), strict=True):
        slices = window_slices(tokenizer, len(ids), settings.window)
        token_spans = {
            name: _in_windows(_in_tokens(target.spans, example.text, text, tokenizer), slices, len(tokenizer.prefix))
            for name, target in example.targets.items()
            if target.spans is not None
        }
        windows = [framed(tokenizer, ids[part]) for part in slices]
        tokenized.append(TokenizedExample(windows, example.targets, token_spans))
    return tokenized


def _in_tokens(
    spans: list[tuple[int, int, int]], given: str, cleaned: str, tokenizer: Tokenizer
) -> list[tuple[int, int, int]]:
    if not spans:
        return []
    carry = offset_map(given, cleaned)
    starts, ends = np.array(tokenizer.offsets(cleaned)).reshape(-1, 2).T
    return [
        (int(np.searchsorted(ends, carry(start), "right")), int(np.searchsorted(starts, carry(end))), column)
        for start, end, column in spans
    ]


def _in_windows(spans: list[tuple[int, int, int]], slices: list[slice], shift: int) -> list[list[tuple[int, int, int]]]:
    return [
        [
            (max(first, part.start) - part.start + shift, min(last, part.stop) - part.start + shift, column)
            for first, last, column in spans
            if first < part.stop and last > part.start
        ]
        for part in slices
    ]
