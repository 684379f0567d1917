"""A folder of checksummed files under one manifest.

Files are named after their content, so replacing the manifest switches the whole folder at once.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hybrid.errors import ArtefactError
from hybrid.storage.atomic import PARTIAL_SUFFIX, write_atomically

FORMAT_VERSION = 1
MANIFEST = "hybrid-manifest.json"
STORED_NAME = re.compile(rf"[a-z_]+-[0-9a-f]{{12}}\.[a-z]+|\..*\.[0-9a-f]{{8}}{re.escape(PARTIAL_SUFFIX)}")


@dataclass(frozen=True)
class Artefact:
    folder: Path
    settings: dict[str, Any]
    files: dict[str, bytes]
    checksums: dict[str, str]


def is_artefact(folder: Path) -> bool:
    """A folder with our files but no manifest is an unfinished first write, and does not count."""
    return (folder / MANIFEST).exists()


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def folder_lock(folder: Path) -> Any:
    """Hold this to read, change and save a folder with no other writer in between. It is re-entrant."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder.resolve() / ".lock", is_singleton=True)


def save_artefact(folder: Path, kind: str, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    body = {"kind": kind, "format_version": FORMAT_VERSION, "files": checksums, "settings": settings}
    manifest = json.dumps({**body, "checksum": fingerprint(body)}, indent=1, ensure_ascii=False) + "\n"
    stored = {_stored_name(name, checksums[name]): content for name, content in files.items()}
    with folder_lock(folder):
        for name, content in stored.items():
            write_atomically(folder / name, content)
        write_atomically(folder / MANIFEST, manifest.encode())
        for path in folder.iterdir():
            if path.name not in stored and STORED_NAME.fullmatch(path.name):
                path.unlink()


def load_artefact(folder: Path, kind: str) -> Artefact:
    while True:
        manifest = _read_manifest(folder, kind)
        try:
            files = {name: _read_checked(folder, name, checksum) for name, checksum in manifest["files"].items()}
        except FileNotFoundError as error:
            if _read_manifest(folder, kind) != manifest:
                continue  # Another process saved a new state while we were reading the old one.
            raise ArtefactError(f"{error.filename}: this file of the {kind} is missing") from error
        return Artefact(folder, manifest["settings"], files, manifest["files"])


def _stored_name(name: str, checksum: str) -> str:
    path = Path(name)
    return f"{path.stem}-{checksum[:12]}{path.suffix}"


def _read_checked(folder: Path, name: str, checksum: str) -> bytes:
    path = folder / _stored_name(name, checksum)
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != checksum:
        raise ArtefactError(f"{path}: damaged (its checksum differs). Restore the folder, or remove and rebuild it")
    return content


def _read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    path = folder / MANIFEST
    if not path.exists():
        raise ArtefactError(f"{folder}: no {kind} here ({MANIFEST} is missing)")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise ArtefactError(f"{path}: written by a newer hybrid (format {manifest['format_version']}); upgrade")
        if manifest.pop("checksum") != fingerprint(manifest):
            raise ValueError("its checksum differs")
    except (ValueError, KeyError, TypeError) as error:
        raise ArtefactError(f"{path}: damaged ({error}). Restore the folder, or remove and rebuild it") from error
    if manifest["kind"] != kind:
        raise ArtefactError(f"{folder}: its kind is '{manifest['kind']}', not '{kind}'")
    return dict(manifest)
