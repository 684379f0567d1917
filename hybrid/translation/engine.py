"""What a translator needs from a model."""

from collections.abc import Sequence
from typing import Protocol

from hybrid.errors import InputError


class Engine(Protocol):
    """`identity` names everything that the translations depend on, as it keys their cache."""

    @property
    def identity(self) -> str: ...

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str | None]:
        """One translation per sentence, and None for one that failed."""
        ...


class UnsupportedSourceError(InputError):
    """A language that the model cannot read. Texts in other languages can still be translated."""
