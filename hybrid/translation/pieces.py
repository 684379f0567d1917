"""Cuts a text into the pieces that are translated one by one, and puts it together again."""

import re
from collections.abc import Iterator, Mapping, Sequence

from hybrid.text.cleaning import MTAVRULI, clean, sentence_case
from hybrid.text.sentences import sentence_spans

Bounds = tuple[int, int]

MAX_PIECE_CHARACTERS = 400
# Models drop or mangle links, emoji and the mentions that open a post, so these stay between the pieces.
VERBATIM = re.compile(r"(?:https?://|\bwww\.)\S+|[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f]+|^(?:@\w+ *)+")
CLAUSE_END = re.compile(r"[,;:،؛–—.!?](?=\s)|[，、；]")
SPACE = re.compile(r"\s")
MAX_CLAUSE_WORDS = 12


def piece_bounds(text: str) -> list[Bounds]:
    """Where the pieces lie. Everything between them, line breaks included, is kept as it is."""
    bounds: list[Bounds] = []
    for start, end in sentence_spans(text):
        kept = [start + edge for match in VERBATIM.finditer(text[start:end]) for edge in match.span()]
        for stretch in _between(text, [start, *kept, end]):
            bounds += _short_enough(text, *stretch)
    return bounds


def clause_bounds(sentence: str) -> list[Bounds]:
    """Smaller pieces for a second try: the clauses, or the halves of a long one."""
    cuts = [match.end() for match in CLAUSE_END.finditer(sentence)]
    if not cuts and len(sentence.split()) > MAX_CLAUSE_WORDS:
        cuts = [_cut(sentence, 0, len(sentence) // 2)]
    return list(_between(sentence, [0, *(edge for cut in cuts for edge in (cut, cut)), len(sentence)]))


def model_inputs(text: str, bounds: Sequence[Bounds]) -> list[str]:
    """The pieces in sentence case, since models copy or garble capitals."""
    return [clean(text[start:end]) for start, end in bounds]


def reassemble(text: str, bounds: Sequence[Bounds], translations: Mapping[str, str]) -> tuple[str, int]:
    """The text with its pieces replaced, and how many had no translation and so stay as they were."""
    parts: list[str] = []
    position = missing = 0
    for (start, end), piece in zip(bounds, model_inputs(text, bounds), strict=True):
        original = text[start:end]
        if piece not in translations:
            missing += 1
            continue
        # Chinese and Japanese put no space between sentences, but their translations need one.
        gap = text[position:start] or (" " if parts else "")
        shouted = sentence_case(original) != original
        parts += [gap, _capitals(translations[piece]) if shouted else translations[piece]]
        position = end
    return "".join([*parts, text[position:]]), missing


def _capitals(text: str) -> str:
    return MTAVRULI.sub(lambda word: word[0].lower(), text.upper())


def _between(text: str, edges: Sequence[int]) -> Iterator[Bounds]:
    """The stretches from each even edge to the next that hold letters, less the space around them."""
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        stretch = text[start:end]
        if any(map(str.isalpha, stretch)):
            yield end - len(stretch.lstrip()), start + len(stretch.rstrip())


def _short_enough(text: str, start: int, end: int) -> Iterator[Bounds]:
    edges = [start]
    while end - edges[-1] > MAX_PIECE_CHARACTERS:
        edges += [_cut(text, edges[-1], edges[-1] + MAX_PIECE_CHARACTERS)] * 2
    return _between(text, [*edges, end])


def _cut(text: str, start: int, end: int) -> int:
    """The last clause's end in the second half of a stretch, else its last space there, else its end."""
    for pattern in (CLAUSE_END, SPACE):
        if found := list(pattern.finditer(text, (start + end) // 2, end)):
            return found[-1].end()
    return end
