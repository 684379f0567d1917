"""A bounded store of per-text results, shared between processes and safe to delete."""

import hashlib
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from hybrid.progress import log
from hybrid.records import batched

MAX_BYTES = 1 << 30
LOCK_WAIT_SECONDS = 30
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

T = TypeVar("T")


def cache_folder() -> Path:
    if chosen := os.environ.get("HYBRID_CACHE"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("hybrid", appauthor=False)


@cache
def warn_of_unusable(folder: Path) -> None:
    log.warning("%s: cannot be written, so this run is not cached. HYBRID_CACHE names another folder.", folder)


class Cache:
    """Maps texts to bytes within `namespace`, which must name everything that the values depend on.

    Texts are stored only as hashes. A cache that cannot be used costs time but never fails a job.
    """

    def __init__(self, name: str, namespace: str, *, enabled: bool = True, max_bytes: int = MAX_BYTES) -> None:
        self._path = cache_folder() / f"{name}.sqlite"
        self._salt = hashlib.sha256(namespace.encode()).digest()
        self._enabled = enabled
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def get_many(self, texts: Sequence[str]) -> dict[str, bytes]:
        def read(database: sqlite3.Connection) -> dict[str, bytes]:
            wanted = {self._key(text): text for text in texts}
            found = {}
            for keys in batched(wanted, 500):
                query = f"SELECT key, value, checksum FROM entries WHERE key IN ({','.join('?' * len(keys))})"
                for key, value, checksum in database.execute(query, keys):
                    if isinstance(value, bytes) and key in wanted and zlib.crc32(key + value) == checksum:
                        found[wanted[key]] = value
            return found

        return self._use(read) or {}

    def put_many(self, values: Mapping[str, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            keyed = ((self._key(text), value) for text, value in values.items())
            with database:
                database.executemany(
                    "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
                    [(key, value, zlib.crc32(key + value)) for key, value in keyed],
                )
                self._drop_oldest(database)

        if values:
            self._use(write)

    def get_or_compute(self, texts: Sequence[str], compute: Callable[[list[str]], Sequence[bytes]]) -> list[bytes]:
        """The value of each text, computing each distinct missing one once."""
        values = self.get_many(texts)
        missing = [text for text in dict.fromkeys(texts) if text not in values]
        if missing:
            computed = dict(zip(missing, compute(missing), strict=True))
            self.put_many(computed)
            values |= computed
        return [values[text] for text in texts]

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(self._salt + text.encode("utf-8", "surrogatepass")).digest()[:16]

    def _drop_oldest(self, database: sqlite3.Connection) -> None:
        pages, free, size = (
            database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
        )
        if (pages - free) * size > self._max_bytes:
            database.execute(
                "DELETE FROM entries WHERE rowid <= "
                "((SELECT min(rowid) FROM entries) * 3 + (SELECT max(rowid) FROM entries)) / 4"
            )

    def _use(self, action: Callable[[sqlite3.Connection], T]) -> T | None:
        with self._lock:
            for is_retry in (False, True):
                if not self._enabled:
                    break
                try:
                    return action(self._connection or self._connect())
                except (sqlite3.Error, OSError) as error:
                    self._recover(error, is_retry)
        return None

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._connection = sqlite3.connect(self._path, timeout=LOCK_WAIT_SECONDS, check_same_thread=False)
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, value BLOB, checksum INTEGER)"
        )
        return self._connection

    def _recover(self, error: Exception, is_retry: bool) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
        if is_retry:
            warn_of_unusable(self._path.parent)
            self._enabled = False
        elif getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGED:
            log.info("%s: damaged, so it is being rebuilt.", self._path)
            for suffix in ("", "-wal", "-shm"):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)
