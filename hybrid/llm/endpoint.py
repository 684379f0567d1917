"""The back end for any OpenAI-compatible server."""

import json
import math
import re
from contextlib import suppress
from typing import Any

import httpx2
import openai

from hybrid.errors import EndpointError
from hybrid.llm.chat import Failure, NoAnswerError, Question, estimate_tokens
from hybrid.llm.connection import CONNECT_SECONDS, KEY_VARIABLE, OUT_OF_QUOTA, check_url, connect, find_key, setting
from hybrid.progress import log
from hybrid.storage.artefact import fingerprint

# What a second try adds to the answer's allowance: reasoning models think out of the same budget.
THINKING_TOKENS = 2048
MOST_CONCURRENCY = 256
# The prompt does not ask for JSON, so JSON comes back only where the schema is enforced.
PROBE = Question("You are brief.", "Say hello.", "labels", ("hello",), 16)
FILTERED = re.compile(r"content[_ ](filter|policy|management)|moderation|flagged|invalid_prompt", re.IGNORECASE)
# Request fields that some servers reject, and how their complaints name them.
OPTIONAL_FIELDS = {
    "max_tokens": re.compile(r"(unsupported|not supported).{0,80}max_tokens|use .?max_completion_tokens", re.I),
    "temperature": re.compile(r"temperature", re.I),
    "response_format": re.compile(r"response.format|schema|grammar|structured.output", re.I),
}
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Endpoint:
    def __init__(self, model: str, url: str) -> None:
        self._model = model
        self._url = check_url(url)
        self._key = find_key(self._url)
        self._client = connect(self._url, self._key)
        self._rejected: set[str] = set()
        self._said: set[str] = set()
        self._is_probed = False
        self.concurrency = min(math.ceil(setting("HYBRID_LLM_CONCURRENCY", 4)), MOST_CONCURRENCY)
        self.name = self._served_name()
        self.identity = fingerprint(self._url, model, self.name)

    def prepare(self) -> None:
        """Learn which fields the server takes, and whether it enforces a schema, with no text of the user's."""
        if self._is_probed:
            return
        with suppress(NoAnswerError):
            content, _ = self._complete(PROBE, PROBE.answer_tokens)
            if content.strip() and not content.lstrip().startswith(("{", "<think>")):
                self._say_once("format", "does not enforce the answer's format, so more replies may be malformed.")
        self._is_probed = True

    def reply(self, question: Question) -> str:
        content, is_cut_off = self._complete(question, question.answer_tokens)
        if is_cut_off:
            # A model that rambles would fill any room, so only one that thinks gets much more.
            extra = THINKING_TOKENS if _was_thinking(content, question) else question.answer_tokens
            content, is_cut_off = self._complete(question, question.answer_tokens + extra)
        if is_cut_off:
            raise NoAnswerError(Failure.CUT_OFF)
        return content

    def _served_name(self) -> str:
        """Also fails at once on a wrong address or key. A one-model server may answer to any name: use its own."""
        try:
            listing = self._client.with_options(max_retries=0, timeout=CONNECT_SECONDS).get("/models", cast_to=str)
            [only] = json.loads(listing)["data"]
            if not only["id"].startswith(f"{self._model}:"):  # Ollama adds a tag to the same name.
                return self._printable(only["id"])
        except openai.AuthenticationError as error:
            raise self._key_error(error) from None
        except openai.APIConnectionError as error:
            self._require_reachable(error)
        except (openai.APIStatusError, *UNREADABLE):
            pass  # Not every server lists its models.
        return self._model

    def _post(self, question: Question, room: int) -> str:
        while True:
            body = self._body(question, room)
            try:
                return self._client.post("/chat/completions", body=body, cast_to=str)
            except openai.APIConnectionError as error:
                self._require_reachable(error)
                is_late = isinstance(error, openai.APITimeoutError)
                raise NoAnswerError(Failure.TIMEOUT if is_late else Failure.UNAVAILABLE) from None
            except openai.APIStatusError as error:
                if not self._drop_rejected_field(body, error):
                    raise self._interpret(question, error) from None

    def _body(self, question: Question, room: int) -> dict[str, Any]:
        schema = {"name": question.field, "strict": True, "schema": question.schema}
        body = {
            "model": self._model,
            "messages": question.messages,
            "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens": room,
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        return {field: value for field, value in body.items() if field not in self._rejected}

    def _drop_rejected_field(self, body: dict[str, Any], error: openai.APIStatusError) -> bool:
        if error.status_code not in (400, 422) or FILTERED.search(str(error.body)):
            return False
        for field, complaint in OPTIONAL_FIELDS.items():
            if field in body and complaint.search(str(error.body)):
                self._rejected.add(field)
                if field == "response_format":
                    self._say_once("format", "takes no JSON schema, so only the prompt asks for the format.")
                return True
        return False

    def _interpret(self, question: Question, error: openai.APIStatusError) -> Exception:
        """What concerns one text is a `NoAnswerError`, and what would befall every text an `EndpointError`."""
        status, said = error.status_code, self._printable(error.message)
        if status in (400, 403, 422) and FILTERED.search(str(error.body)):
            return NoAnswerError(Failure.REFUSED)
        if status in (401, 403):
            return self._key_error(error)
        if status == 402 or OUT_OF_QUOTA.search(str(error.body)):
            return EndpointError(f"{self._url}: the account is out of quota. {said}")
        if status in (408, 504):
            return NoAnswerError(Failure.TIMEOUT)
        if status in (409, 429) or status >= 500:
            self._say_once("busy", f"still failed after retries. {said}")
            return NoAnswerError(Failure.UNAVAILABLE)
        if status in (400, 413, 422) and question is not PROBE:
            self._say_once("rejected", f"rejected a text. {said}")
            return NoAnswerError(Failure.REJECTED)
        return EndpointError(
            f"{self._url}: does not serve {self._model!r}. Check the name, and that the URL ends in /v1. {said}"
        )

    def _complete(self, question: Question, room: int) -> tuple[str, bool]:
        """The reply's content, and whether it ran out of room."""
        response = self._post(question, room)
        try:
            completion = json.loads(response)
            choice = completion["choices"][0]
            message, finish = choice.get("message") or {}, choice.get("finish_reason")
            if message.get("refusal") or finish == "content_filter":
                raise NoAnswerError(Failure.REFUSED)
            content = message.get("content") or ""
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            if 0 < ((completion.get("usage") or {}).get("prompt_tokens") or 0) < question.prompt_tokens / 2:
                self._say_once("short", "seems to cut prompts short. Raise its context (OLLAMA_CONTEXT_LENGTH).")
        except UNREADABLE:
            raise NoAnswerError(Failure.MALFORMED) from None
        return content, finish == "length"

    def _require_reachable(self, error: openai.APIConnectionError) -> None:
        cause = error.__cause__
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            reason = self._printable(str(cause) or "timed out")
            raise EndpointError(f"{self._url}: cannot be reached ({reason}). Is the server running?") from None

    def _key_error(self, error: openai.APIStatusError) -> EndpointError:
        """Without the server's words, which often quote a part of the key."""
        problem = "rejects the key" if self._key else "needs a key"
        return EndpointError(f"{self._url}: {problem} (HTTP {error.status_code}). Set {KEY_VARIABLE} to a valid one")

    def _printable(self, words: str) -> str:
        """A server's words, without the key or anything that a terminal would obey."""
        hidden = words.replace(self._key, "[key]") if self._key else words
        return "".join(character if character.isprintable() else " " for character in hidden[:300])

    def _say_once(self, topic: str, notice: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            log.warning("%s %s", self._url, notice)


def _was_thinking(content: str, question: Question) -> bool:
    """Hidden thoughts show as a reply far shorter than the room that it used up."""
    return "<think>" in content or estimate_tokens(content) < question.answer_tokens / 4
