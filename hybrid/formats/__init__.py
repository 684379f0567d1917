"""Reads the files that users have, and writes results."""

from hybrid.formats.files import ReadOptions
from hybrid.formats.labelled import read_labelled
from hybrid.formats.source import Source, open_source
from hybrid.formats.writing import check_output, write_records, write_results

__all__ = ["ReadOptions", "Source", "check_output", "open_source", "read_labelled", "write_records", "write_results"]
