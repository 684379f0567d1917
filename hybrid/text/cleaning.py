"""Turns a text as people post it into the form that the models read.

Cleaning never adds, drops or reorders words, which is what lets offsets be carried between the two forms.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from typing import Literal

LineBreaks = Literal["newline", "space", "raw"]
# Part of every cache key and index: raise it when `clean` changes.
CLEANING_VERSION = 1

WORD = re.compile(r"\S+")
SURROGATE = re.compile("[\ud800-\udfff]")
MTAVRULI = re.compile("[\u1c90-\u1cbf]+")
SENTENCE_START = re.compile(r"(?:^|(?<=[.!?] ))[\"'“„«(¿¡]*[^\W\d_]|\bi\b(?=[ '’])")


def replace_surrogates(text: str) -> str:
    """Half an emoji crashes tokenizers and cannot be written as UTF-8."""
    return SURROGATE.sub("\ufffd", text)


def blank_escaped_breaks(text: str) -> str:
    """The same text at the same length, with real line breaks where the 2024 corpus has a backslash and an n."""
    if "\\n" not in text:
        return text
    return re.sub(r"\\+n?", lambda run: "\n" * len(run[0]) if run[0].endswith("n") else run[0], text)


def sentence_case(line: str) -> str:
    """Recase a line that is mostly capitals; the models know few words in that form."""
    if sum(map(str.isupper, line)) <= max(3, 3 * sum(map(str.islower, line))):
        return line
    # `title` and not `upper`, since it leaves Georgian alone.
    return SENTENCE_START.sub(lambda start: start[0].title(), line.lower())


def clean(text: str, line_breaks: LineBreaks = "newline") -> str:
    if line_breaks == "raw":
        return replace_surrogates(text)
    text = unicodedata.normalize("NFC", replace_surrogates(blank_escaped_breaks(text)))
    text = MTAVRULI.sub(lambda word: word[0].lower(), text).replace("\\", '"')
    lines = (" ".join(line.split()) for line in text.splitlines())
    return ("\n" if line_breaks == "newline" else " ").join(sentence_case(line) for line in lines if line)


def offset_map(source: str, target: str) -> Callable[[int], int]:
    """Carries an offset between a text and its cleaned form, in either direction."""
    source_words, target_words = (
        [word.span() for word in WORD.finditer(blank_escaped_breaks(text))] for text in (source, target)
    )
    starts = [start for start, _ in source_words]

    def carry(offset: int) -> int:
        position = min(bisect_right(starts, offset), len(target_words)) - 1
        if position < 0:
            return 0
        (source_start, source_end), (start, end) = source_words[position], target_words[position]
        return end if offset >= source_end else min(end, start + offset - source_start)

    return carry
