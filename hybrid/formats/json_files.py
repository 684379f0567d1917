"""Reads JSON and JSON Lines, in the shapes that people and programs write them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from hybrid.errors import InputError
from hybrid.formats import telegram
from hybrid.formats.columns import ID, LABELS, TEXT, fold_column, list_columns, role_names
from hybrid.formats.files import InputFile
from hybrid.formats.json_stream import JsonStream, decode, syntax_problem
from hybrid.formats.limits import MAX_KEYS
from hybrid.formats.rows import Row, to_records
from hybrid.records import Record

# A list under one of these keys is streamed. Under any other key it must fit into the limit for one record.
LIST_KEYS = {"data", "records", "results", "rows", "items", "posts", "tweets", "memes", "examples", "messages"}
OUR_LISTS = {"labels", "spans", "neighbours"}
CHAT_KEYS = {"chats", "left_chats"}
OBJECT_ON_A_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\S")
SNIFFED_CHARACTERS = 1 << 20


def read(file: InputFile) -> Iterator[Record]:
    with file.text() as stream:
        head = stream.read(SNIFFED_CHARACTERS).lstrip("\ufeff")
    # The content decides, since either kind often carries the other's suffix.
    by_line = OBJECT_ON_A_LINE.match(head) or (file.suffix != ".json" and head.lstrip().startswith('"'))
    return to_records(file, _line_rows(file) if by_line else _document_rows(file))


def _row(value: Any, origin: str) -> Row:
    if isinstance(value, dict):
        return origin, value
    if value is None:
        return origin, {}
    if isinstance(value, str):
        return origin, {TEXT.name: value}
    raise InputError(f'{origin}: expected a text or an object such as {{"id": "1", "text": "..."}}')


def _line_rows(file: InputFile) -> Iterator[Row]:
    for number, line in enumerate(file.lines(), 1):
        if line := line.strip().lstrip("\ufeff"):
            origin = f"{file.name}, line {number}"
            try:
                value, end = decode(line)
            except ValueError as error:
                raise InputError(f"{origin}: {syntax_problem(error)}") from error
            if line[end:] not in ("", ","):
                raise InputError(f"{origin}: not valid JSON Lines (the line goes on after its record)")
            yield _row(value, origin)


def _document_rows(file: InputFile) -> Iterator[Row]:
    with file.text() as text:
        for number, value in enumerate(_values(JsonStream(text, file.name), file), 1):
            yield _row(value, f"{file.name}, record {number}")


def _values(stream: JsonStream, file: InputFile) -> Iterator[Any]:
    if not stream.peek():
        raise InputError(f"{file.name}: the file is empty")
    # Several documents may follow each other, as jq writes them.
    while opening := stream.peek():
        if opening == "[":
            yield from _list_values(stream)
        elif opening == "{":
            yield from _object_values(stream, file)
        else:
            raise stream.error(f"expected a JSON list of records, found {opening!r}")


def _list_values(stream: JsonStream) -> Iterator[Any]:
    return (stream.value() for _ in stream.items())


def _object_values(stream: JsonStream, file: InputFile, *, among_chats: bool = False) -> Iterator[Any]:
    members: dict[str, Any] = {}
    streamed = False
    for key in stream.members():
        if key in CHAT_KEYS and not among_chats and stream.peek() == "{":
            streamed = True
            yield from _chats(stream, file)
        elif key.lower() in LIST_KEYS and stream.peek() == "[" and not isinstance(members.get(TEXT.name), str):
            streamed = True
            yield from _listed(_list_values(stream), key, members, file, among_chats=among_chats)
        else:
            members[key] = stream.value()
            if len(members) > MAX_KEYS:
                raise stream.error(
                    f"an object has more than the limit of {MAX_KEYS:,} keys. Write the records as a list"
                )
    if not streamed and not among_chats:
        yield from _records_within(members, file)


def _chats(stream: JsonStream, file: InputFile) -> Iterator[Any]:
    """The export of a whole Telegram account."""
    for key in stream.members():
        if key == "list":
            for _ in stream.items():
                yield from _object_values(stream, file, among_chats=True)
        else:
            stream.value()


def _listed(
    values: Iterator[Any], key: str, members: dict[str, Any], file: InputFile, *, among_chats: bool
) -> Iterable[Any]:
    if key == "messages":
        return telegram.messages(values, members, file.name, among_chats=among_chats)
    if isinstance(names := members.get("columns"), list):  # pandas, with orient="split"
        return (dict(zip(map(str, names), row, strict=False)) if isinstance(row, list) else row for row in values)
    return values


def _holds_texts(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and any(fold_column(key) in (TEXT.name, *TEXT.synonyms) for key in first)


def _records_within(members: dict[str, Any], file: InputFile) -> Iterable[Any]:
    """An object is a table by columns, one record, a wrapper around a list, or records by id."""
    usual = role_names(file.options)
    known = [value for key, value in members.items() if fold_column(key) in usual]
    wrapped = [value for key, value in members.items() if key not in OUR_LISTS and _holds_texts(value)]
    if len(wrapped) == 1 and not isinstance(members.get(file.options.text_column or TEXT.name), str):
        return wrapped[0]
    if any(isinstance(value, str | int) for value in known) or not members:
        return [members]
    if known and all(isinstance(value, dict) for value in members.values()):  # pandas, by default
        index = dict.fromkeys(position for column in members.values() for position in column)
        return ({key: column.get(position) for key, column in members.items()} for position in index)
    lists = {key: value for key, value in members.items() if isinstance(value, list)}
    if len(lists) == 1 and LABELS.name not in lists:
        return next(iter(lists.values()))
    if known and len({len(column) for column in lists.values()}) == 1:
        return (dict(zip(lists, cells, strict=True)) for cells in zip(*lists.values(), strict=True))
    if lists:
        raise InputError(f"{file.name}: any of {list_columns(lists)} could be the list of records. Keep just one")
    if all(isinstance(value, dict) for value in members.values()):
        return ({ID.name: key} | value for key, value in members.items())
    return [members]
