"""The label DAG of a task."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import networkx as nx
import numpy as np

from hybrid.errors import InputError
from hybrid.records import Record
from hybrid.storage.artefact import fingerprint

Metric = Literal["hierarchical", "micro"]


@dataclass(frozen=True)
class Label:
    parents: tuple[str, ...] = ()
    definition: str = ""
    aliases: tuple[str, ...] = ()
    # Word-level techniques are highlighted as words, the others as passages.
    word_level: bool = False


def fold(name: str) -> str:
    """A label without its case, accents, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold())) or name


class Task:
    """Every score matrix has one column per entry of `nodes`, in which parents come before children."""

    def __init__(
        self, name: str, labels: Mapping[str, Label], metric: Metric = "hierarchical", output_ancestors: bool = True
    ) -> None:
        self.name = name
        self.labels = dict(labels)
        self.metric = metric
        self.output_ancestors = output_ancestors
        self.graph: nx.DiGraph = nx.DiGraph()
        self.graph.add_nodes_from(labels)
        self.graph.add_edges_from((parent, node) for node, label in labels.items() for parent in label.parents)
        # Sorted by name, so that reordering a task file does not invalidate what was trained on it.
        self.nodes: tuple[str, ...] = tuple(nx.lexicographical_topological_sort(self.graph))
        self.column = {node: column for column, node in enumerate(self.nodes)}
        self.is_leaf = np.array([self.graph.out_degree(node) == 0 for node in self.nodes])
        # lineage[a, b] says that b is a, or one of its ancestors.
        self.lineage = np.eye(len(self.nodes), dtype=bool)
        self.parent_columns = [[self.column[parent] for parent in labels[node].parents] for node in self.nodes]
        for column, parents in enumerate(self.parent_columns):
            self.lineage[column] |= self.lineage[parents].any(axis=0)
        self.fingerprint = fingerprint([(node, sorted(labels[node].parents)) for node in self.nodes])[:16]
        self._spellings = {fold(alias): node for node, label in labels.items() for alias in label.aliases}
        self._spellings |= {fold(node): node for node in labels}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and self._definition() == other._definition()

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def _definition(self) -> tuple:
        return self.name, self.labels, self.metric, self.output_ancestors

    def find(self, name: str) -> str | None:
        """The node that `name` spells, whatever its case, spacing and separators."""
        return name if name in self.column else self._spellings.get(fold(name))

    def resolve(self, name: str, place: str) -> str:
        if node := self.find(name):
            return node
        nearest = difflib.get_close_matches(fold(name[:200]), self._spellings, n=1, cutoff=0)
        raise InputError(
            f"{place}: the task '{self.name}' has no label {name[:200]!r}; "
            f"the nearest is {self._spellings[nearest[0]]!r}"
        )

    def resolved(self, records: Iterable[Record]) -> list[Record]:
        """The records with their labels spelled as this task's nodes."""
        return [
            replace(record, labels=tuple(self.resolve(label, record.place) for label in record.labels or ()))
            for record in records
        ]

    def matrix(self, label_sets: Sequence[Iterable[str] | None], *, ancestors: bool = True) -> np.ndarray:
        """Texts x nodes, true for each label and, through every parent, its ancestors."""
        chosen = np.zeros((len(label_sets), len(self.nodes)), dtype=bool)
        for row, labels in enumerate(label_sets):
            for label in labels or ():
                chosen[row, self.column[self.resolve(label, f"text {row + 1}")]] = True
        return self.with_ancestors(chosen) if ancestors else chosen

    def with_ancestors(self, chosen: np.ndarray) -> np.ndarray:
        return np.asarray(chosen.astype(np.float32) @ self.lineage.astype(np.float32) > 0)

    def names(self, chosen: np.ndarray) -> list[str]:
        return [self.nodes[column] for column in np.flatnonzero(chosen)]

    def paths(self, node: str) -> list[list[str]]:
        """Every way down to `node` from a top-level label."""
        parents = self.labels[node].parents
        return [[*path, node] for parent in parents for path in self.paths(parent)] or [[node]]
