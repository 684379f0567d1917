"""Everything that `hybrid evaluate` reports."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from hybrid.errors import InputError
from hybrid.evaluation.metrics import bootstrap_f1, constant_f1, label_scores, score
from hybrid.records import Record
from hybrid.taxonomy import Task


def align(gold: Sequence[Record], predictions: Sequence[Record], source: str) -> list[Record]:
    """The prediction for each gold record. Ids match as text, since a CSV file has no numbers."""
    by_id: dict[str, deque[Record]] = defaultdict(deque)
    for prediction in predictions:
        by_id[str(prediction.id)].append(prediction)
    aligned = []
    for record in gold:
        if not by_id[str(record.id)]:
            raise InputError(f"{source}: no prediction for the id {record.id!r} ({record.place})")
        aligned.append(by_id[str(record.id)].popleft())
    if extra := next((left[0] for left in by_id.values() if left), None):
        raise InputError(f"{extra.place}: the id {extra.id!r} is not in the gold file")
    return aligned


def summarise(
    task: Task, gold: Sequence[Record], labels: Sequence[Sequence[str] | None], statuses: Sequence[str | None]
) -> dict[str, Any]:
    wanted = task.matrix([record.labels for record in gold], ancestors=False)
    given = task.matrix(labels, ancestors=False)

    def scores_of(rows: Any) -> dict[str, Any]:
        per_label = label_scores(task, wanted[rows], given[rows])
        return {
            "texts": len(wanted[rows]),
            **asdict(score(task, wanted[rows], given[rows])),
            "labels": {node: asdict(own) for node, own in per_label.items()},
        }

    langs = np.array([record.lang or "unknown" for record in gold])
    return {
        "task": task.name,
        "metric": task.metric,
        "f1_interval": np.percentile(bootstrap_f1(task, wanted, given), [2.5, 97.5]).tolist(),
        "constant_f1": constant_f1(task, wanted),
        "with_status": sum(map(bool, statuses)),
        **scores_of(slice(None)),
        "languages": {lang: scores_of(langs == lang) for lang in sorted(set(langs.tolist()) - {"unknown"})},
    }


def as_text(summary: dict[str, Any]) -> str:
    low, high = summary["f1_interval"]
    lines = [
        f"{summary['metric']} F1 {summary['f1']:.5f}  precision {summary['precision']:.5f}  "
        f"recall {summary['recall']:.5f}  on {summary['texts']:,} texts",
        f"95% interval {low:.3f} to {high:.3f}; the best constant answer scores {summary['constant_f1']:.3f}",
    ]
    if "calibration_error" in summary:
        lines.append(f"calibration error of the scores {summary['calibration_error']:.4f}")
    if summary["with_status"]:
        lines.append(f"{summary['with_status']:,} predictions carry a status, and are scored as they stand")
    languages = summary["languages"] if len(summary["languages"]) > 1 else {}
    lines += [f"{lang}: F1 {own['f1']:.5f} on {own['texts']:,} texts" for lang, own in languages.items()]
    width = max(map(len, summary["labels"]))
    lines += ["", f"{'label':{width}}  precision  recall     F1  accuracy  support  frequency"]
    lines[-1] += "".join(f"  F1 {lang:>3}" for lang in languages)
    for node, own in summary["labels"].items():
        lines.append(
            f"{node:{width}}  {own['precision']:9.3f}  {own['recall']:6.3f}  {own['f1']:5.3f}  "
            f"{own['accuracy']:8.3f}  {own['support']:7}  {own['frequency']:9.1%}"
            + "".join(f"  {language['labels'][node]['f1']:6.3f}" for language in languages.values())
        )
    return "\n".join(lines)
