"""Reads the paragraphs of a Word file, with its tables and text boxes, and with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from hybrid.formats.files import InputFile, check_unpacked_size, reading
from hybrid.formats.limits import MAX_DOCUMENT_BYTES
from hybrid.formats.paragraphs import paragraph_records
from hybrid.records import Record

# Deleted or moved text, and the second copy of a text box that Word keeps for its older versions.
SUPERSEDED = (qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")


def read(file: InputFile) -> Iterator[Record]:
    with reading(file, "a Word file"):
        check_unpacked_size(file, MAX_DOCUMENT_BYTES)
        with file.binary() as stream:
            body = docx.Document(stream).element.body
        for element in list(body.iter(*SUPERSEDED)):
            element.clear()
        # `Document.paragraphs` would miss tables, text boxes and tracked insertions.
        runs: dict[Any, list[str]] = {paragraph: [] for paragraph in body.iter(qn("w:p"))}
        for run in body.iter(qn("w:r")):
            runs[next(run.iterancestors(qn("w:p")))].append(run.text)
    return paragraph_records(file, filter(None, ("".join(texts).strip() for texts in runs.values())))
