"""Refuses an id that occurs twice, in flat memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from hybrid.errors import HybridError, InputError
from hybrid.records import Record


def unique(records: Iterable[Record], *, per_language: bool = False) -> Iterator[Record]:
    """7 and "7" are one id, as CSV cannot tell them apart. With `per_language`, translations may share one."""
    # A database without a name lives in memory while it is small, and then in a file that deletes itself.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("PRAGMA journal_mode = OFF")
        seen.execute("PRAGMA cache_size = -32000")
        seen.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, origin BLOB) WITHOUT ROWID")
        insert = seen.cursor().execute
        for record in records:
            key = _bytes(f"{record.lang}\0{record.id}" if per_language else str(record.id))
            try:
                insert("INSERT INTO ids VALUES (?, ?)", (key, _bytes(record.origin)))
            except sqlite3.IntegrityError:
                (first,) = seen.execute("SELECT origin FROM ids WHERE id = ?", (key,)).fetchone()
                raise InputError(
                    f"{record.origin}: duplicate id {repr(record.id)[:200]}, "
                    f"first seen in {first.decode(errors='replace')}"
                ) from None
            except sqlite3.OperationalError as error:
                raise HybridError(f"{record.origin}: cannot keep the ids in the temporary folder ({error})") from error
            yield record


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
