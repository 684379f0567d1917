"""Finds lines of text in any script, and reads Latin, Chinese and Japanese ones, with the models inside RapidOCR."""

import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from hybrid.formats.ocr.reading import OcrError, Reading
from hybrid.hardware import available_cpus
from hybrid.libraries import private_onnxruntime

# The detector sees the picture within these bounds, which caps its time and memory.
MIN_AREA, MAX_AREA = 250_000, 2_000_000
MAX_SIDE = 4000
BORDER = 16
MAX_LINES = 400
EXTRA_HEIGHT = 0.08
# The model knows Greek letters from formulas only, and skips the accented ones with full confidence.
GREEK = re.compile("[Α-ω]{2}")
GREEK_TRUST = 0.6

_lock = threading.Lock()


@dataclass(frozen=True)
class Line:
    """`pixels` is the line cut out and straightened, in OpenCV's blue, green, red order."""

    pixels: np.ndarray
    left: float
    middle: float
    height: float
    score: float

    @property
    def length(self) -> float:
        """Its width in heights."""
        return float(self.pixels.shape[1] / self.height)


def find_lines(image: Image.Image) -> list[Line]:
    pixels = _fitted(image)
    with _lock:
        found = _engine()(pixels, use_det=True, use_rec=False)
    if found.boxes is None:
        return []
    if len(found.boxes) > MAX_LINES:
        raise OcrError(f"image of over {MAX_LINES} lines")
    crops = _engine().crop_text_regions(pixels, [_taller(box) for box in found.boxes])
    return [
        Line(crop, float(box[:, 0].min()), float(box[:, 1].mean()), float(np.linalg.norm(box[3] - box[0])), score)
        for crop, box, score in zip(crops, found.boxes, found.scores, strict=True)
    ]


def read_lines(lines: Sequence[Line]) -> list[Reading]:
    with _lock:
        result = _engine().recognize_txt([line.pixels for line in lines])
    return [
        Reading(" ".join(text.split()), score * GREEK_TRUST if GREEK.search(text) else score)
        for text, score in zip(result.txts, result.scores, strict=True)
    ]


def _taller(corners: np.ndarray) -> np.ndarray:
    """The detector's boxes, clockwise from the top left, often cut through accents and descenders."""
    return (corners + EXTRA_HEIGHT * (corners - corners[::-1])).astype(np.float32)


def _fitted(image: Image.Image) -> np.ndarray:
    area = image.width * image.height
    scale = min(math.sqrt(min(max(area, MIN_AREA), MAX_AREA) / area), MAX_SIDE / max(image.size))
    width, height = (max(1, round(side * scale)) for side in image.size)
    pixels = np.asarray(image.resize((width, height), Image.Resampling.LANCZOS))[..., ::-1]
    # The border lets a caption that touches the edge be found whole.
    return np.pad(pixels, ((BORDER, BORDER), (BORDER, BORDER), (0, 0)), "edge")


@cache
def _engine() -> Any:
    private_onnxruntime()
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 2 * BORDER,
            "Rec.rec_batch_num": 1,
            "EngineConfig.onnxruntime.intra_op_num_threads": available_cpus(),
        }
    )
