"""Reads CSV and TSV, whatever the separator."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from hybrid.errors import InputError
from hybrid.formats.columns import header_position
from hybrid.formats.files import InputFile
from hybrid.formats.formulas import unguard
from hybrid.formats.limits import MAX_LINES_ABOVE_HEADER, MAX_RECORD_CHARACTERS
from hybrid.formats.rows import to_records
from hybrid.formats.tables import table_rows
from hybrid.records import Record

# The likeliest to be meant comes first, since a column's name may hold a comma but hardly a tab.
SEPARATORS = "\t;,|"
SEPARATOR = re.compile(f"[{SEPARATORS}]")
NO_SEPARATOR = "\x1f"
SNIFFED_CHARACTERS = 4000


def read(file: InputFile) -> Iterator[Record]:
    first_lines = [line[:SNIFFED_CHARACTERS] for line in islice(file.lines(), MAX_LINES_ABOVE_HEADER + 1)]
    above = header_position(map(SEPARATOR.split, first_lines), file.options)
    if above is None:
        above = next((number for number, line in enumerate(first_lines) if line.strip()), None)
    if above is None:
        raise InputError(f"{file.name}: the file is empty")
    dialect = _dialect(first_lines[above].rstrip("\r\n"))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    if dialect["delimiter"] == "\t" and _quotes_are_text(file, above, dialect):
        dialect["quoting"] = csv.QUOTE_NONE
    return to_records(file, table_rows(file, _grid(file, above, dialect), above + 1, file.name))


def _dialect(header: str) -> dict[str, Any]:
    """From the header alone: the texts below it are full of commas and quotes that mislead the sniffer."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        sniffed = sniffer.sniff(header, SEPARATORS)
    except csv.Error:
        return {"delimiter": NO_SEPARATOR}
    return {"delimiter": sniffed.delimiter, "skipinitialspace": sniffed.skipinitialspace}


def _quotes_are_text(file: InputFile, above: int, dialect: dict[str, Any]) -> bool:
    """Spreadsheets quote the cells of a TSV file, while scripts just join them with tabs."""
    widths = set()
    for line in islice(file.lines(), above, None):
        if line.strip():
            widths.add(line.count("\t"))
        if len(widths) > 1:
            return False
    reader = csv.reader(islice(file.lines(), above, None), strict=True, **dialect)
    try:
        # Every line is a whole row, so quotes that join two of them were never meant to.
        return any(reader.line_num != number for number, _ in enumerate(reader, 1))
    except csv.Error:
        return True


def _grid(file: InputFile, above: int, dialect: dict[str, Any]) -> Iterator[list[str]]:
    reader = csv.reader(islice(file.lines(), above, None), strict=True, **dialect)
    finished = 0
    try:
        for cells in reader:
            finished = reader.line_num
            yield [unguard(cell) if cell[:1] == "'" else cell for cell in cells]
    except csv.Error as error:
        raise InputError(f"{file.name}, line {above + finished + 1}: {_explained(error)}") from error


def _explained(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters, or its quote is never closed"
    if "end of data" in str(error):
        return "a quote is never closed; the file may be cut off"
    return 'a quoted cell goes on after its closing quote. Inside quotes, write " twice'
