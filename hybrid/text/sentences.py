"""Finds sentences in linear time, as offsets into the text exactly as given."""

import re
from collections.abc import Iterator

from hybrid.text.cleaning import blank_escaped_breaks

LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
# A word also ends at a Chinese or Japanese full stop, which no space follows.
WORD = re.compile(r"[^\s。！？]+[。！？]*[」』”）]*|[。！？]+[」』”）]*")
STOPS = tuple(".!?…؟۔।॥։።။។\u037e。！？")
CLOSERS = "\"'’”“»«)]」』）"
OPENERS = "\"'‘“„«(["
GREEK_QUESTION = re.compile(r"[\u0370-\u03ff\u1f00-\u1fff];$")
INITIALS = re.compile(r"(?:[^\W\d_]\.)+")
ABBREVIATIONS = re.compile(
    r"(?:mrs?|ms|dr|prof|st|sen|rep|gov|gen|col|lt|sgt|rev|jr|sr|sra|vs|mme|mlle|sig|dott|hr|nr|bzw|ca|vgl|np|tzw|ul"
    r"|проф|доц|акад|ген|ул|бул|гр|св|др|им|напр|млн|млрд|тыс|хил)\."
)
# In German, Polish and others, "3." is an ordinal; at the start of a line it numbers a list.
ORDINAL = re.compile(r"\d{1,2}\.")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Each sentence's start and end. A line break always ends one, and only breaks and spaces lie between them."""
    text = blank_escaped_breaks(text)
    return [span for line in LINE.finditer(text) for span in _line_sentences(text, *line.span())]


def _line_sentences(text: str, line_start: int, line_end: int) -> Iterator[tuple[int, int]]:
    start = end = -1
    previous = ""
    for word in WORD.finditer(text, line_start, line_end):
        if start < 0:
            start = word.start()
        elif word[0] in ("»", "”"):  # French sets a closing quotation mark off with a space.
            end = word.end()
            continue
        elif _ends_sentence(previous, word[0]):
            yield start, end
            start = word.start()
        previous, end = word[0], word.end()
    if start >= 0:
        yield start, end


def _ends_sentence(word: str, following: str) -> bool:
    bare = word.rstrip(CLOSERS).lstrip(OPENERS)
    if not bare.endswith(STOPS) and not GREEK_QUESTION.search(bare[-2:]):
        return False
    first = following.lstrip(OPENERS)[:1]
    # Georgian letters count as lower case, but no sentence starts with a capital; `title` leaves them alone.
    if first.title() != first and (bare != word or bare.endswith(("..", "…"))):
        return False
    if not bare.endswith("."):
        return True
    if INITIALS.fullmatch(bare) or ORDINAL.fullmatch(bare) or ABBREVIATIONS.fullmatch(bare.lower()):
        return False
    # Before a small letter, a short word is more likely an abbreviation than a careless sentence's end.
    return first.title() == first or len(bare) > len("etc.")
