"""Writes results and records, in the format that the output's suffix names."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from hybrid.errors import InputError, require_extra
from hybrid.formats.columns import LABELS, fold_column
from hybrid.formats.formulas import guard
from hybrid.formats.label_cells import span_label
from hybrid.formats.writers import OutputRow, write_delimited, write_json, write_json_lines, write_workbook
from hybrid.progress import log
from hybrid.records import Record, Result
from hybrid.storage.atomic import atomic_path

Writer = Callable[[Iterable[Any], BinaryIO], None]

WRITERS: dict[str, Writer] = {
    ".json": write_json,
    ".jsonl": write_json_lines,
    ".ndjson": write_json_lines,
    ".csv": partial(write_delimited, separator=","),
    ".tsv": partial(write_delimited, separator="\t"),
    ".xlsx": write_workbook,
}


def check_output(path: Path | None) -> None:
    """Fails at once where writing would fail after all the work."""
    if path is None or _is_stream(path):
        return
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name a file in it, such as {path / 'results.json'}")
    if _suffix(path) not in (*WRITERS, ".txt"):
        raise _unknown_format(path)
    if _suffix(path) == ".xlsx":
        require_extra("formats", "openpyxl")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"{path}: {folder} is not a folder")
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"{path}: no permission to write there")


def write_results(results: Iterable[Result], path: Path | None, *, official_2023: bool = False) -> None:
    """Without `path`, JSON goes to stdout. For the 2023 layout, .tsv and .txt are the official submission."""
    check_output(path)
    if official_2023 and _suffix(path) in (".tsv", ".txt"):
        _write(_write_lines, _submission_lines(results, path), path)
    elif _suffix(path) == ".txt":
        raise _unknown_format(path)
    else:
        _write(WRITERS[_suffix(path)], (result.to_dict() for result in results), path)


def write_records(records: Iterable[Record], path: Path | None) -> None:
    """Texts with all that is known of them, for `read_labelled` to read. Prose may also go to a .txt file."""
    check_output(path)
    if _suffix(path) == ".txt":
        _write(_write_lines, _prose_lines(records, path), path)
    else:
        _write(WRITERS[_suffix(path)], map(_record_row, records), path)


def _is_stream(path: Path) -> bool:
    return str(path) == "-" or (not path.suffix and path.exists() and not path.is_file() and not path.is_dir())


def _suffix(path: Path | None) -> str:
    return ".json" if path is None or _is_stream(path) else path.suffix.lower()


def _unknown_format(path: Path | None) -> InputError:
    return InputError(f"{path}: the suffix picks the format, and must be one of {', '.join(WRITERS)}")


def _write(writer: Writer, rows: Iterable[Any], path: Path | None) -> None:
    if path is None or str(path) == "-":
        sys.stdout.flush()
        writer(rows, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    with atomic_path(path) as unfinished, unfinished.open("wb") as stream:
        writer(rows, stream)


def _write_lines(lines: Iterable[str], stream: BinaryIO) -> None:
    stream.writelines(f"{line}\n".encode() for line in lines)


def _submission_lines(results: Iterable[Result], path: Path | None) -> Iterator[str]:
    for result in results:
        if result.status:
            log.warning("%s: a submission has no room for the status of %s: %s", path, result.id, result.status)
        yield f"{result.record.article}\t{result.record.paragraph}\t{guard(','.join(result.labels))}"


def _prose_lines(records: Iterable[Record], path: Path | None) -> Iterator[str]:
    for record in records:
        if record.article is None:  # Its id would be lost.
            raise _unknown_format(path)
        if record.status:
            log.warning("%s: a text file has no room for the status of %r: %s", path, record.id, record.status)
        yield f"{record.text}\n"


def _record_row(record: Record) -> OutputRow:
    own = {
        "labels": None if record.labels is None else list(record.labels),
        "lang": record.lang,
        "status": record.status,
        "spans": None if record.spans is None else [asdict(span) for span in record.spans],
        "article": record.article,
        "paragraph": record.paragraph,
    }
    row: OutputRow = {"id": record.id, "text": record.text}
    row |= {column: cell for column, cell in own.items() if cell is not None}
    for column, cell in record.columns.items():
        if record.made and column == "spans":  # They are offsets into the text that this one was made from.
            continue
        if record.made and isinstance(cell, list) and fold_column(column) == LABELS.name:
            cell = [span_label(item) if isinstance(item, dict) else item for item in cell]
        row[f"original_{column}" if column in row else column] = cell
    return row
