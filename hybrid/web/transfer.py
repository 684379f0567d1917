"""Uploads and downloads pass through a temporary folder, so that they use the command's own readers and writers."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from fastapi import HTTPException, Response, UploadFile

from hybrid.errors import InputError
from hybrid.formats import ReadOptions, open_source
from hybrid.records import Record

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}


@dataclass(frozen=True)
class Upload:
    records: list[Record]
    default_task: str
    official_2023: bool


def read_upload(files: Sequence[UploadFile], options: ReadOptions, limit: int) -> Upload:
    """Several files are read as one folder."""
    with TemporaryDirectory(prefix="hybrid-") as temporary:
        folder = Path(temporary, "upload")
        folder.mkdir()
        paths = [_save(file, folder) for file in files]
        try:
            source = open_source(paths[0] if len(paths) == 1 else folder, options)
            records = list(islice(source.records(), limit + 1))
        except InputError as error:
            raise InputError(_without_folder(str(error), folder)) from error
    if len(records) > limit:
        raise HTTPException(413, f"The upload has over {limit:,} texts. Use hybrid predict or hybrid report for it")
    return Upload(records, source.default_task, source.official_2023)


def download(name: str, suffix: str, write: Callable[[Path], None]) -> Response:
    with TemporaryDirectory(prefix="hybrid-") as folder:
        path = Path(folder, f"{name}.{suffix}")
        write(path)
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=headers, media_type=MEDIA_TYPES[suffix])


def _save(file: UploadFile, folder: Path) -> Path:
    # The Windows flavour splits at both kinds of slash, so no name leads out of the folder.
    path = folder / PureWindowsPath(file.filename or "").name
    try:
        with path.open("xb") as saved:
            shutil.copyfileobj(file.file, saved)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"{str(file.filename)[:200]!r}: cannot be taken under this name ({cause})") from error
    return path


def _without_folder(message: str, folder: Path) -> str:
    return message.replace(str(folder / "_")[:-1], "").replace(str(folder), "the upload")
