"""The official 2023 layout: a folder of articles beside a template, a label file and a folder of spans."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from hybrid.records import Record, Span


def read_articles(folder: Path, lang: str | None = None) -> Iterator[Record]:
    """One record per row of the label file beside `folder`."""
    stem = folder.name.replace("-articles-", "-labels-")
    rows: dict[str, list[tuple[int, tuple[str, ...]]]] = defaultdict(list)
    for line in (folder.parent / f"{stem}.txt").read_text("utf-8").splitlines():
        article, paragraph, labels = line.split("\t")
        rows[article].append((int(paragraph), tuple(filter(None, labels.split(",")))))
    for article, paragraphs in rows.items():
        # Span offsets count both characters of a CRLF, so line ends must not be translated.
        lines = (folder / f"article{article}.txt").read_bytes().decode().split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        spans = _read_spans(folder.parent / f"{stem}-spans" / f"article{article}-labels-subtask-3.txt")
        for number, gold in paragraphs:
            text, start = lines[number - 1].rstrip("\r"), starts[number - 1]
            inside = tuple(
                Span(max(span.start - start, 0), min(span.end - start, len(text)), span.label)
                for span in spans
                if span.start < start + len(text) and span.end > start
            )
            yield Record(f"{article}:{number}", text, gold, lang, inside, article, number, made=True)


def _read_spans(path: Path) -> list[Span]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines()) if path.exists() else ()
    return [Span(int(start), int(end), label) for _, label, start, end in rows]
