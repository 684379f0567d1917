"""Splits texts into a model's tokens, and long ones into overlapping windows."""

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np

from hybrid.errors import ModelError
from hybrid.hardware import available_cpus

XLM_VOCABULARY_PIECES = 250_000
OVERLAP_SHARE = 0.2


class Tokenizer(Protocol):
    """`ids` and `offsets` cover the text alone; `prefix` and `suffix` are what the model expects around it."""

    prefix: list[int]
    suffix: list[int]

    def ids(self, texts: Sequence[str]) -> list[np.ndarray]: ...

    def offsets(self, text: str) -> list[tuple[int, int]]: ...


class XlmTokenizer:
    """XLM-R's vocabulary through SentencePiece, which opens it in a fraction of the time and memory."""

    UNKNOWN = 3

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self.pieces = SentencePieceProcessor(model_proto=path.read_bytes())
        self.prefix, self.suffix = [0], [2]

    def ids(self, texts: Sequence[str]) -> list[np.ndarray]:
        # The model numbers its special tokens differently, which shifts every piece by one.
        encoded = self.pieces.encode(list(texts), num_threads=available_cpus())
        return [np.array([piece + 1 if piece else self.UNKNOWN for piece in row], np.int64) for row in encoded]

    def offsets(self, text: str) -> list[tuple[int, int]]:
        return list(self.pieces.encode(text, return_type="offset_mapping")["offsets"])


class HubTokenizer:
    """Any other model's tokenizer, through the tokenizers library."""

    def __init__(self, folder: Path) -> None:
        import tokenizers

        if (folder / "tokenizer.json").exists():
            self._tokenizer = tokenizers.Tokenizer.from_str((folder / "tokenizer.json").read_text("utf-8"))
        else:
            from transformers import AutoTokenizer

            self._tokenizer = AutoTokenizer.from_pretrained(folder).backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # A "[SEP]" in a user's text stays text.
        probe = self._tokenizer.encode("a")
        own = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        if not own:
            raise ModelError(f"{folder}: its tokenizer gives no tokens for plain text")
        self.prefix, self.suffix = probe.ids[: own[0]], probe.ids[own[-1] + 1 :]

    def ids(self, texts: Sequence[str]) -> list[np.ndarray]:
        encoded = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [np.array(row.ids, np.int64) for row in encoded]

    def offsets(self, text: str) -> list[tuple[int, int]]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).offsets)


@lru_cache(maxsize=4)
def load_tokenizer(folder: Path) -> Tokenizer:
    pieces = folder / "sentencepiece.bpe.model"
    if pieces.exists() and json.loads((folder / "config.json").read_bytes())["model_type"] in ("bert", "xlm-roberta"):
        tokenizer = XlmTokenizer(pieces)
        if tokenizer.pieces.piece_size() == XLM_VOCABULARY_PIECES:
            return tokenizer
    return HubTokenizer(folder)


def window_slices(tokenizer: Tokenizer, length: int, window: int) -> list[slice]:
    """Equally long, overlapping stretches that cover all `length` tokens and each fit into `window`."""
    room = window - len(tokenizer.prefix) - len(tokenizer.suffix)
    if length <= room:
        return [slice(0, length)]
    overlap = int(room * OVERLAP_SHARE)
    count = math.ceil((length - overlap) / (room - overlap))
    size = math.ceil((length - overlap) / count) + overlap
    starts = (round(number * (length - size) / (count - 1)) for number in range(count))
    return [slice(start, start + size) for start in starts]


def framed(tokenizer: Tokenizer, ids: np.ndarray) -> np.ndarray:
    return np.array([*tokenizer.prefix, *ids.tolist(), *tokenizer.suffix] or [0], np.int64)
