"""Opens a file, a folder or standard input as a stream of records."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from hybrid.errors import InputError
from hybrid.formats import semeval2023
from hybrid.formats.duplicates import unique
from hybrid.formats.files import DEFAULT_OPTIONS, InputFile, PipedFile, ReadOptions
from hybrid.formats.folders import readable_files
from hybrid.formats.kinds import OFFICIAL_2023, QUICK, kind_of
from hybrid.progress import log
from hybrid.records import Record
from hybrid.text.language import normalise_language


@dataclass(frozen=True)
class Source:
    name: str
    options: ReadOptions
    read: Callable[[], Iterator[Record]]
    is_prose: bool
    official_2023: bool = False
    is_quick: bool = False

    @property
    def default_task(self) -> Literal["memes", "news"]:
        return "news" if self.is_prose else "memes"

    def records(self) -> Iterator[Record]:
        """Reads from the start at each call. A column of labels stays in `Record.columns`, as it was written."""
        return unique(self.read(), per_language=self.options.need_labels)

    def checked_count(self) -> int | None:
        """Reads everything once where that is quick, so that a bad last row is reported before hours of work."""
        return sum(1 for _ in self.records()) if self.is_quick else None


def open_source(path: str | Path, options: ReadOptions = DEFAULT_OPTIONS) -> Source:
    """`path` is a file, a folder, or - for standard input."""
    options = _checked(options)
    if str(path) != "-" and Path(path).is_dir():
        return _open_folder(Path(path), options)
    file = _open_file(path, options)
    if not file.head(1):
        raise InputError(f"{file.name}: the file is empty")
    kind = kind_of(file)
    return Source(file.name, options, lambda: kind.read(file), kind.is_prose, kind is OFFICIAL_2023, kind in QUICK)


def _checked(options: ReadOptions) -> ReadOptions:
    try:
        "a".encode(options.encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"--encoding: {options.encoding!r} is unknown. Examples: cp1251, cp1256, latin-1") from error
    return replace(options, lang=normalise_language(options.lang)) if options.lang else options


def _open_file(path: str | Path, options: ReadOptions) -> InputFile:
    if str(path) == "-":
        if sys.stdin is None:
            raise InputError("stdin: standard input is closed")
        if sys.stdin.isatty():
            log.info("Reading standard input; end it with Ctrl-D")
        return PipedFile(sys.stdin.buffer, "stdin", options)
    file = InputFile(Path(path), options)
    if not file.path.exists():
        raise InputError(f"{path}: no such file or folder")
    if file.path.is_file():
        return file
    with file.binary() as pipe:
        return PipedFile(pipe, file.name, options)


def _open_folder(folder: Path, options: ReadOptions) -> Source:
    paths = readable_files(folder)
    articles = [path for path in paths if path.parent == folder and semeval2023.ARTICLE_NAME.fullmatch(path.name)]
    if articles and (articles == paths or "-articles-" in folder.resolve().name):
        return Source(str(folder), options, lambda: semeval2023.read_folder(folder, options), True, True, True)
    files = [(file, kind_of(file)) for file in (InputFile(path, options, folder) for path in paths)]
    if options.need_labels:
        # Notes and pictures may lie beside the labelled files.
        files = [(file, kind) for file, kind in files if kind.may_hold_labels] or files

    def read() -> Iterator[Record]:
        return (record for file, kind in files for record in kind.read(file))

    return Source(str(folder), options, read, 2 * sum(kind.is_prose for _, kind in files) >= len(files))
