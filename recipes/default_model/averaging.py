"""One adapter from the weights of several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hybrid.encoder.adapter import Adapter


def averaged(adapters: Sequence[Adapter], shares: Sequence[float] | None = None) -> Adapter:
    """Runs from one start stay close enough for LoRA's two factors to be averaged apart."""
    first = adapters[0]
    weights = {
        name: np.average([adapter.weights[name] for adapter in adapters], axis=0, weights=shares).astype(own.dtype)
        for name, own in first.weights.items()
    }
    return replace(first, weights=weights)
