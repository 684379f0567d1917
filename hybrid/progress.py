"""Notices and progress bars. Both go to stderr, and only when the `hybrid` logger is at INFO, as in the command."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

log = logging.getLogger("hybrid")


def progress(
    items: Iterable[Any] | None, description: str, *, total: int | None = None, unit: str = "text", initial: int = 0
) -> "tqdm[Any]":
    """A bar with the time left. Quick jobs show none, and a log file gets a line a minute."""
    interval = 0.5 if sys.stderr.isatty() else 60
    return tqdm(
        items,
        desc=description,
        total=total,
        unit=unit,
        initial=initial,
        delay=interval,
        mininterval=interval,
        miniters=1,
        smoothing=0.02,
        leave=False,
        disable=not log.isEnabledFor(logging.INFO),
    )
