"""Names the persuasion techniques in a text, and shows its evidence."""

from typing import TYPE_CHECKING, Any

from hybrid.errors import HybridError
from hybrid.records import Neighbour, Record, Result, Span

if TYPE_CHECKING:
    from hybrid.detector import Detector

__version__ = "0.1.0"
__all__ = ["Detector", "HybridError", "Neighbour", "Record", "Result", "Span", "__version__"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `hybrid --help` does not load the pipeline.
    if name == "Detector":
        from hybrid.detector import Detector

        return Detector
    raise AttributeError(f"module 'hybrid' has no attribute {name!r}")
