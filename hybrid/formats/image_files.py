"""Makes one record of the text in an image."""

from collections.abc import Iterator

from hybrid.formats.files import InputFile
from hybrid.formats.images import read_image_text
from hybrid.formats.limits import MAX_DOCUMENT_BYTES
from hybrid.records import Record


def read(file: InputFile) -> Iterator[Record]:
    text, status = read_image_text(file.content(MAX_DOCUMENT_BYTES), file.options.lang)
    yield Record(file.title, text, lang=file.options.lang, made=True, status=status, origin=file.name)
