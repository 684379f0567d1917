"""Turns the rows of any record file into records."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from hybrid.errors import InputError
from hybrid.formats.columns import ID, LANG, TEXT
from hybrid.formats.files import InputFile
from hybrid.formats.limits import MAX_COLUMNS
from hybrid.progress import log
from hybrid.records import MAX_TEXT_CHARACTERS, Record, RecordId
from hybrid.text.cleaning import replace_surrogates
from hybrid.text.language import normalise_language

# Where a row was read, such as "posts.csv, row 7", and its cells by column.
Row = tuple[str, dict[str, Any]]

NO_TEXT = "no text"
SAMPLE_ROWS = 1000
REMEMBERED_LANGUAGES = 1000


def checked_text(text: str, origin: str) -> str:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{origin}: the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")
    return replace_surrogates(text)


def paragraph_id(article: object, paragraph: object) -> str:
    return f"{article}:{paragraph}"


class Layout:
    """Which column is which. JSON rows may differ in their keys, so a role can be filled late, but only once."""

    def __init__(self, file: InputFile, columns: Iterable[str]) -> None:
        self.file = file
        self.columns: dict[str, None] = {}
        self.text: str | None = None
        self.id: str | None = None
        self.lang: str | None = None
        self._languages: dict[str, str | None] = {}
        self._warned = False
        self._add(columns)
        if self.text is None and file.options.need_text:
            raise TEXT.missing(self.columns, file.name)

    def record(self, number: int, origin: str, cells: dict[Any, Any]) -> Record:
        if not cells.keys() <= self.columns.keys():
            self._add(cells)
        text = self._text(cells.get(self.text), origin)
        identity = self._id(cells.get(self.id), number, origin)
        lang = self._lang(cells.get(self.lang), origin)
        for column in (self.text, self.id, self.lang):
            cells.pop(column, None)
        article = paragraph = None
        # Our own translations of prose, whose paragraphs must stay with their article.
        if "paragraph" in cells and identity == paragraph_id(cells.get("article"), cells["paragraph"]):
            name, _, position = str(identity).rpartition(":")
            if position.isdecimal() and len(position) < 10:
                article, paragraph = name, int(position)
                cells = {column: cell for column, cell in cells.items() if column not in ("article", "paragraph")}
        status = NO_TEXT if self.file.options.need_text and not text.strip() else None
        return Record(identity, text, None, lang, None, article, paragraph, False, status, cells, origin)

    def _add(self, columns: Iterable[str]) -> None:
        name, options = self.file.name, self.file.options
        new = dict.fromkeys(column for column in columns if column not in self.columns)
        self.columns |= new
        if len(self.columns) > MAX_COLUMNS:
            raise InputError(f"{name}: more than the limit of {MAX_COLUMNS:,} columns")
        if options.need_text:
            self.text = self.text or TEXT.find(new, name, options.text_column)
        elif self.text is None:
            # Scoring needs no text, so an unclear text column is no reason to refuse the file.
            self.text = next((column for column in (options.text_column, TEXT.name) if column in new), None)
        self.id = self.id or ID.find(new, name, options.id_column)
        self.lang = self.lang or LANG.find(new, name)

    def _text(self, cell: Any, origin: str) -> str:
        if isinstance(cell, list | dict):
            raise InputError(f"{origin}: {self.text!r} must be a text, not a list or an object")
        return "" if cell is None else checked_text(str(cell), origin)

    def _id(self, cell: Any, number: int, origin: str) -> RecordId:
        if cell is None or cell == "":
            # A bare number could be another row's id.
            if self.file.in_folder:
                return paragraph_id(self.file.title, number)
            return f"row-{number}" if self.id else number
        if isinstance(cell, list | dict | bool):
            raise InputError(f"{origin}: {self.id!r} must be a text or a number. {ID.remedy}")
        if isinstance(cell, float) and cell.is_integer():
            return int(cell)
        return cell if isinstance(cell, int) else str(cell)

    def _lang(self, cell: Any, origin: str) -> str | None:
        if cell is None or not (code := str(cell).strip()):
            return self.file.options.lang
        if code not in self._languages:
            if len(self._languages) > REMEMBERED_LANGUAGES:
                self._languages.clear()
            self._languages[code] = self._normalised(code, origin)
        return self._languages[code]

    def _normalised(self, code: str, origin: str) -> str | None:
        try:
            return normalise_language(unicodedata.normalize("NFKC", code).strip("."), origin)
        except InputError:
            # Platforms write codes of their own, such as und and qme, and the text can be labelled all the same.
            if not self._warned:
                log.warning("%s: %r is not a known language; such rows count as naming none", origin, code[:40])
            self._warned = True
            return self.file.options.lang


def to_records(file: InputFile, rows: Iterator[Row]) -> Iterator[Record]:
    if sample := list(islice(rows, SAMPLE_ROWS)):
        layout = Layout(file, chain.from_iterable(cells for _, cells in sample))
        for number, (origin, cells) in enumerate(chain(sample, rows), 1):
            yield layout.record(number, origin, cells)
