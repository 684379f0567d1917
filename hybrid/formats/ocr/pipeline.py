"""Chooses a script and an engine for each line, and puts the lines in reading order."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain

from PIL import Image

from hybrid.errors import MissingExtraError
from hybrid.formats.ocr import tesseract
from hybrid.formats.ocr.lettering import letterings
from hybrid.formats.ocr.lines import Line, find_lines, read_lines
from hybrid.formats.ocr.reading import Reading, joined
from hybrid.progress import log
from hybrid.text.language import language_name, language_script

BUILT_IN_SCRIPTS = ("Latn", "Hans", "Hant", "Jpan")
# Tried when no language is given. The first of each script is the one that users are asked to install.
PACKS_BY_SCRIPT = {"Cyrillic": ("rus", "bul", "mkd", "ukr", "srp"), "Arabic": ("ara", "fas")}
OPTIONAL_PACKS = ("ell", "kat")
# A line is plainly Latin when it is read this surely, with about as many letters as its width holds.
SURE_CONFIDENCE = 0.93
MIN_CHARACTERS_PER_HEIGHT = 0.9
# A line leaves the script of the rest of the picture only for this many times the evidence.
OWN_SCRIPT_LEAD = 1.5
# A reading with less evidence than two sure letters is a window or a leaf that looked like text.
MIN_EVIDENCE = 1.5
MIN_LINE_CONFIDENCE = 0.4
# A line that the detector is this sure of, and this many times wider than high, must not be dropped unremarked.
SURE_DETECTION = 0.75
SURE_LENGTH = 4


def read_picture(image: Image.Image, lang: str | None) -> Reading:
    packs = _packs_for(lang)
    lines = find_lines(image)
    if not lines:
        return Reading()
    built_in = read_lines(lines)
    candidates = [built_in]
    is_latin = all(map(_is_plainly_latin, lines, built_in))
    if packs and (lang or not is_latin):
        pages = [page for line in lines for page in letterings(line.pixels)]
        for pack in packs:
            readings = tesseract.read_pages(pages, pack)
            candidates.append([_best(pair) for pair in zip(readings[::2], readings[1::2], strict=True)])
    # Even under a given language, a line may be Latin, such as a name or a site.
    main = candidates[-1] if lang else max(candidates, key=lambda readings: sum(each.evidence for each in readings))
    chosen = [_own_or_better(own, others) for own, *others in zip(main, *candidates, strict=True)]
    reading = _in_reading_order(lines, chosen)
    may_be_look_alikes = not (lang or is_latin) and _missing_scripts() and main is built_in
    return Reading(reading.text, confidence=0) if may_be_look_alikes or any(map(_is_lost, lines, chosen)) else reading


def _packs_for(lang: str | None) -> list[str]:
    if lang is None:
        _warn_once(_missing_scripts())
        return [
            pack for pack in chain(*PACKS_BY_SCRIPT.values(), OPTIONAL_PACKS) if pack in tesseract.installed_packs()
        ]
    if language_script(lang) in BUILT_IN_SCRIPTS:
        return []
    pack = tesseract.pack_of(lang)
    if pack not in tesseract.installed_packs():
        raise MissingExtraError(
            f"Pictures in {language_name(lang)} need Tesseract's {pack} pack. {tesseract.install_advice([pack])}"
        )
    return [pack]


def _missing_scripts() -> tuple[str, ...]:
    return tuple(script for script, packs in PACKS_BY_SCRIPT.items() if tesseract.installed_packs().isdisjoint(packs))


@cache
def _warn_once(scripts: tuple[str, ...]) -> None:
    if scripts:
        advice = tesseract.install_advice([PACKS_BY_SCRIPT[script][0] for script in scripts])
        log.warning("Pictures in %s script cannot be read without Tesseract. %s", " or ".join(scripts), advice)


def _is_plainly_latin(line: Line, reading: Reading) -> bool:
    return reading.confidence >= SURE_CONFIDENCE and reading.characters >= MIN_CHARACTERS_PER_HEIGHT * line.length


def _is_noise(reading: Reading) -> bool:
    return reading.evidence < MIN_EVIDENCE or reading.confidence < MIN_LINE_CONFIDENCE


def _is_lost(line: Line, reading: Reading) -> bool:
    return _is_noise(reading) and line.score >= SURE_DETECTION and line.length >= SURE_LENGTH


def _best(readings: Sequence[Reading]) -> Reading:
    return max(readings, key=lambda reading: reading.evidence)


def _own_or_better(own: Reading, others: Sequence[Reading]) -> Reading:
    best = _best(others)
    return best if best.evidence > OWN_SCRIPT_LEAD * own.evidence else own


def _in_reading_order(lines: Sequence[Line], readings: Sequence[Reading]) -> Reading:
    """From the top down; pieces at one height form a row, which runs from the right in Arabic or Hebrew."""
    rows: list[list[tuple[Line, Reading]]] = []
    for line, reading in sorted(zip(lines, readings, strict=True), key=lambda pair: pair[0].middle):
        if _is_noise(reading):
            continue
        first = rows[-1][0][0] if rows else None
        if first is None or line.middle - first.middle > min(line.height, first.height) / 2:
            rows.append([])
        rows[-1].append((line, reading))
    return joined([_row_reading(row) for row in rows], "\n")


def _row_reading(row: list[tuple[Line, Reading]]) -> Reading:
    directions = [unicodedata.bidirectional(character) for _, reading in row for character in reading.text]
    from_right = directions.count("AL") + directions.count("R") > directions.count("L")
    return joined([reading for _, reading in sorted(row, key=lambda pair: pair[0].left, reverse=from_right)], " ")
