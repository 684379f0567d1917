"""Reads the labels in one cell, however they are spelled and separated."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from hybrid.errors import InputError
from hybrid.formats.columns import fold_column

if TYPE_CHECKING:
    from hybrid.taxonomy import Task

# NumPy prints a list with nothing but a space between the quotes.
SEPARATOR = re.compile(r"""[,;|\n\r\t،؛]|['"] ['"]""")
WEAK_SEPARATOR = re.compile(r"[\s/+&]+")
LIST_PUNCTUATION = "[]{}'\" \u00a0"
NO_LABEL = {"none", "notechnique", "notechniques", "-", "()"}
MAX_PIECES_OF_A_NAME = 10


def as_list(cell: Any) -> list[Any]:
    """The items of a list, also of one written into a text cell as JSON. Anything else is a single item."""
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    return list(cell) if isinstance(cell, list | tuple) else [cell]


def span_label(item: dict[str, Any]) -> Any:
    return item.get("technique", item.get("label"))


def parse_labels(cell: Any, task: "Task", place: str) -> tuple[str, ...]:
    labels: list[str] = []
    for item in as_list(cell):
        name = span_label(item) if isinstance(item, dict) else item
        if not isinstance(name, str | int):
            raise InputError(f"{place}: expected the name of a label, found {repr(item)[:100]}")
        labels += _names(str(name), task, place)
    return tuple(dict.fromkeys(labels))


def _names(text: str, task: "Task", place: str) -> Iterator[str]:
    if text in task.column:
        yield text
        return
    for piece, node in _matched(text, SEPARATOR, task):
        if node:
            yield node
        elif fold_column(piece) not in NO_LABEL:
            nodes = [node for _, node in _matched(piece, WEAK_SEPARATOR, task)]
            yield from filter(None, nodes) if nodes and all(nodes) else [task.resolve(piece, place)]


def _matched(text: str, separator: re.Pattern[str], task: "Task") -> Iterator[tuple[str, str | None]]:
    """The pieces of `text` with their nodes. Neighbours are rejoined where a name holds the separator."""
    pieces = [piece for piece in separator.split(text) if piece.strip(LIST_PUNCTUATION)]
    alone = [task.find(piece.strip()) for piece in pieces]
    start = 0
    while start < len(pieces):
        node, end = alone[start], start + 1
        for stop in range(start + 2, min(len(pieces), start + MAX_PIECES_OF_A_NAME) + 1):
            joined = task.find(",".join(pieces[start:stop]))
            # "A, B" is two labels even if there is also one called AB.
            if joined and (separator.search(joined) or not all(alone[start:stop])):
                node, end = joined, stop
        yield pieces[start].strip(LIST_PUNCTUATION), node
        start = end
