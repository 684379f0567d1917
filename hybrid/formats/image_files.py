"""Makes one record of the text in an image."""

from collections.abc import Iterator

from hybrid.errors import InputError
from hybrid.formats.files import InputFile
from hybrid.formats.images import read_image_text
from hybrid.formats.limits import MAX_DOCUMENT_BYTES
from hybrid.records import Record


def read(file: InputFile) -> Iterator[Record]:
    content = file.content(MAX_DOCUMENT_BYTES)
    try:
        text, status = read_image_text(content, file.options.lang)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    yield Record(file.title, text, lang=file.options.lang, made=True, status=status, origin=file.name)
