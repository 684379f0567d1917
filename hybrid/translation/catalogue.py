"""The translators that have a short name, and their licences."""

from dataclasses import dataclass
from functools import lru_cache

from hybrid.errors import InputError, ModelError
from hybrid.hub import fetch_model
from hybrid.progress import log
from hybrid.storage.workspace import Workspace
from hybrid.translation.engine import Engine, UnsupportedSourceError
from hybrid.translation.seq2seq import Seq2SeqEngine
from hybrid.translation.translator import EngineChooser, Translator


@dataclass(frozen=True)
class Entry:
    repository: str
    licence: str


TRANSLATORS = {
    "m2m100": Entry("facebook/m2m100_418M", "MIT"),
    "m2m100-large": Entry("facebook/m2m100_1.2B", "MIT"),
    "madlad": Entry("google/madlad400-3b-mt", "Apache-2.0"),
    "marian": Entry("Helsinki-NLP/opus-mt-{source}-{target}", "Apache-2.0 or CC BY 4.0, by pair"),
    "nllb": Entry("facebook/nllb-200-distilled-600M", "CC BY-NC 4.0"),
    "t5": Entry("google-t5/t5-small", "Apache-2.0"),
}
DEFAULT_TRANSLATOR = "m2m100"
LLM = "llm"
LOADED_MODELS = 4


def load_translator(
    name: str | None,
    *,
    cache: bool = True,
    llm: str | None = None,
    llm_url: str | None = None,
    workspace: Workspace | None = None,
) -> Translator:
    """`name` is a short name, a Hugging Face repository, a folder, or "llm"."""
    if name == LLM:
        if not llm:
            raise InputError("--translator llm: name the model with --llm, and its server, if any, with --llm-url")
        from hybrid.llm.translator import load_llm_engine

        engine = load_llm_engine(llm, llm_url, workspace)
        return Translator(lambda source, target: engine, cache=cache)
    return Translator(_local_engines(DEFAULT_TRANSLATOR if name in (None, "default") else str(name)), cache=cache)


def _local_engines(name: str) -> EngineChooser:
    """A model with a short name is downloaded only once a text needs it."""
    entry = TRANSLATORS.get(name.lower())

    @lru_cache(maxsize=LOADED_MODELS)
    def open_engine(repository: str) -> Seq2SeqEngine:
        try:
            model = fetch_model(repository)
        except ModelError as error:
            raise ModelError(f"{error}. --translator also takes {', '.join([*TRANSLATORS, LLM])}") from error
        log.info("Translating with %s%s.", repository, f" (licence: {entry.licence})" if entry else "")
        return Seq2SeqEngine(model)

    def choose(source: str, target: str) -> Engine:
        repository = entry.repository.format(source=source, target=target) if entry else name
        try:
            engine = open_engine(repository)
        except ModelError as error:
            if entry and repository != entry.repository:  # Many pairs have no model of their own.
                raise UnsupportedSourceError(str(error)) from error
            raise
        engine.prepare(source, target)
        return engine

    if entry is None:
        open_engine(name)
    return choose
