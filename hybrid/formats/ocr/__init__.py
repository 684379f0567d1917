"""Finds the lines of text in a picture, and reads each with the engine that suits its script."""

from hybrid.formats.ocr.pipeline import read_picture
from hybrid.formats.ocr.reading import OcrError, Reading

__all__ = ["OcrError", "Reading", "read_picture"]
