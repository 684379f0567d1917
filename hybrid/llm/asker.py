"""Puts questions to a back end: each once, concurrently, through the cache, and keeps count."""

import json
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from multiprocessing.pool import ThreadPool
from typing import Any

from hybrid.llm.chat import Backend, Failure, NoAnswerError, Question
from hybrid.llm.replies import read_field
from hybrid.progress import log, progress
from hybrid.storage.artefact import fingerprint
from hybrid.storage.cache import Cache

# After so many in a row a server is taken to be down, or each remaining text would wait out its own retries.
MOST_OUTAGES = 8
OUTAGES = (Failure.TIMEOUT, Failure.UNAVAILABLE)

Check = Callable[[Question, Any], Any]


class Asker:
    """`check` turns a reply's value into the answer or raises `NoAnswerError`. Failures are never cached."""

    def __init__(self, backend: Backend, *, cache: bool, check_identity: str = "") -> None:
        self.backend = backend
        self.asked = self.cached = 0
        self.failed: Counter[Failure] = Counter()
        self._cache = Cache("llm", fingerprint(backend.identity, check_identity), enabled=cache)
        self._lock = threading.Lock()

    def ask(self, questions: Sequence[Question], check: Check, subject: str | None = None) -> list[Any]:
        """An answer or a `Failure` for each question. A `subject`, such as "20 of 100 texts", is announced first."""
        keys = {question: fingerprint(astuple(question)) for question in questions}
        with self._lock:
            stored = self._cache.get_many(list(keys.values()))
            answers = {question: json.loads(stored[key]) for question, key in keys.items() if key in stored}
            self.cached += len(answers)
            if missing := [question for question in keys if question not in answers]:
                if subject:
                    self._announce(missing, len(answers), subject)
                self.backend.prepare()
                for question, answer in progress(self._answers(missing, check), "LLM", total=len(missing)):
                    answers[question] = answer
                    self.asked += 1
                    if isinstance(answer, Failure):
                        self.failed[answer] += 1
                    else:  # One by one, so that an interrupted run loses nothing that was paid for.
                        self._cache.put_many({keys[question]: json.dumps(answer).encode()})
        return [answers[question] for question in questions]

    def summary(self) -> str:
        kinds = ", ".join(f"{count} {failure.removeprefix('LLM ')}" for failure, count in self.failed.most_common())
        counts = f"{self.asked} asked, {self.cached} from the cache, {self.failed.total()} failed"
        return f"LLM: {counts} ({kinds})." if kinds else f"LLM: {counts}."

    def _announce(self, questions: Sequence[Question], cached: int, subject: str) -> None:
        tokens = sum(question.prompt_tokens for question in questions)
        log.info(
            f"Asking {self.backend.name} about {subject}: {len(questions):,} to send, {cached:,} cached, "
            f"about {tokens:,} prompt tokens."
        )

    def _answers(self, questions: Sequence[Question], check: Check) -> Iterator[tuple[Question, Any]]:
        outages = 0

        def answer(question: Question) -> tuple[Question, Any]:
            nonlocal outages
            if outages >= MOST_OUTAGES:
                return question, Failure.UNAVAILABLE
            try:
                value = check(question, read_field(self.backend.reply(question), question.field))
            except NoAnswerError as error:
                value = error.failure
            outages = outages + 1 if isinstance(value, Failure) and value in OUTAGES else 0
            return question, value

        if self.backend.concurrency == 1:
            yield from map(answer, questions)
        else:
            # Unlike an executor's threads, these do not hold up the exit after an error or Ctrl-C.
            with ThreadPool(self.backend.concurrency) as pool:
                yield from pool.imap_unordered(answer, questions)
