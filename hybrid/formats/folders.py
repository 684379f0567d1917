"""Finds the files to read in a folder."""

import os
import re
from pathlib import Path

from hybrid.errors import InputError
from hybrid.formats.kinds import BY_SUFFIX
from hybrid.progress import log

LISTED_FILES = 3
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def readable_files(folder: Path) -> list[Path]:
    """All files of a known kind, at any depth, with 2.txt before 10.txt."""
    if (export := folder / "result.json").is_file() and _is_telegram_export(export):
        return [export]  # Beside it lie the chat's photos and stickers.
    if splits := sorted(path.name for path in folder.glob("*-articles-subtask-3")):
        raise InputError(f"{folder}: holds the 2023 layout. Name one folder of articles: {', '.join(splits)}")
    paths = sorted(_walk(folder), key=_natural_order)
    if skipped := [str(path.relative_to(folder)) for path in paths if path.suffix.lower() not in BY_SUFFIX]:
        shown = ", ".join(map(repr, skipped[:LISTED_FILES]))
        log.warning("%s: files of unknown kinds left out: %d (%s)", folder, len(skipped), shown)
    if len(skipped) == len(paths):
        raise InputError(f"{folder}: no file to read in this folder. The known kinds are {' '.join(BY_SUFFIX)}")
    return [path for path in paths if path.suffix.lower() in BY_SUFFIX]


def _is_telegram_export(path: Path) -> bool:
    with path.open("rb") as stream:
        return bool(re.search(rb'"messages"\s*:|"about"\s*:', stream.read(2000)))


def _walk(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    paths = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        # A browser saves the pictures and scripts of page.html in page_files.
        assets = {f"{Path(name).stem}_files" for name in names if name.lower().endswith((".html", ".htm"))}
        folders[:] = [name for name in folders if not _is_hidden(name) and name not in assets]
        paths += [Path(parent, name) for name in names if not _is_hidden(name)]
    # A pipe would block for ever, while a broken link should be reported when it is opened.
    return [path for path in paths if path.is_file() or not path.exists()]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in SYSTEM_FILES


def _natural_order(path: Path) -> tuple[list[str | int], Path]:
    pieces = re.split(r"(\d+)", path.as_posix().casefold())
    return [int(piece) if position % 2 else piece for position, piece in enumerate(pieces)], path
