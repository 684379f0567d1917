"""Input past these limits is refused. docs/formats.md lists them for users."""

MAX_RECORD_CHARACTERS = 16_000_000
MAX_NESTING = 100
MAX_KEYS = 1_000_000
MAX_COLUMNS = 16_384
MAX_LINES_ABOVE_HEADER = 50
# A document is held in memory, while a workbook is read row by row and a Parquet file group by group.
MAX_DOCUMENT_BYTES = 200 << 20
MAX_UNPACKED_BYTES = 2000 << 20
MAX_PDF_PAGES = 5000
# Excel's own.
MAX_SHEET_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767
