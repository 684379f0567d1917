"""One input file, on disk or from a pipe, as bytes or as text."""

import io
import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO

from hybrid.errors import HybridError, InputError
from hybrid.formats.limits import MAX_RECORD_CHARACTERS


@dataclass(frozen=True)
class ReadOptions:
    """`lang` is the language of the texts that name none. `read_labelled` sets the last two."""

    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    lang: str | None = None
    need_text: bool = True
    need_labels: bool = False


DEFAULT_OPTIONS = ReadOptions()


class InputFile:
    """`name` is for messages, and `title`, its path inside the folder that the user gave, for ids."""

    def __init__(self, path: Path, options: ReadOptions, folder: Path | None = None) -> None:
        self.path, self.options, self.in_folder = path, options, folder is not None
        self.name = str(path)
        self.title = path.relative_to(folder).as_posix() if folder else path.name
        self.suffix = path.suffix.lower()

    def binary(self) -> BinaryIO:
        try:
            return self.path.open("rb")
        except OSError as error:
            raise InputError(f"{self.name}: {error.strerror}") from error

    def head(self, size: int) -> bytes:
        with self.binary() as stream:
            return stream.read(size)

    def content(self, limit: int) -> bytes:
        with self.binary() as stream:
            if os.fstat(stream.fileno()).st_size > limit:
                raise InputError(f"{self.name}: larger than the limit of {limit >> 20} MB for such a file")
            return stream.read()

    @contextmanager
    def text(self, newline: str = "") -> Iterator[TextIO]:
        """The decoded file, with its line ends as they are."""
        # The json module's detector tells UTF-8, UTF-16 and UTF-32 apart, for any text.
        encoding = self.options.encoding or json.detect_encoding(self.head(4))
        with self.binary() as raw, io.TextIOWrapper(raw, encoding, newline=newline) as stream:
            try:
                yield stream
            except UnicodeDecodeError as error:
                line = self._line_at(raw.tell() - len(error.object) + error.start)
                raise InputError(
                    f"{self.name}, line {line}: not valid {encoding.removesuffix('-sig')} text. If it was saved in "
                    "a legacy code page, name that, as in --encoding cp1251"
                ) from error
            except UnicodeError as error:
                raise InputError(f"{self.name}: not {encoding} text ({error})") from error

    def lines(self, newline: str = "") -> Iterator[str]:
        """Lines end at CR or LF only, never at U+2028 or U+0085."""
        with self.text(newline) as stream:
            number = 0
            while line := stream.readline(MAX_RECORD_CHARACTERS + 1):
                number += 1
                if len(line) > MAX_RECORD_CHARACTERS:
                    raise InputError(
                        f"{self.name}, line {number}: longer than the limit of {MAX_RECORD_CHARACTERS:,} characters"
                    )
                yield line

    def _line_at(self, offset: int) -> int:
        with self.binary() as stream:
            step = 1 << 20
            return 1 + sum(stream.read(min(step, offset - start)).count(b"\n") for start in range(0, offset, step))


class PipedFile(InputFile):
    """A pipe, copied to a nameless temporary file because readers look ahead and start over."""

    def __init__(self, pipe: BinaryIO, name: str, options: ReadOptions) -> None:
        super().__init__(Path(name), options)
        self._copy = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as this object)
        weakref.finalize(self, self._copy.close)
        shutil.copyfileobj(pipe, self._copy)
        self._copy.flush()

    def binary(self) -> BinaryIO:
        os.lseek(self._copy.fileno(), 0, os.SEEK_SET)
        return os.fdopen(self._copy.fileno(), "rb", closefd=False)


def check_unpacked_size(file: InputFile, limit: int) -> None:
    """For Office files, which are zip archives. `zipfile` never unpacks more than a member declares."""
    import zipfile

    with file.binary() as stream, zipfile.ZipFile(stream) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise InputError(f"{file.name}: unpacks to more than the limit of {limit >> 20} MB")


@contextmanager
def reading(file: InputFile, kind: str) -> Iterator[None]:
    """Libraries raise all kinds of errors on a damaged file; the user gets one that names it."""
    try:
        yield
    except HybridError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"{file.name}: cannot be read as {kind}; it may be cut off, damaged or protected by a password ({cause!r})"
        ) from error
