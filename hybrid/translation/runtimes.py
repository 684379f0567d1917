"""Runs a translation model on token ids: on CTranslate2, or through transformers where that cannot serve."""

import copy
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from hybrid.errors import MissingExtraError, ModelError, first_line, require_extra
from hybrid.hardware import available_cpus, has_cuda
from hybrid.hub import BaseModel
from hybrid.progress import log
from hybrid.storage.artefact import fingerprint, folder_lock
from hybrid.storage.cache import cache_folder
from hybrid.translation.families import vocabulary

BEAMS = 2
# 8-bit weights, scaled per token, and 32-bit activations, since T5 overflows in 16.
COMPUTE_TYPE = "int8_float32"


class Runtime(Protocol):
    name: str

    def decode(self, sources: Sequence[list[int]], forced: Sequence[int], limit: int) -> list[list[int]]:
        """Up to `limit` ids per source, starting with `forced`. Only a finished one holds the end token."""
        ...


class CTranslate2Runtime:
    name = f"CTranslate2 {COMPUTE_TYPE}"

    def __init__(self, model: BaseModel, tokenizer: Any) -> None:
        require_extra("translate", "ctranslate2")
        import ctranslate2

        self._tokenizer = tokenizer
        home = cache_folder() / "translators" / fingerprint(model.name, model.revision, ctranslate2.__version__)[:24]
        converted = home / "model"

        def load(device: str) -> Any:
            return ctranslate2.Translator(
                str(converted), device, compute_type=COMPUTE_TYPE, intra_threads=available_cpus()
            )

        with folder_lock(home):
            try:
                self._translator = load("cpu")
            except (RuntimeError, ValueError):  # Not converted yet, or damaged since.
                _convert(model, tokenizer, converted)
                self._translator = load("cpu")
        if has_cuda():
            self._translator = load("cuda")
            # CTranslate2 may want another CUDA version than the installed one, which shows only on first use.
            self.decode([[tokenizer.eos_token_id]], (), 1)

    def decode(self, sources: Sequence[list[int]], forced: Sequence[int], limit: int) -> list[list[int]]:
        spell = self._tokenizer.convert_ids_to_tokens
        results = self._translator.translate_batch(
            [spell(source) for source in sources],
            [spell(list(forced))] * len(sources) if forced else None,
            beam_size=BEAMS,
            max_input_length=0,
            max_decoding_length=limit,
            return_end_token=True,
        )
        return [self._tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]


class GenerateRuntime:
    name = "transformers float32"

    def __init__(self, model: BaseModel, tokenizer: Any) -> None:
        import torch
        from transformers import AutoModelForSeq2SeqLM

        torch.set_num_threads(available_cpus())
        self._tokenizer = tokenizer
        try:
            network = AutoModelForSeq2SeqLM.from_pretrained(model.folder, dtype=torch.float32)
        except Exception as error:  # Each weight format's reader has error types of its own.
            raise ModelError(f"{model.name}: its weights cannot be loaded: {first_line(error)}") from error
        self._network = network.to("cuda" if has_cuda() else "cpu").eval()

    def decode(self, sources: Sequence[list[int]], forced: Sequence[int], limit: int) -> list[list[int]]:
        batch = self._tokenizer.pad({"input_ids": list(sources)}, return_tensors="pt").to(self._network.device)
        generated = self._network.generate(
            **batch,
            num_beams=BEAMS,
            do_sample=False,
            early_stopping=True,
            max_new_tokens=limit,
            forced_bos_token_id=forced[0] if forced else None,
            # A model's own defaults may hide a loop behind an end token, or forbid real repetition.
            forced_eos_token_id=None,
            no_repeat_ngram_size=0,
        )
        return list(generated[:, 1:].tolist())


def open_runtime(model: BaseModel, tokenizer: Any) -> Runtime:
    try:
        if getattr(tokenizer, "separate_vocabs", False):
            raise ValueError("it has two vocabularies")
        return CTranslate2Runtime(model, tokenizer)
    except MissingExtraError as error:
        reason = str(error)
    except Exception as error:  # The converter fails in many ways on a variant that it does not know.
        reason = first_line(error)
    runtime = GenerateRuntime(model, tokenizer)
    log.warning("%s runs through transformers, which is slower than CTranslate2: %s", model.name, reason)
    return runtime


def _convert(model: BaseModel, tokenizer: Any, target: Path) -> None:
    """The caller holds the lock, so one name serves for unfinished work, and a killed run leaves nothing for long."""
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):
        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            complete = copy.copy(tokenizer)
            complete.get_vocab = lambda: vocabulary(tokenizer)
            return complete

    log.info("Converting %s for CTranslate2; this happens once.", model.name)
    partial = target.with_name("partial")
    Converter(str(model.folder)).convert(str(partial), quantization=COMPUTE_TYPE, force=True)
    shutil.rmtree(target, ignore_errors=True)
    partial.rename(target)
