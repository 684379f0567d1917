"""Finds the paragraphs in lines of prose, and makes a record of each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from hybrid.errors import InputError
from hybrid.formats.files import InputFile
from hybrid.formats.rows import NO_TEXT, checked_text, paragraph_id
from hybrid.records import MAX_TEXT_CHARACTERS, Record

SAMPLE_LINES = 2000
WRAP_WIDTHS = range(25, 161)
FULL_LINE_SHARE = 0.7
SENTENCE_END = re.compile(r"[.!?…:؟;。！？।][\"'”’»“)\]]*\Z")
LIST_ITEM = re.compile(r"(?:[-*•▪#]+|\d{1,2}[.)])\s")


def ends_sentence(line: str) -> bool:
    return bool(SENTENCE_END.search(line[-10:]))


def wrap_width(lines: Sequence[str]) -> int | None:
    """The width at which stripped `lines` were wrapped, or None if each is a paragraph or a post of its own."""
    pairs = [(line, following) for line, following in pairwise(lines) if line and following]
    if not pairs or not any(ends_sentence(line) for line in lines):
        return None
    # Nearly the longest, since a long link is not wrapped.
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[len(lengths) * 19 // 20]
    full = [(line, following) for line, following in pairs if len(line) >= FULL_LINE_SHARE * width]
    broken = sum(_breaks_a_sentence(line, following) for line, following in full)
    return width if width in WRAP_WIDTHS and 2 * len(full) >= len(pairs) and 3 * broken >= len(full) else None


def _breaks_a_sentence(line: str, following: str) -> bool:
    return not ends_sentence(line) and following[0].isalpha() and not following[0].isupper()


def _goes_on(line: str, following: str, width: int, *, spaced: bool) -> bool:
    if LIST_ITEM.match(following):
        return False
    if following[0].islower() and not ends_sentence(line):
        return True
    # With no blank lines to go by, a paragraph ends where the next word would still have fitted.
    share = 0.95 if ends_sentence(line) and not spaced else FULL_LINE_SHARE
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) >= share * width


def unwrap(lines: Iterable[str]) -> Iterator[str]:
    """Each line is a paragraph, unless the text is hard-wrapped."""
    stripped = (line.strip() for line in lines)
    sample = list(islice(stripped, SAMPLE_LINES))
    if (width := wrap_width(sample)) is None:
        yield from filter(None, chain(sample, stripped))
        return
    spaced = any(following and not line for line, following in pairwise(sample))
    held: list[str] = []
    length = 0
    for line in chain(sample, stripped, [""]):
        if held and not (line and length <= MAX_TEXT_CHARACTERS and _goes_on(held[-1], line, width, spaced=spaced)):
            yield join_lines(held)
            held, length = [], 0
        if line:
            held.append(line)
            length += len(line) + 1


def join_lines(lines: Iterable[str]) -> str:
    return "".join(line if line.endswith("-") and line[-2:-1].isalpha() else f"{line} " for line in lines).rstrip()


def paragraph_records(file: InputFile, paragraphs: Iterable[str]) -> Iterator[Record]:
    """An empty paragraph stands for a part that could not be read, such as a scanned page."""
    number = 0
    for number, text in enumerate(paragraphs, 1):
        yield _record(file, number, text)
    if not number:
        if not file.in_folder:
            raise InputError(f"{file.name}: holds no text")
        yield _record(file, 1, "")


def _record(file: InputFile, number: int, text: str) -> Record:
    origin = f"{file.name}, paragraph {number}"
    return Record(
        paragraph_id(file.title, number),
        checked_text(text, origin),
        lang=file.options.lang,
        article=file.title,
        paragraph=number,
        made=True,
        status=None if text else NO_TEXT,
        origin=origin,
    )
