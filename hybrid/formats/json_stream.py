"""Steps through the outer lists and objects of a JSON file of any size; the json module parses all that they hold."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from hybrid.errors import InputError
from hybrid.formats.limits import MAX_NESTING, MAX_RECORD_CHARACTERS

CHUNK_CHARACTERS = 1 << 18
# A number, a word or an escape that ends this near to the end of a chunk may go on in the next.
MARGIN = 32
NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")
# pandas writes NaN for a missing cell, and people leave line breaks inside strings.
DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def decode(text: str, start: int = 0) -> tuple[Any, int]:
    """The value at `start` and where it ends. Raises ValueError."""
    too_deep = f"nested deeper than the limit of {MAX_NESTING} levels"
    try:
        value, end = DECODER.raw_decode(text, start)
    except RecursionError as error:
        raise ValueError(too_deep) from error
    if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise ValueError(too_deep)
    return value, end


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, list | dict)]:
        depth += 1
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def syntax_problem(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON ({error.msg.removesuffix(' at').removesuffix(' starting').lower()})"
    return str(error).partition(";")[0]


class JsonStream:
    def __init__(self, stream: TextIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._buffer, self._position, self._lines_before = "", 0, 0

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while not (found := NOT_SPACE.search(self._buffer, self._position)):
            self._position = len(self._buffer)
            if not self._read_more():
                return ""
        self._position = found.start()
        return found[0]

    def value(self) -> Any:
        if not self.peek():
            raise self.error("the JSON ends early; the file is cut off")
        while True:
            try:
                value, end = decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                at_end = error.pos > len(self._buffer) - MARGIN or error.msg.startswith("Unterminated")
                if at_end and self._read_more():
                    continue
                self._position = error.pos
                raise self.error(syntax_problem(error) + ("; the file may be cut off" if at_end else "")) from error
            except ValueError as error:
                raise self.error(syntax_problem(error)) from error
            if end < len(self._buffer) - MARGIN or not self._read_more():
                self._position = end
                return value

    def items(self) -> Iterator[None]:
        """Stops before each item of a list, which the caller must read."""
        return self._entries("[", "]")

    def members(self) -> Iterator[str]:
        """Gives each key of an object and stops before its value, which the caller must read."""
        for _ in self._entries("{", "}"):
            if self.peek() not in '"':
                raise self.error("not valid JSON (expecting a name in double quotes)")
            key = self.value()
            self._take(":")
            yield key

    def error(self, problem: str) -> InputError:
        line = self._lines_before + self._buffer.count("\n", 0, self._position) + 1
        return InputError(f"{self._name}, line {line}: {problem}")

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            if self.peek() == closing:
                raise self.error(f"not valid JSON (a comma before the closing {closing})")
            yield

    def _take(self, expected: str) -> str:
        if not (found := self.peek()):
            raise self.error("the JSON ends early; the file is cut off")
        if found not in expected:
            raise self.error(f"not valid JSON (expecting {' or '.join(map(repr, expected))}, found {found!r})")
        self._position += 1
        return found

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._position
        if pending > MAX_RECORD_CHARACTERS:
            raise self.error(f"a record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters")
        # Doubling keeps the time for a long record linear.
        more = self._stream.read(max(CHUNK_CHARACTERS, min(pending, MAX_RECORD_CHARACTERS + 1 - pending)))
        if more:
            self._lines_before += self._buffer.count("\n", 0, self._position)
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)
