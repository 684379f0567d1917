"""The 2023 paper's three ways of rebalancing training data."""

import random
from collections import Counter
from collections.abc import Sequence

from hybrid.records import Record

RARE_SHARE = 0.05
FREQUENT_SHARE = 0.20


def _shares(records: Sequence[Record]) -> dict[str, float]:
    """Each technique's share of the labelled texts."""
    labelled = drop_unlabelled(records)
    counts = Counter(label for record in labelled for label in record.labels or ())
    return {label: count / len(labelled) for label, count in counts.items()}


def enrich(records: Sequence[Record], donors: Sequence[Record]) -> list[Record]:
    """Add the donors that show a technique which is rare in `records`."""
    shares = _shares(records)
    wanted = (donor for donor in donors if any(shares.get(label, 0) < RARE_SHARE for label in donor.labels or ()))
    return [*records, *wanted]


def drop_frequent(records: Sequence[Record], seed: int) -> list[Record]:
    """Drop random texts that show only over-represented techniques, for as long as those stay so."""
    counts = Counter(label for record in records for label in record.labels or ())
    labelled = len(drop_unlabelled(records))
    dropped = set()
    for row in random.Random(seed).sample(range(len(records)), len(records)):
        labels = records[row].labels
        if labels and all(counts[label] > FREQUENT_SHARE * labelled > 1 for label in labels):
            dropped.add(row)
            counts.subtract(labels)
            labelled -= 1
    return [record for row, record in enumerate(records) if row not in dropped]


def drop_unlabelled(records: Sequence[Record]) -> list[Record]:
    return [record for record in records if record.labels]
