"""Character error rates of OCR pipelines on generated pictures: python -m benchmarks.ocr [--split tuning]."""

import argparse
import io
from collections import Counter
from collections.abc import Callable

from PIL import Image

from benchmarks.captioned_pictures import CAPTIONS, STYLES, Picture, pictures
from hybrid.formats.images import read_image_text
from hybrid.formats.ocr import lines, tesseract
from hybrid.text.language import language_script

SCRIPTS = {"Latn": "Latin", "Cyrl": "Cyrillic", "Arab": "Arabic"}
AUTOMATIC_LAYOUT = 3
WHITE = 230


def tesseract_alone(picture: Picture) -> str:
    return _whole_page(_opened(picture), picture)


def tesseract_on_white_pixels(picture: Picture) -> str:
    """The usual recipe for memes. It is told which pictures have white lettering, which favours it."""
    image = _opened(picture).convert("L")
    if picture.style == "outlined":
        image = image.point(lambda value: 0 if value > WHITE else 255)
    return _whole_page(image, picture)


def rapidocr_alone(picture: Picture) -> str:
    found = lines.find_lines(_opened(picture))
    return " ".join(reading.text for reading in lines.read_lines(found)) if found else ""


PIPELINES: dict[str, Callable[[Picture], str]] = {
    "Tesseract alone, language given": tesseract_alone,
    "Tesseract on white pixels, language given": tesseract_on_white_pixels,
    "RapidOCR alone": rapidocr_alone,
    "hybrid, language given": lambda picture: read_image_text(picture.content, picture.lang)[0],
    "hybrid, no language given": lambda picture: read_image_text(picture.content, None)[0],
}


def _opened(picture: Picture) -> Image.Image:
    return Image.open(io.BytesIO(picture.content))


def _whole_page(image: Image.Image, picture: Picture) -> str:
    return tesseract.read_pages([image], tesseract.pack_of(picture.lang), AUTOMATIC_LAYOUT)[0].text


def character_errors(truth: str, text: str) -> int:
    """The edit distance, with any run of white space counted as one space."""
    truth, text = " ".join(truth.split()), " ".join(text.split())
    row = list(range(len(text) + 1))
    for position, wanted in enumerate(truth, 1):
        above, row = row, [position]
        for column, found in enumerate(text):
            row.append(min(above[column] + (wanted != found), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=CAPTIONS, default="report")
    drawn = list(pictures(parser.parse_args().split))
    if missing := sorted({tesseract.pack_of(picture.lang) for picture in drawn} - tesseract.installed_packs()):
        parser.error(f"the comparison needs more language packs. {tesseract.install_advice(missing)}")
    groups = [f"{script}, {style}" for script in SCRIPTS.values() for style in STYLES] + ["All"]
    print(f"{len(drawn)} pictures, {sum(len(picture.text) for picture in drawn):,} characters\n")
    print(f"| Pipeline | {' | '.join(groups)} |\n|---|{'---:|' * len(groups)}")
    for name, read in PIPELINES.items():
        errors: Counter[str] = Counter()
        characters: Counter[str] = Counter()
        for picture in drawn:
            own = (f"{SCRIPTS[language_script(picture.lang)]}, {picture.style}", "All")
            errors.update(dict.fromkeys(own, character_errors(picture.text, read(picture))))
            characters.update(dict.fromkeys(own, len(picture.text)))
        print(f"| {name} | {' | '.join(f'{errors[group] / characters[group]:.1%}' for group in groups)} |", flush=True)


if __name__ == "__main__":
    main()
