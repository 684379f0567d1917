"""An LLM as the engine of a translator. The translator itself caches, and checks lengths and loops."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from hybrid.llm.asker import Asker
from hybrid.llm.chat import Backend, Failure, NoAnswerError, Question, estimate_tokens, load_backend
from hybrid.llm.prompts import Template, quote
from hybrid.progress import log
from hybrid.storage.artefact import fingerprint
from hybrid.storage.workspace import Workspace
from hybrid.text.language import language_name, language_odds, language_script

FIELD = "translation"
# Some scripts take several times the tokens of English.
TOKENS_PER_SOURCE_TOKEN = 8
SPARE_TOKENS = 32
# A name or a slogan is too short to tell its language by, and may rightly stay as it is.
FEWEST_JUDGED_CHARACTERS = 25
SURE = 0.9
NOTE = re.compile(
    r"^\W*(sure\W+)?(here(['’]s| is) (the|your|a) )?(\w+ )?translat(ion|ed text)\b[^:]{0,40}:|[(\n]\s*note:", re.I
)


class LlmEngine:
    def __init__(self, backend: Backend, workspace: Workspace) -> None:
        self._asker = Asker(backend, cache=False)
        self._system = Template("translate.system", workspace)
        self._user = Template("translate.user", workspace, needs="text")
        self.identity = fingerprint(backend.identity, self._system.source, self._user.source)

    def translate(self, sentences: Sequence[str], source: str, target: str) -> list[str | None]:
        languages = {"source": language_name(source), "target": language_name(target)}
        system = self._system.render(**languages)
        questions = [
            Question(
                system,
                self._user.render(text=quote(sentence), **languages),
                FIELD,
                None,
                TOKENS_PER_SOURCE_TOKEN * estimate_tokens(quote(sentence)) + SPARE_TOKENS,
            )
            for sentence in sentences
        ]
        originals = dict(zip(questions, sentences, strict=True))
        known_failures = set(self._asker.failed)
        check = partial(check_translation, source=source, target=target)
        answers = self._asker.ask(questions, lambda question, value: check(originals[question], value))
        for failure in sorted(set(self._asker.failed) - known_failures):
            log.warning("%s failed on some sentences: %s.", self._asker.backend.name, failure)
        return [None if isinstance(answer, Failure) else answer for answer in answers]


def load_llm_engine(llm: str, llm_url: str | None, workspace: Workspace | None = None) -> LlmEngine:
    backend = load_backend(llm, llm_url)
    log.info("Translating with %s, one request to a sentence.", backend.name)
    return LlmEngine(backend, workspace or Workspace.open())


def check_translation(sentence: str, value: Any, *, source: str, target: str) -> str:
    if not isinstance(value, str):
        raise NoAnswerError(Failure.MALFORMED)
    translation = value.strip()
    if not translation:
        raise NoAnswerError(Failure.EMPTY)
    has_note = NOTE.search(translation) and translation.count(":") > sentence.count(":")
    if has_note or _is_wrong_language(translation, source, target):
        raise NoAnswerError(Failure.MALFORMED)
    return translation


def _is_wrong_language(text: str, source: str, target: str) -> bool:
    """Only where it is clear, as close languages are easily confused: the source, English, or another script."""
    odds = language_odds(text) if len(text) >= FEWEST_JUDGED_CHARACTERS else {}
    if target not in odds:
        return False
    likeliest = next(iter(odds))
    is_foreign = likeliest in (source, "en") or language_script(likeliest) != language_script(target)
    return likeliest != target and is_foreign and odds[likeliest] >= SURE
