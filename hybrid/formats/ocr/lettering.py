"""Lifts the letters of a line off the picture behind them, since Tesseract expects black print on white paper."""

import cv2
import numpy as np
from PIL import Image, ImageOps

HEIGHT = 64
MAX_WIDTH = 6000
MARGIN = 12
# Both are shares of the way from the threshold between light and dark to the brightest pixels.
MIN_PEAK = 0.6
SOFT_EDGE = 0.5


def letterings(pixels: np.ndarray) -> list[Image.Image]:
    """The line as print, once on the guess that its letters are light and once that they are dark."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    width = min(MAX_WIDTH, max(1, round(grey.shape[1] * HEIGHT / grey.shape[0])))
    grey = cv2.resize(grey, (width, HEIGHT), interpolation=cv2.INTER_CUBIC if len(grey) < HEIGHT else cv2.INTER_AREA)
    return [ImageOps.expand(Image.fromarray(255 - _light_shapes(side)), MARGIN, 255) for side in (grey, 255 - grey)]


def _light_shapes(grey: np.ndarray) -> np.ndarray:
    """The light shapes that do not reach the edge: an outline cuts letters off from a light background, which does."""
    split, _ = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)
    brightest = float(np.percentile(grey, 99))
    _, shapes = cv2.connectedComponents((grey > split).astype(np.uint8), connectivity=4)
    edge = np.concatenate([shapes[0], shapes[-1], shapes[:, 0], shapes[:, -1], [0]])
    # Scraps of background caught between letters are dimmer than the letters themselves.
    bright = np.setdiff1d(shapes[grey > split + MIN_PEAK * (brightest - split)], edge)
    kept = cv2.dilate(np.isin(shapes, bright).astype(np.uint8), np.ones((3, 3), np.uint8))
    floor = split - SOFT_EDGE * (brightest - split)
    return (np.clip((grey - floor) / max(1, brightest - floor), 0, 1) * kept * 255).astype(np.uint8)
