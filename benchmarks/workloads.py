"""Distinct real texts at three lengths, and a way to time a whole process."""

import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hybrid.formats import write_records
from hybrid.records import Record
from recipes.corpora import MEME_TRANSLATIONS, Corpora

HYBRID = [sys.executable, "-m", "hybrid"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float
    printed: str


def texts_by_length(corpora: Corpora) -> dict[str, list[str]]:
    memes = [record.text for lang in ("en", *MEME_TRANSLATIONS) for record in corpora.memes("train", lang)]
    paragraphs = corpora.news("train")
    articles = defaultdict(list)
    for record in paragraphs:
        articles[record.article].append(record.text)
    found = {
        "meme": memes,
        "post": [record.text for record in paragraphs],
        "article": ["\n".join(own) for own in articles.values()],
    }
    distinct = {length: sorted(set(texts)) for length, texts in found.items()}
    return {length: random.Random(0).sample(texts, len(texts)) for length, texts in distinct.items()}


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    write_records((Record(number, text) for number, text in enumerate(texts)), path)
    return path


def timed(*command: object, status: int = 0) -> Timing:
    """GNU time measures the memory, since a child's own peak would start from this process's."""
    started = time.perf_counter()
    done = subprocess.run(["time", "-f", "%M", *map(str, command)], capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode != status or "Traceback" in done.stderr:
        raise SystemExit(done.stderr)
    return Timing(seconds, int(done.stderr.split()[-1]) / 1000, done.stdout)


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)
