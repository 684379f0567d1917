"""Reads the printed lines of a PDF, without running heads and page numbers."""

import io
import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pypdf import PageObject, PdfReader

from hybrid.errors import InputError
from hybrid.formats.files import InputFile, reading
from hybrid.formats.limits import MAX_DOCUMENT_BYTES, MAX_PDF_PAGES
from hybrid.formats.paragraphs import paragraph_records
from hybrid.formats.printed_lines import Line, printed_paragraphs
from hybrid.progress import progress
from hybrid.records import Record

LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
RIGHT_TO_LEFT = re.compile("[\u05d0-\u06d3]")
STOPS = ".!?؟،:"
MARGIN_LINES = 2
QUIET = logging.NullHandler()


def read(file: InputFile) -> Iterator[Record]:
    logging.getLogger("pypdf").addHandler(QUIET)  # Or it prints a line for each flaw that it works around.
    with reading(file, "PDF"):
        document = PdfReader(io.BytesIO(file.content(MAX_DOCUMENT_BYTES)))
        if len(document.pages) > MAX_PDF_PAGES:
            raise InputError(f"{file.name}: more than the limit of {MAX_PDF_PAGES:,} pages")
        pages = [_lines(page) for page in progress(document.pages, f"Reading {file.title}", unit="page")]
    if not any(pages) and not file.in_folder:
        raise InputError(f"{file.name}: holds no text. If it is a scan, save its pages as images and give those")
    return paragraph_records(file, printed_paragraphs(_in_reading_order(_without_margins(pages))))


def _lines(page: PageObject) -> list[Line]:
    lines: list[Line] = []
    open_line = False

    def collect(text: str, page_matrix: list[float], text_matrix: list[float], _font: Any, size: float) -> None:
        nonlocal open_line
        a, b, c, d, right, up = page_matrix
        x, y = text_matrix[4:]
        scaled = size * math.hypot(*text_matrix[2:4]) * math.hypot(c, d)
        for number, piece in enumerate(text.split("\n")):
            open_line = open_line and not number
            if open_line:
                lines[-1].text += piece
            elif piece.strip():
                lines.append(Line(piece, a * x + c * y + right, b * x + d * y + up, scaled))
                open_line = True

    page.extract_text(visitor_text=collect)
    return [replace(line, text=_spelled_out(line.text)) for line in lines]


def _spelled_out(text: str) -> str:
    return " ".join(LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).split())


def _without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops the outermost lines that recur, but for their numbers, at the same height on most pages."""

    def mark(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.y)

    def outermost(page: list[Line]) -> set[tuple[str, int]]:
        by_height = sorted(page, key=lambda line: line.y)
        return set(map(mark, by_height[:MARGIN_LINES] + by_height[-MARGIN_LINES:]))

    counts = Counter(found for page in pages for found in outermost(page))
    running = {found for found, count in counts.items() if count > max(1, len(pages) / 2)}
    # A page with nothing else, such as a slide, keeps them.
    return [[line for line in page if mark(line) not in running] or page for page in pages]


def _in_reading_order(pages: list[list[Line]]) -> list[list[Line]]:
    """Some programs store Arabic and Hebrew words from left to right, which puts the full stops first."""
    lines = [line for page in pages for line in page if 2 * len(RIGHT_TO_LEFT.findall(line.text)) > len(line.text)]
    if sum(line.text[0] in STOPS for line in lines) > sum(line.text[-1] in STOPS for line in lines):
        for line in lines:
            words = reversed(line.text.split())
            line.text = " ".join(word[1:] + word[0] if word[0] in STOPS else word for word in words)
    return pages
