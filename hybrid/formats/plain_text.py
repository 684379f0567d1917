"""Reads a text file, paragraph by paragraph."""

from collections.abc import Iterator

from hybrid.formats.files import InputFile
from hybrid.formats.paragraphs import paragraph_records, unwrap
from hybrid.records import Record

# Byte-order marks remain where files were joined, and DOS ended a file with Ctrl-Z.
INVISIBLE = "\ufeff\u200b\x1a\0\r\n"


def read(file: InputFile) -> Iterator[Record]:
    return paragraph_records(file, unwrap(line.strip(INVISIBLE) for line in file.lines()))
