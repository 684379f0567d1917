"""What an engine makes of a line or a picture."""

from dataclasses import dataclass


class OcrError(Exception):
    """One picture cannot be read. The message becomes its status, and the run goes on."""


@dataclass(frozen=True)
class Reading:
    text: str = ""
    confidence: float = 0.0

    @property
    def characters(self) -> int:
        return sum(map(str.isalnum, self.text))

    @property
    def evidence(self) -> float:
        """Confidence alone would mislead: an engine skips the letters of a foreign script and is sure of the rest."""
        return self.characters * self.confidence**2


def joined(readings: list[Reading], separator: str) -> Reading:
    characters = sum(reading.characters for reading in readings)
    confidence = sum(reading.confidence * reading.characters for reading in readings) / max(1, characters)
    return Reading(separator.join(reading.text for reading in readings), confidence)
