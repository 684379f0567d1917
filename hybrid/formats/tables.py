"""Turns a grid of cells under a header, from CSV or a workbook, into rows."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hybrid.errors import InputError
from hybrid.formats.columns import fold_column, role_names
from hybrid.formats.files import InputFile
from hybrid.formats.rows import Layout, Row


def is_blank(cells: Iterable[Any]) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in cells)


def column_names(file: InputFile, header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).lstrip("\ufeff").strip() or f"column {number}"
        if name in names and fold_column(name) in role_names(file.options):
            raise InputError(f"{file.name}: two columns are called {name!r}. Rename one")
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)


def table_rows(
    file: InputFile, grid: Iterator[Sequence[Any]], header_number: int, place: str, *, loose_cells: bool = False
) -> Iterator[Row]:
    """`grid` starts at the header, and its empty cells are empty strings.

    A cell beyond the header is a note in a workbook (`loose_cells`), but in CSV the sign of a text that was split.
    """
    header = next(grid)
    names = column_names(file, header)
    Layout(file, names)  # A wrong header is an error even with no rows below it.
    for number, cells in enumerate(grid, header_number + 1):
        # The header recurs where files were joined.
        if is_blank(cells) or cells == header:
            continue
        if len(cells) != len(names):
            if not loose_cells and not is_blank(cells[len(names) :]):
                raise InputError(
                    f"{place}, row {number}: {len(cells)} cells under a header of {len(names)}. "
                    "A text that holds the separator must be in double quotes"
                )
            cells = [*cells, *[""] * (len(names) - len(cells))]
        yield f"{place}, row {number}", dict(zip(names, cells, strict=False))
