"""Reads and checks a task file."""

import re
import tomllib
from pathlib import Path
from typing import Any

import networkx as nx

from hybrid.errors import InputError
from hybrid.taxonomy.task import Label, Task, fold

BUILT_IN = ("memes", "news")
MAX_LABELS = 5000
MAX_FILE_BYTES = 10 << 20
TASK_KEYS = {"name": str, "description": str, "metric": str, "output_ancestors": bool, "labels": dict}
LABEL_KEYS = {"parents": list, "definition": str, "aliases": list, "word_level": bool}
TYPE_NAMES = {str: "a string", bool: "true or false", dict: "a table", list: "a list of names"}


def load_task(task: str | Path | Task) -> Task:
    """`memes`, `news` or the path of a TOML file."""
    if isinstance(task, Task):
        return task
    name = str(task).lower()
    path = Path(__file__).with_name(f"{name}.toml") if name in BUILT_IN else Path(task)
    if not path.is_file():
        raise InputError(f"{task}: no such task. Use memes, news or the path of a TOML file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: a task file may hold at most {MAX_FILE_BYTES >> 20} MB")
    try:
        return _build(tomllib.loads(path.read_text("utf-8-sig")), path.stem)
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _build(table: dict[str, Any], default_name: str) -> Task:
    _check_keys(table, TASK_KEYS, "the task")
    name, metric = table.get("name", default_name), table.get("metric", "hierarchical")
    if not re.fullmatch(r"\w[\w .-]{0,79}", name):
        raise ValueError(f"the name {name!r} becomes a folder, so it may hold only letters, digits, spaces and ._-")
    if metric not in ("hierarchical", "micro"):
        raise ValueError(f"the metric must be 'hierarchical' or 'micro', not {metric!r}")
    if not 0 < len(table.get("labels", ())) <= MAX_LABELS:
        raise ValueError(f"a task needs between 1 and {MAX_LABELS} [labels.NAME] tables")
    labels = {node: _label(node, entry) for node, entry in table["labels"].items()}
    _check_graph(labels)
    return Task(name, labels, metric, table.get("output_ancestors", True))


def _label(node: str, entry: Any) -> Label:
    if not isinstance(entry, dict):
        raise ValueError(f"label {node!r} must be a table, as in [labels.{node}]")
    _check_keys(entry, LABEL_KEYS, f"label {node!r}")
    return Label(
        tuple(dict.fromkeys(entry.get("parents", ()))),
        entry.get("definition", ""),
        tuple(entry.get("aliases", ())),
        entry.get("word_level", False),
    )


def _check_keys(table: dict[str, Any], expected: dict[str, Any], owner: str) -> None:
    for key, value in table.items():
        if key not in expected:
            raise ValueError(f"{owner} has the unknown key {key!r}; the keys are {', '.join(expected)}")
        holds_non_names = isinstance(value, list) and not all(isinstance(item, str) for item in value)
        if not isinstance(value, expected[key]) or holds_non_names:
            raise ValueError(f"{key!r} of {owner} must be {TYPE_NAMES[expected[key]]}")


def _check_graph(labels: dict[str, Label]) -> None:
    seen: dict[str, str] = {}
    for node, label in labels.items():
        if seen.setdefault(fold(node), node) != node:
            raise ValueError(f"the labels {seen[fold(node)]!r} and {node!r} differ only in case or punctuation")
        for parent in label.parents:
            if parent not in labels:
                raise ValueError(f"label {node!r} has the unknown parent {parent!r}")
    graph = nx.DiGraph([(parent, node) for node, label in labels.items() for parent in label.parents])
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [parent for parent, _ in nx.find_cycle(graph)]
        raise ValueError(f"the labels form a cycle: {' -> '.join([*cycle, cycle[0]])}")
