"""Spots the ways in which translation models fail without an error."""

import re

# Chinese, Japanese and Korean characters each carry about a word.
DENSE = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
DENSE_CHARACTER = re.compile(f"[{DENSE}]")
WORD = re.compile(rf"[{DENSE}]|[^\s{DENSE}]+")
PUNCTUATION = ".,;:!?…-–—\"'“”„«»()،؟。，、！？"
LETTERS_PER_DENSE_CHARACTER = 3
LONGEST_REPEATED_PHRASE = 8
# A name or a short slogan may rightly come back unchanged.
MAX_COPIED_WORDS = 4
MIN_LENGTH_RATIO = 0.5
MAX_LENGTH_RATIO = 2.5
LENGTH_SLACK = 20


def is_faithful(source: str, translation: str) -> bool:
    """False for an empty answer, a copy, a loop, lost repetition, or a length that shows dropped or invented text."""
    source_words, words = _words(source), _words(translation)
    if not words or (words == source_words and len(set(words)) > MAX_COPIED_WORDS):
        return False
    # Repetition is a persuasion technique, so it is judged against the source's own.
    source_repeats, repeats = _repeats(source_words), _repeats(words)
    if repeats > 2 * source_repeats or 2 * repeats < source_repeats:
        return False
    length = _length(source)
    return (
        MIN_LENGTH_RATIO * (length - LENGTH_SLACK) <= _length(translation) <= MAX_LENGTH_RATIO * length + LENGTH_SLACK
    )


def _words(text: str) -> list[str]:
    return [word for match in WORD.findall(text.casefold()) if (word := match.strip(PUNCTUATION))]


def _length(text: str) -> int:
    return len(text) + (LETTERS_PER_DENSE_CHARACTER - 1) * len(DENSE_CHARACTER.findall(text))


def _repeats(words: list[str]) -> int:
    """The most times that a word or a phrase stands back to back."""
    most = 1
    for period in range(1, LONGEST_REPEATED_PHRASE + 1):
        run = 0
        for word, later in zip(words, words[period:], strict=False):
            run = run + 1 if word == later else 0
            most = max(most, 1 + run // period)
    return most
