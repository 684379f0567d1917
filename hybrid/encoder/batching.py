"""Groups sequences of similar length, so that little of a batch is padding."""

from collections.abc import Iterable, Sequence


def length_batches(order: Iterable[int], shapes: Sequence[tuple[int, int]], max_tokens: int) -> list[list[int]]:
    """Batches of positions into `shapes`, whose entries are an item's number of windows and their length."""
    batches: list[list[int]] = []
    rows = 0
    for position in sorted(order, key=lambda position: shapes[position][1]):
        windows, length = shapes[position]
        if not batches or (rows + windows) * length > max_tokens:
            batches.append([])
            rows = 0
        batches[-1].append(position)
        rows += windows
    return batches
