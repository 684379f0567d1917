"""Reads single lines with the `tesseract` program."""

import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import langcodes
from PIL import Image

from hybrid.formats.ocr.reading import OcrError, Reading, joined

TIMEOUT_SECONDS = 60
ONE_LINE = 7
DIRECTION_MARKS = str.maketrans("", "", "\u200e\u200f")


def pack_of(lang: str) -> str:
    """Tesseract names its language packs by three-letter code."""
    return langcodes.get(lang).to_alpha3()


@cache
def installed_packs() -> frozenset[str]:
    if shutil.which("tesseract") is None:
        return frozenset()
    return frozenset(_run(["--list-langs"]).splitlines()[1:])


def install_advice(packs: Sequence[str]) -> str:
    packages = " ".join(["tesseract-ocr", *(f"tesseract-ocr-{pack}" for pack in packs)])
    return f"On Debian or Ubuntu run: sudo apt install {packages} (on macOS: brew install tesseract tesseract-lang)"


def read_pages(pages: Sequence[Image.Image], pack: str, layout: int = ONE_LINE) -> list[Reading]:
    """One process reads them all. It takes a text file for a list of paths, so it gets only files written here."""
    with tempfile.TemporaryDirectory() as folder:
        for number, page in enumerate(pages):
            page.save(Path(folder, f"{number}.png"), compress_level=1)
        Path(folder, "pages.txt").write_text("".join(f"{number}.png\n" for number in range(len(pages))))
        options = ["-l", pack, "--psm", str(layout), "-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]
        table = _run(["pages.txt", "stdout", *options], folder)
    words = defaultdict(list)
    for row in table.split("\n")[1:-1]:
        _, page_number, *_, confidence, word = row.split("\t")
        if word := word.translate(DIRECTION_MARKS).strip():
            words[int(page_number) - 1].append(Reading(word, float(confidence) / 100))
    return [joined(words[number], " ") for number in range(len(pages))]


def _run(arguments: list[str], folder: str | None = None) -> str:
    try:
        return subprocess.run(
            ["tesseract", *arguments],
            cwd=folder,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # Its threads only slow it down on lines this small.
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired as error:
        raise OcrError("OCR timed out") from error
    except subprocess.CalledProcessError as error:
        raise OcrError(f"OCR failed: tesseract ended with status {error.returncode}") from error
