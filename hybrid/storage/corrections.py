"""The labels that a user has put right, in one SQLite file per task."""

import json
import sqlite3
from collections.abc import Hashable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from hybrid.errors import ArtefactError, InputError
from hybrid.records import Record
from hybrid.storage.artefact import fingerprint
from hybrid.storage.cache import LOCK_WAIT_SECONDS
from hybrid.taxonomy import Task
from hybrid.text.cleaning import clean, replace_surrogates

FORMAT_VERSION = 1
# AUTOINCREMENT never reuses a number, so a late undo cannot hit somebody else's correction.
SCHEMA = (
    "CREATE TABLE corrections (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, text TEXT NOT NULL, "
    "labels TEXT NOT NULL, lang TEXT, created TEXT NOT NULL)",
    "CREATE INDEX corrections_by_key ON corrections (key)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
COLUMNS = "id, text, labels, lang, created"


@dataclass(frozen=True, slots=True)
class Correction:
    id: int
    text: str
    labels: tuple[str, ...]
    lang: str | None
    created: str


def text_key(text: str) -> str:
    """Texts that the models cannot tell apart share their correction."""
    return fingerprint(clean(text))


class Corrections:
    """Every call opens its own connection, so threads and processes need nothing but SQLite's locks."""

    def __init__(self, path: Path, task: Task) -> None:
        self.path = path
        self._task = task

    def add(self, text: str, labels: Iterable[str], lang: str | None = None) -> Correction:
        """Returns once the correction is on the disk. No labels means that the text is plain."""
        if not clean(text):
            raise InputError("the correction: its text is empty")
        nodes = tuple(dict.fromkeys(self._task.resolve(label, "the correction") for label in labels))
        text, created = replace_surrogates(text), datetime.now(UTC).isoformat(timespec="seconds")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._open() as database:
            database.execute("BEGIN IMMEDIATE")
            if not self._has_tables(database):
                for statement in SCHEMA:
                    database.execute(statement)
            (number,) = database.execute(
                "INSERT INTO corrections (key, text, labels, lang, created) VALUES (?, ?, ?, ?, ?) RETURNING id",
                (text_key(text), text, json.dumps(nodes), lang, created),
            ).fetchall()[0]
            database.execute("COMMIT")
        return Correction(number, text, nodes, lang, created)

    def undo(self, correction_id: int) -> bool:
        """Erases one correction, so that the text's earlier one, if any, holds again. False if there is no such."""
        return bool(self._query("DELETE FROM corrections WHERE id = ? RETURNING id", correction_id))

    def find(self, text: str) -> Correction | None:
        rows = self._query(f"SELECT {COLUMNS} FROM corrections WHERE key = ? ORDER BY id DESC LIMIT 1", text_key(text))
        return self._correction(*rows[0]) if rows else None

    def in_force(self) -> list[Correction]:
        """The latest correction of each distinct text, oldest first."""
        latest = "SELECT max(id) FROM corrections GROUP BY key"
        rows = self._query(f"SELECT {COLUMNS} FROM corrections WHERE id IN ({latest}) ORDER BY id")
        return [self._correction(*row) for row in rows]

    def current(self) -> list[Record]:
        return [
            Record(f"correction-{each.id}", each.text, each.labels, each.lang, origin=self._place(each.id))
            for each in self.in_force()
        ]

    def version(self) -> Hashable:
        """Changes with every addition and undo. The time stamp tells a replaced file from the old one."""
        counts = self._query("SELECT seq, (SELECT count(*) FROM corrections) FROM sqlite_sequence")
        return (*counts[0], self.path.stat().st_mtime_ns) if counts else None

    def _place(self, number: int) -> str:
        return f"{self.path}, correction {number}"

    def _correction(self, number: int, text: str, labels: str, lang: str | None, created: str) -> Correction:
        try:
            nodes = tuple(self._task.resolve(label, self._place(number)) for label in json.loads(labels))
        except (ValueError, TypeError) as error:
            raise ArtefactError(f"{self._place(number)}: damaged ({error}). Restore the file, or remove it") from error
        return Correction(number, text, nodes, lang, created)

    def _query(self, statement: str, *values: str | int) -> list[tuple]:
        if not self.path.exists():
            return []
        with self._open() as database:
            return database.execute(statement, values).fetchall() if self._has_tables(database) else []

    def _has_tables(self, database: sqlite3.Connection) -> bool:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise ArtefactError(f"{self.path}: written by a newer hybrid (format {version}); upgrade")
        return bool(version)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as database:
                # EXTRA also syncs the folder, without which a power cut could roll a confirmed write back.
                database.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON")
                yield database
        except sqlite3.OperationalError as error:
            raise ArtefactError(f"{self.path}: the corrections cannot be used ({error})") from error
        except sqlite3.DatabaseError as error:
            raise ArtefactError(f"{self.path}: damaged ({error}). Restore the file, or remove it") from error
