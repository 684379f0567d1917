"""The back end for a transformers model in this process. Decoding is constrained, so every answer is well formed."""

import copy
import inspect
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import torch
import transformers
from jinja2 import TemplateError

from hybrid.encoder.backbone import best_device, four_bit_options, has_fast_bf16
from hybrid.errors import ModelError, first_line
from hybrid.hardware import available_cpus
from hybrid.hub import fetch_model
from hybrid.libraries import quiet_transformers
from hybrid.llm.chat import Failure, NoAnswerError, Question, as_answer
from hybrid.storage.artefact import fingerprint

# A weak model that never closes its list is stopped here.
MOST_LABELS = 8
UP_TO_CLOSING_QUOTE = re.compile(r'(?:[^"\\]|\\.)*"', re.DOTALL)


class Reading:
    """A model that has read `ids`, and need not read them again."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._memory: Any = None
        # transformers renamed this argument within version 5.
        self._memory_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        self.ids: list[int] = []

    def fork(self) -> "Reading":
        twin = copy.copy(self)
        twin._memory = copy.deepcopy(self._memory)
        return twin

    def next_logits(self, ids: list[int]) -> torch.Tensor:
        if len(ids) <= len(self.ids) or ids[: len(self.ids)] != self.ids:
            self._memory, self.ids = None, []
        unread = torch.tensor([ids[len(self.ids) :]], device=self._model.device)
        output = self._model(input_ids=unread, use_cache=True, logits_to_keep=1, **{self._memory_name: self._memory})
        self._memory, self.ids = output[self._memory_name], ids
        return output.logits[0, -1]

    def pick(self, prompt: list[int], options: Sequence[list[int]]) -> int:
        """The option that greedy decoding reaches. The model runs only where the options part ways."""
        left = list(range(len(options)))
        while len({tuple(options[option]) for option in left}) > 1:
            shared = _shared_start([options[option] for option in left])
            logits = self.next_logits(prompt + shared)
            branches = sorted({options[option][len(shared)] for option in left})
            best = branches[int(logits[branches].argmax())]
            left = [option for option in left if options[option][len(shared)] == best]
        return left[0]


class LocalModel:
    concurrency = 1

    def __init__(self, name: str) -> None:
        try:
            self._base = fetch_model(name)
        except ModelError as error:
            raise ModelError(f"{error}. For a model on a server, add --llm-url") from error
        self._device = best_device()
        half = torch.bfloat16 if has_fast_bf16(self._device) else torch.float16
        self._dtype = torch.float32 if self._device.type == "cpu" and half == torch.float16 else half
        self._four_bit = four_bit_options(self._device, self._dtype)
        self._model: Any = None
        self.name = self._base.name
        self.identity = fingerprint(self.name, self._base.revision, self._dtype, bool(self._four_bit), MOST_LABELS)

    def prepare(self) -> None:
        if self._model is not None:
            return
        quiet_transformers()
        torch.set_num_threads(available_cpus())
        folder = self._base.folder
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            if not self._tokenizer.chat_template:
                raise ModelError(f"{self.name}: has no chat template. --llm needs an instruction-tuned model")
            model = transformers.AutoModelForCausalLM.from_pretrained(
                folder, dtype=self._dtype, trust_remote_code=False, **self._four_bit
            )
        except (OSError, ValueError) as error:
            raise ModelError(f"{self.name}: cannot be loaded as an LLM: {first_line(error)}") from error
        self._model = (model if self._four_bit else model.to(self._device)).eval()
        self._opening = Reading(self._model)

    @torch.inference_mode()
    def reply(self, question: Question) -> str:
        prompt = self._prompt_ids(question.system, question.user)
        context = getattr(self._model.config.get_text_config(), "max_position_embeddings", None)
        if context and len(prompt) + question.answer_tokens > context:
            raise NoAnswerError(Failure.REJECTED)
        reading = self._after_opening(question.system, prompt)
        if question.choices is None:
            return self._write(reading, prompt, question)
        return self._choose(reading, prompt, question.field, question.choices)

    def _after_opening(self, system: str, prompt: list[int]) -> Reading:
        """The instructions are most of a prompt and the same for every text, so they are read once."""
        opening = _shared_start([prompt, self._prompt_ids(system, "")])
        if opening and opening != self._opening.ids:
            self._opening = Reading(self._model)
            self._opening.next_logits(opening)
        return self._opening.fork()

    def _choose(self, reading: Reading, prompt: list[int], field: str, choices: Sequence[str]) -> str:
        chosen: list[str] = []
        while len(chosen) < MOST_LABELS:
            lists = [chosen, *([*chosen, choice] for choice in choices if choice not in chosen)]
            picked = lists[reading.pick(prompt, [self._ids(as_answer(field, labels)) for labels in lists])]
            if picked == chosen:
                break
            chosen = picked
        return as_answer(field, chosen)

    def _write(self, reading: Reading, prompt: list[int], question: Question) -> str:
        start = as_answer(question.field, "").removesuffix('"}')
        written = self._ids(start)
        for _ in range(question.answer_tokens):
            written.append(int(reading.next_logits(prompt + written).argmax()))
            if written[-1] in self._tokenizer.all_special_ids:
                raise NoAnswerError(Failure.MALFORMED)
            if string := UP_TO_CLOSING_QUOTE.match(self._tokenizer.decode(written).partition(start)[2]):
                return start + string[0] + "}"
        raise NoAnswerError(Failure.CUT_OFF)

    def _prompt_ids(self, system: str, user: str) -> list[int]:
        def chat(*turns: tuple[str, str]) -> list[int]:
            messages = [{"role": role, "content": content} for role, content in turns]
            return self._ids(
                self._tokenizer.apply_chat_template(
                    messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
                )
            )

        try:
            return chat(("system", system), ("user", user))
        except TemplateError:  # Some chat formats have no system role.
            return chat(("user", f"{system}\n\n{user}"))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))


def _shared_start(sequences: Sequence[list[int]]) -> list[int]:
    return [ids[0] for ids in takewhile(lambda ids: len(set(ids)) == 1, zip(*sequences, strict=False))]
