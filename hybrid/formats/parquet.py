"""Reads Parquet, a batch of rows at a time."""

import math
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hybrid.errors import InputError
from hybrid.formats.files import InputFile, reading
from hybrid.formats.limits import MAX_UNPACKED_BYTES
from hybrid.formats.rows import Layout, Row, to_records
from hybrid.records import Record

BATCH_ROWS = 512


def read(file: InputFile) -> Iterator[Record]:
    return to_records(file, _rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    with reading(file, "Parquet"), file.binary() as stream:
        table = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_UNPACKED_BYTES for group in groups):
            raise InputError(f"{file.name}: a row group unpacks to over the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        layout = Layout(file, table.schema_arrow.names)
        # Data sets of memes keep their pictures in binary columns, while old writers keep strings there.
        kept = [
            field.name
            for field in table.schema_arrow
            if "binary" not in str(field.type) or field.name in (layout.text, layout.id)
        ]
        number = 0
        for batch in table.iter_batches(BATCH_ROWS, columns=kept, use_threads=False):
            for cells in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield f"{file.name}, row {number}", dict(zip(batch.schema.names, cells, strict=True))


def _values(column: pa.Array) -> list[Any]:
    """As the plain values of JSON."""
    if pa.types.is_temporal(column.type) or pa.types.is_decimal(column.type) or "binary" in str(column.type):
        column = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        return [value if value is not None and math.isfinite(value) else None for value in column.to_pylist()]
    return list(column.to_pylist())
