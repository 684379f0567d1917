"""Reads the text in a picture."""

import io
import warnings
from typing import TYPE_CHECKING

from hybrid.errors import require_extra

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows many more, some of which start other programs.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MAX_PIXELS = 64_000_000
MIN_CONFIDENCE = 0.75

UNREADABLE = "unreadable image"
TOO_LARGE = f"image of over {MAX_PIXELS // 1_000_000} megapixels"
NO_TEXT = "no readable text in image"
LOW_CONFIDENCE = "low OCR confidence"


def read_image_text(content: bytes, lang: str | None) -> tuple[str, str | None]:
    """The text, and a status if it is missing or doubtful. Without `lang`, the script is found from the picture."""
    require_extra("ocr", "PIL", "rapidocr")
    from hybrid.formats.ocr import OcrError, read_picture

    try:
        reading = read_picture(_decode(content), lang)
    except OcrError as error:
        return "", str(error)
    if not any(map(str.isalpha, reading.text)):
        return "", NO_TEXT
    return reading.text, LOW_CONFIDENCE if reading.confidence < MIN_CONFIDENCE else None


def _decode(content: bytes) -> "Image":
    """The first frame, upright and opaque. No engine ever sees the user's own bytes."""
    from PIL import Image, ImageOps, ImageStat

    from hybrid.formats.ocr import OcrError

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own warning about size would precede our status.
            image: Image.Image = Image.open(io.BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        image = ImageOps.exif_transpose(image)
        if image.mode.startswith("I;16"):
            image = image.convert("I").point(lambda value: value / 256)
        if not image.has_transparency_data:
            return image.convert("RGB")
        image = image.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise OcrError(TOO_LARGE) from error
    except Exception as error:  # Each of Pillow's decoders has its own ways to fail on a damaged file.
        raise OcrError(UNREADABLE) from error
    # Light lettering on a transparent ground would vanish on white.
    is_light = ImageStat.Stat(image.convert("L"), image.getchannel("A")).median[0] > 127
    return Image.alpha_composite(Image.new("RGBA", image.size, "black" if is_light else "white"), image).convert("RGB")
