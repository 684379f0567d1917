"""Joins printed lines into paragraphs, going by their spacing, size, indent and length."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from hybrid.formats.paragraphs import FULL_LINE_SHARE, LIST_ITEM, ends_sentence, join_lines

PARAGRAPH_SPACING = 1.25
# In font sizes: double spacing is about 2.4, and a first line's indent 1 to 4.
WIDEST_LINE_SPACING = 2.6
INDENTS = (0.8, 5)
SIZE_CHANGE = 1.15
SHORTEST_COLUMN = 30


@dataclass(slots=True)
class Line:
    """`x` and `y` are where it starts, from the page's bottom left corner."""

    text: str
    x: float
    y: float
    size: float


def printed_paragraphs(pages: list[list[Line]]) -> Iterator[str]:
    """A paragraph may go on over columns and pages. A page without text gives an empty one."""
    lines = [line for page in pages for line in page]
    drops = sorted(drop for line, following in pairwise(lines) if (drop := line.y - following.y) > line.size / 2)
    lengths = sorted(len(line.text) for line in lines)
    spacing = drops[len(drops) // 4] if drops else 0
    width = max(SHORTEST_COLUMN, lengths[len(lengths) * 3 // 4] if lengths else 0)
    held: list[Line] = []
    for page in pages:
        if not page:
            yield from [_joined(held), ""] if held else [""]
            held = []
        for line in page:
            if held and _parted(held[-1], line, spacing, width):
                yield _joined(held)
                held = []
            held.append(line)
    if held:
        yield _joined(held)


def _parted(line: Line, following: Line, spacing: float, width: int) -> bool:
    drop, indent = line.y - following.y, following.x - line.x
    finished = ends_sentence(line.text)
    if following.text[0].islower() and not finished:
        return False
    smaller, larger = sorted((line.size, following.size))
    if larger > SIZE_CHANGE * smaller or LIST_ITEM.match(following.text):
        return True
    if drop > min(PARAGRAPH_SPACING * spacing, WIDEST_LINE_SPACING * larger) and drop > 1.5 * larger:
        return True
    if not finished:
        return len(line.text) < FULL_LINE_SHARE * width / 2
    room = len(line.text) + 1 + len(following.text.split()[0]) < 0.9 * width
    return room or INDENTS[0] * larger < indent < INDENTS[1] * larger


def _joined(lines: list[Line]) -> str:
    """Typesetters break words with a hyphen at the end of a line."""
    texts = [line.text for line in lines]
    for position, (text, following) in enumerate(pairwise(texts)):
        if text[-1] in "-\u00ad" and text[-2:-1].islower() and following[0].islower():
            texts[position] = text[:-1] + "\u00ad"
    return join_lines(texts).replace("\u00ad ", "")
