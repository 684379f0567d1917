"""An engine over any NLLB, M2M100, Marian or T5 model."""

import json
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from hybrid.errors import ModelError, first_line
from hybrid.hub import BaseModel
from hybrid.libraries import quiet_transformers
from hybrid.progress import log
from hybrid.records import batched
from hybrid.translation.families import Frame, check_family, family_of
from hybrid.translation.runtimes import BEAMS, Runtime, open_runtime

BATCH_SENTENCES = 32
MAX_TOKENS = 512
# A translation that needs more tokens than this allows is a loop.
TOKENS_PER_SOURCE_TOKEN = 3
SPARE_TOKENS = 12


class Seq2SeqEngine:
    def __init__(self, model: BaseModel, runtime: Callable[[BaseModel, Any], Runtime] = open_runtime) -> None:
        self._model, self._open_runtime = model, runtime
        try:
            config = json.loads((model.folder / "config.json").read_bytes())
        except ValueError as error:
            raise ModelError(f"{model.name}: its config.json is damaged: {error}") from error
        check_family(model.name, config)
        self._tokenizer = _load_tokenizer(model)
        self.family = family_of(model.name, config, self._tokenizer)
        self._max_tokens = min(MAX_TOKENS, config.get("max_position_embeddings", MAX_TOKENS))
        self._notices: set[str | None] = {None}
        self._lock = threading.Lock()

    @cached_property
    def runtime(self) -> Runtime:
        return self._open_runtime(self._model, self._tokenizer)

    @property
    def identity(self) -> str:
        return f"{self._model.name}@{self._model.revision}, {self.runtime.name}, {BEAMS} beams"

    def prepare(self, source: str, target: str) -> None:
        """Refuse a pair that the model lacks, before its weights are converted or loaded."""
        self.family.frame(source, target)
        notice = self.family.notice(source, target)
        if notice not in self._notices:
            self._notices.add(notice)
            log.warning("%s", notice)

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str | None]:
        with self._lock:
            frame = self.family.frame(source, target)
            encoded = {sentence: self._encode(sentence) for sentence in sentences}
            room = self._max_tokens - len(frame.before) - len(frame.after)
            usable = [sentence for sentence, ids in encoded.items() if 0 < len(ids) <= room]
            translated: dict[str, str | None] = {}
            for batch in batched(sorted(usable, key=lambda sentence: len(encoded[sentence])), BATCH_SENTENCES):
                translated.update(zip(batch, self._decode([encoded[text] for text in batch], frame), strict=True))
        return [translated.get(sentence) for sentence in sentences]

    def _encode(self, sentence: str) -> list[int]:
        """A "</s>" or a language token in a user's text must not steer the model."""
        ids = self._tokenizer.encode(sentence, add_special_tokens=False)
        return [number for number in ids if number not in self.family.control_ids]

    def _decode(self, batch: list[list[int]], frame: Frame) -> list[str | None]:
        limits = [min(self._max_tokens - 1, TOKENS_PER_SOURCE_TOKEN * len(ids) + SPARE_TOKENS) for ids in batch]
        outputs = self.runtime.decode([[*frame.before, *ids, *frame.after] for ids in batch], frame.forced, max(limits))
        return [self._text(output[:limit]) for output, limit in zip(outputs, limits, strict=True)]

    def _text(self, ids: list[int]) -> str | None:
        if self._tokenizer.eos_token_id not in ids:
            return None
        kept = [number for number in ids if number not in self.family.control_ids]
        return str(self._tokenizer.decode(kept, skip_special_tokens=True, clean_up_tokenization_spaces=False))


def _load_tokenizer(model: BaseModel) -> Any:
    transformers = quiet_transformers()
    # Marian's tokenizer asks for a package that it never calls.
    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
    try:
        return transformers.AutoTokenizer.from_pretrained(model.folder)
    except Exception as error:  # Each tokenizer's reader has error types of its own.
        raise ModelError(f"{model.name}: its tokenizer cannot be loaded: {first_line(error)}") from error
