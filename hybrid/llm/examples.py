"""Chooses the labelled texts that a prompt shows."""

from collections.abc import Sequence
from functools import cached_property

from hybrid.records import Neighbour
from hybrid.shipped import is_built_in, starter_records
from hybrid.taxonomy import Task
from hybrid.taxonomy.task import fold
from hybrid.text.cleaning import clean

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
        chosen: dict[str, Example] = {}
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
        return [
            (record.group, _triples(record.text), (clean(record.text), record.labels or ()))
            for record in (starter_records(self._task) if is_built_in(self._task) else ())
        ]


def _triples(text: str) -> set[str]:
    padded = f" {' '.join(text.casefold().split())} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
