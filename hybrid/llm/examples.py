"""Chooses the labelled texts that a prompt shows."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from hybrid.records import Neighbour
from hybrid.taxonomy import Task, load_task
from hybrid.taxonomy.loading import BUILT_IN
from hybrid.taxonomy.task import fold
from hybrid.text.cleaning import clean

STARTER = Path(__file__).resolve().parents[1] / "starter"
EXAMPLES = 3
LONGEST_EXAMPLE = 500

Example = tuple[str, tuple[str, ...]]


class Examples:
    """The retriever's neighbours that have a text, topped up from the starter set."""

    def __init__(self, task: Task) -> None:
        self._task = task

    def choose(self, text: str, neighbours: Sequence[Neighbour]) -> list[Example]:
        """The nearest comes last, beside the text. The text itself is never its own example."""
        retrieved = [(clean(neighbour.text), neighbour.labels) for neighbour in neighbours if neighbour.text]
        chosen = {}
        for example in (*retrieved, *self._from_starter(text)):
            if len(example[0]) <= LONGEST_EXAMPLE:
                chosen.setdefault(fold(example[0]), example)
        chosen.pop(fold(text), None)
        return list(chosen.values())[:EXAMPLES][::-1]

    def _from_starter(self, text: str) -> list[Example]:
        """By shared letter triples, which needs no model and finds the text's own language first."""
        wanted = _triples(text)
        ranked = sorted(self._starter, key=lambda entry: -len(entry[1] & wanted) / len(entry[1] | wanted))
        # An example and its translations count as one.
        distinct: dict[str, Example] = {}
        for group, _, example in ranked:
            distinct.setdefault(group, example)
        return list(distinct.values())[: EXAMPLES + 1]

    @cached_property
    def _starter(self) -> list[tuple[str, set[str], Example]]:
        name = self._task.name
        if name not in BUILT_IN or load_task(name).fingerprint != self._task.fingerprint:
            return []
        rows = map(json.loads, (STARTER / f"{name}.jsonl").read_bytes().splitlines())
        return [(row["id"], _triples(row["text"]), (clean(row["text"]), tuple(row["labels"]))) for row in rows]


def _triples(text: str) -> set[str]:
    padded = f" {' '.join(text.casefold().split())} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
