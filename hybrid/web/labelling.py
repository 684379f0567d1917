"""Chooses which texts are worth a person's time."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hybrid.llm.routing import expected_gain
from hybrid.records import Record
from hybrid.storage.corrections import Corrections, text_key

if TYPE_CHECKING:
    from hybrid.detector import Detector


def distinct_unlabelled(records: Sequence[Record], corrections: Corrections) -> dict[int, Record]:
    """The first copy of each readable text that has no correction yet, by its place among `records`."""
    seen = {text_key(correction.text) for correction in corrections.in_force()} | {text_key("")}
    chosen = {}
    for place, record in enumerate(records):
        if (key := text_key(record.text)) not in seen:
            seen.add(key)
            chosen[place] = record
    return chosen


def uncertainty(detector: "Detector", records: Sequence[Record]) -> list[float]:
    """The measure by which texts are picked for an LLM's second opinion serves a person's as well."""
    return list(expected_gain(detector.task, *detector.scores_and_thresholds(records)))
