"""What the report and the web page need to know about a model."""

from typing import TYPE_CHECKING, Any

from hybrid.taxonomy import Task

if TYPE_CHECKING:
    from hybrid.detector import Detector


def describe(detector: "Detector") -> dict[str, Any]:
    """`curve` and each label's `measured` come from validation data, the latter at `measured_threshold`."""
    task, tuning = detector.task, detector.tuning
    return {
        "name": task.name,
        "metric": task.metric,
        "output_ancestors": task.output_ancestors,
        "threshold": detector.threshold,
        "language_thresholds": {lang: own for lang, own in detector.thresholds.items() if own != detector.threshold},
        "measured_threshold": tuning.threshold,
        "curve": tuning.curve,
        "labels": [{**_describe_label(task, node), "measured": tuning.per_label.get(node)} for node in task.nodes],
    }


def _describe_label(task: Task, node: str) -> dict[str, Any]:
    label, column = task.labels[node], task.column[node]
    return {
        "name": node,
        "definition": label.definition,
        "parents": label.parents,
        "lineage": task.names(task.lineage[column]),
        "is_leaf": bool(task.is_leaf[column]),
        "word_level": label.word_level,
    }
