"""What the two back ends have in common."""

import json
import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from hybrid.errors import require_extra


class Failure(StrEnum):
    """Why a text has no answer. The value is its `status`."""

    REFUSED = "LLM refused"
    TIMEOUT = "LLM timed out"
    EMPTY = "LLM reply empty"
    CUT_OFF = "LLM reply cut off"
    MALFORMED = "LLM reply malformed"
    REJECTED = "LLM request rejected"
    UNAVAILABLE = "LLM unavailable"


class NoAnswerError(Exception):
    """One question failed; the others go on."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


@dataclass(frozen=True)
class Question:
    """The answer is a JSON object of one `field`: a list drawn from `choices`, or a string if there are none."""

    system: str
    user: str
    field: str
    choices: tuple[str, ...] | None
    answer_tokens: int

    @property
    def messages(self) -> list[dict[str, str]]:
        return [{"role": "system", "content": self.system}, {"role": "user", "content": self.user}]

    @property
    def schema(self) -> dict[str, Any]:
        """Flat and closed, which is the subset that every server accepts."""
        value: dict[str, Any] = {"type": "string"}
        if self.choices is not None:
            value = {"type": "array", "items": {**value, "enum": list(self.choices)}}
        return {
            "type": "object",
            "properties": {self.field: value},
            "required": [self.field],
            "additionalProperties": False,
        }

    @property
    def prompt_tokens(self) -> int:
        return estimate_tokens(self.system + self.user)


class Backend(Protocol):
    """`name` is the model that answers, and `identity` everything besides the question that its answer depends on."""

    name: str
    identity: str
    concurrency: int

    def prepare(self) -> None:
        """Do the set-up that a run answered wholly from the cache can skip."""

    def reply(self, question: Question) -> str:
        """The model's words, not yet checked. Raises `NoAnswerError`."""


def load_backend(llm: str, llm_url: str | None) -> Backend:
    """Without a URL the model runs in this process, whatever its name and the environment."""
    if llm_url is None:
        from hybrid.llm.local import LocalModel

        return LocalModel(llm)
    require_extra("llm", "openai")
    from hybrid.llm.endpoint import Endpoint

    return Endpoint(llm, llm_url)


def as_answer(field: str, value: Any) -> str:
    return json.dumps({field: value}, ensure_ascii=False)


def estimate_tokens(text: str) -> int:
    """Four bytes to a token, which also allows for the dearer tokens of other scripts."""
    return math.ceil(len(text.encode()) / 4)
