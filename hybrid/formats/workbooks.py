"""Reads the first sheet of a workbook that has a usual header."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from hybrid.errors import InputError
from hybrid.formats.columns import header_position
from hybrid.formats.files import InputFile, check_unpacked_size, reading
from hybrid.formats.limits import MAX_LINES_ABOVE_HEADER, MAX_SHEET_ROWS, MAX_UNPACKED_BYTES
from hybrid.formats.rows import Row, to_records
from hybrid.formats.tables import is_blank, table_rows
from hybrid.progress import log
from hybrid.records import Record

Sheets = dict[str, Iterator[list[Any]]]

ZERO_PADDED = re.compile("00+")


def read(file: InputFile) -> Iterator[Record]:
    return to_records(file, _rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    with reading(file, "a workbook"), file.binary() as stream:
        if file.suffix != ".xls":
            check_unpacked_size(file, MAX_UNPACKED_BYTES)
        sheets = _excel_sheets(stream) if file.suffix in (".xlsx", ".xlsm") else _other_sheets(stream)
        tops = {name: list(islice(rows, MAX_LINES_ABOVE_HEADER + 1)) for name, rows in sheets.items()}
        tops = {name: top for name, top in tops.items() if not all(map(is_blank, top))}
        if not tops:
            raise InputError(f"{file.name}: the workbook is empty")
        headers = {name: header_position(top, file.options) for name, top in tops.items()}
        name = next((name for name, above in headers.items() if above is not None), next(iter(tops)))
        if others := [repr(other) for other in tops if other != name]:
            log.warning("%s: read the sheet %r, and not %s", file.name, name, ", ".join(others))
        if (above := headers[name]) is None:
            above = next(number for number, cells in enumerate(tops[name]) if not is_blank(cells))
        grid = islice(chain(tops[name], sheets[name]), above, MAX_SHEET_ROWS)
        yield from table_rows(file, grid, above + 1, f"{file.name}, sheet {name!r}", loose_cells=True)


def _excel_sheets(stream: BinaryIO) -> Sheets:
    """openpyxl reads row by row, and knows the number format that shows 7 as 007."""
    with warnings.catch_warnings(action="ignore"):  # They are about styles that it would lose in saving.
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    return {sheet.title: _excel_rows(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}


def _excel_rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs declare a wrong size, which would cut rows off.
    for cells in sheet.iter_rows():
        yield [_excel_value(cell) for cell in cells]


def _excel_value(cell: Any) -> Any:
    if cell.data_type == "e":  # Such as #NAME?, where Excel took a text for a formula.
        return ""
    value = _plain(cell.value)
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, int) and ZERO_PADDED.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return value


def _other_sheets(stream: BinaryIO) -> Sheets:
    from python_calamine import CalamineWorkbook

    def rows(name: str) -> Iterator[list[Any]]:
        for cells in workbook.get_sheet_by_name(name, load_merged_cells=False).iter_rows():
            yield [_plain(cell) for cell in cells]

    workbook = CalamineWorkbook.from_filelike(stream)
    return {name: rows(name) for name in workbook.sheet_names}


def _plain(value: Any) -> Any:
    """A sheet keeps every number as a float, and every date with a time."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else value if isinstance(value, str | int | float) else str(value)
