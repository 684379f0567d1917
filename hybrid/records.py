"""What goes into the pipeline and what comes out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, TypeVar

RecordId = str | int
MAX_TEXT_CHARACTERS = 1_000_000

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Span:
    """`text[start:end]` shows `label`; offsets count code points of the text exactly as given."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Neighbour:
    """An index entry that voted. An averaged entry (`source` "cluster") has no text."""

    labels: tuple[str, ...]
    share: float
    similarity: float
    source: str
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Record:
    """One text. `labels` is None when nobody has labelled it, and empty when it is known to be plain."""

    id: RecordId
    text: str
    labels: tuple[str, ...] | None = None
    lang: str | None = None
    spans: tuple[Span, ...] | None = None
    # A paragraph of prose knows its article and its 1-based number there.
    article: str | None = None
    paragraph: int | None = None
    # True when the product made the text (translation, OCR, paragraphs), so that the output carries it.
    made: bool = False
    status: str | None = None
    # The input's other columns, and where it was read, such as "posts.csv, row 7".
    columns: Mapping[str, Any] = field(default_factory=dict)
    origin: str = ""

    @property
    def place(self) -> str:
        return self.origin or f"text {self.id!r}"

    @property
    def group(self) -> str:
        """What must stay on one side of a split: an article, or an example with its translations."""
        return self.article or str(self.id)


@dataclass(frozen=True, slots=True)
class Result:
    """The answer for one record. `status` is set when something failed for it."""

    record: Record
    labels: list[str]
    status: str | None = None
    scores: dict[str, float] | None = None
    paths: dict[str, list[list[tuple[str, float]]]] | None = None
    neighbours: list[Neighbour] | None = None
    spans: list[Span] | None = None

    @property
    def id(self) -> RecordId:
        return self.record.id

    def to_dict(self) -> dict[str, Any]:
        """The output record of the command and of the REST API."""
        row: dict[str, Any] = {"id": self.id, "labels": self.labels}
        if self.status:
            row["status"] = self.status
        if self.record.made:
            row["text"] = self.record.text
        if self.scores is not None:
            row["scores"] = self.scores
            row["paths"] = self.paths
            row["neighbours"] = [
                {key: value for key, value in asdict(neighbour).items() if value is not None}
                for neighbour in self.neighbours or ()
            ]
            row["spans"] = [asdict(span) for span in self.spans or ()]
        return row


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
