"""One writer per output format. Each streams rows into an open binary file."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from hybrid.errors import InputError
from hybrid.formats.formulas import guard
from hybrid.formats.limits import MAX_CELL_CHARACTERS, MAX_SHEET_ROWS
from hybrid.records import batched

OutputRow = dict[str, Any]

BATCH_ROWS = 200
ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)
# Valid in JSON, but terminals obey some, line readers split at others, and half an emoji has no UTF-8.
UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")
UNSAFE_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
EXCEL_DIGITS = 15


def _json_bytes(value: Any) -> bytes:
    return UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", ENCODER.encode(value)).encode()


def write_json(rows: Iterable[OutputRow], stream: BinaryIO) -> None:
    """A record per line. After a failure the list stays unclosed, so that no program takes it for the answer."""
    written = False
    for batch in batched(rows, BATCH_ROWS):
        stream.write((b",\n" if written else b"[\n") + b",\n".join(map(_json_bytes, batch)))
        written = True
    stream.write(b"\n]\n" if written else b"[]\n")


def write_json_lines(rows: Iterable[OutputRow], stream: BinaryIO) -> None:
    stream.writelines(_json_bytes(row) + b"\n" for row in rows)


def write_delimited(rows: Iterable[OutputRow], stream: BinaryIO, separator: str) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    text = io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="")
    csv.writer(text, delimiter=separator).writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in cells] for cells in _grid(rows)
    )
    text.detach()


def write_workbook(rows: Iterable[OutputRow], stream: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def sheet_cell(value: Any, number: int) -> Any:
        if not isinstance(value, str) and len(str(value)) <= EXCEL_DIGITS:
            return value
        text = UNSAFE_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
        if len(text) > MAX_CELL_CHARACTERS:
            raise _beyond_excel(f"row {number} has a cell of over {MAX_CELL_CHARACTERS:,} characters")
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # Text, also when it starts with =.
        return cell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("hybrid")
    sheet.freeze_panes = "A2"
    try:
        for number, cells in enumerate(_grid(rows), 1):
            if number > MAX_SHEET_ROWS:
                raise _beyond_excel(f"there are over {MAX_SHEET_ROWS:,} rows")
            sheet.append([sheet_cell(value, number) for value in cells])
    finally:
        sheet.close()
    workbook.save(stream)


def _beyond_excel(problem: str) -> InputError:
    return InputError(f"--output: {problem}, which an Excel sheet cannot hold. Write .csv or .jsonl instead")


def _grid(rows: Iterable[OutputRow]) -> Iterator[list[Any]]:
    """A header, then the cells. Rows wait in a temporary file, since the last one may still bring a new column."""
    columns: dict[str, Any] = {}
    with tempfile.TemporaryFile() as waiting:
        for batch in batched(rows, BATCH_ROWS):
            for row in batch:
                columns |= row
            waiting.write(json.dumps(batch, default=str).encode() + b"\n")
        yield list(columns) or ["id", "labels"]
        waiting.seek(0)
        for line in waiting:
            for row in json.loads(line):
                yield [_flat(column, row.get(column)) for column in columns]


def _flat(column: str, value: Any) -> Any:
    if not isinstance(value, list | dict):
        return value
    if column == "labels" and isinstance(value, list) and all(isinstance(label, str) for label in value):
        return "; ".join(value)
    return ENCODER.encode(value)
