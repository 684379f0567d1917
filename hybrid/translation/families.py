"""How each family of models is told the source and the target language."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from hybrid.errors import InputError, ModelError
from hybrid.text.language import language_name, language_script, normalise_language
from hybrid.translation.engine import UnsupportedSourceError


@dataclass(frozen=True)
class Frame:
    """The token ids around a sentence, and those that its translation must start with."""

    before: Sequence[int]
    after: Sequence[int]
    forced: Sequence[int] = ()


class Family:
    """Language tokens are looked up in the model's own vocabulary, so a wrong one cannot become <unk> unnoticed."""

    # Its first group is the language and its second the script, if the token has one.
    LANGUAGE_TOKEN: ClassVar[re.Pattern[str]]

    def __init__(self, name: str, tokenizer: Any, config: dict[str, Any]) -> None:
        self.name, self.tokenizer, self.config = name, tokenizer, config
        tokens = ((self.LANGUAGE_TOKEN.fullmatch(token), number) for token, number in vocabulary(tokenizer).items())
        marks = {number: match for match, number in tokens if match}
        self.control_ids = {*tokenizer.all_special_ids, *marks} - {tokenizer.unk_token_id}
        # Where a language has several tokens, the first one in its usual script wins.
        ranked = sorted(
            (match[2] not in (None, "", language_script(language)), number, language)
            for number, match in marks.items()
            if (language := _language(match[1]))
        )
        self.language_ids = {language: number for _, number, language in reversed(ranked)}

    def frame(self, source: str, target: str) -> Frame:
        raise NotImplementedError

    def notice(self, source: str, target: str) -> str | None:
        """What a user should know before trusting or publishing the translations."""
        if "ka" in (source, target):
            return (
                f"{self.name} is unmeasured on Georgian, whose public training text is partly corrupt. Check a sample."
            )
        return None

    def _require(self, source: str, sources: Sequence[str] | None, target: str, targets: Sequence[str] | None) -> None:
        """None stands for a model that does not say which languages it knows."""
        for language, known, direction, error in (
            (target, targets, "into", InputError),
            (source, sources, "from", UnsupportedSourceError),
        ):
            if known is not None and language not in known:
                raise error(
                    f"{self.name}: cannot translate {direction} {language_name(language)} ({language}), "
                    f"only {direction} {', '.join(sorted(set(known)))}. Choose another --translator"
                )


class M2M100(Family):
    LANGUAGE_TOKEN = re.compile(r"__([a-z]{2,3})()__")

    def frame(self, source: str, target: str) -> Frame:
        self._require(source, list(self.language_ids), target, list(self.language_ids))
        return Frame([self.language_ids[source]], [self.tokenizer.eos_token_id], [self.language_ids[target]])


class Nllb(M2M100):
    LANGUAGE_TOKEN = re.compile(r"([a-z]{3})_([A-Z][a-z]{3})")

    def notice(self, source: str, target: str) -> str | None:
        licence = "NLLB's weights, and those fine-tuned from them, are for non-commercial use only (CC BY-NC 4.0)."
        return f"{licence} {super().notice(source, target) or ''}".strip()


class Marian(Family):
    """Most of these models know one pair. Those with several targets take a token such as >>bul<<."""

    LANGUAGE_TOKEN = re.compile(r">>([a-z]{2,3})(?:_(\w+))?<<")

    def frame(self, source: str, target: str) -> Frame:
        targets = list(self.language_ids) or _stated_languages(self.tokenizer.target_lang)
        self._require(source, _stated_languages(self.tokenizer.source_lang), target, targets)
        return Frame([self.language_ids[target]] if self.language_ids else [], [self.tokenizer.eos_token_id])


class T5(Family):
    """MADLAD takes a token such as <2bg>; other T5 models take an instruction in English."""

    LANGUAGE_TOKEN = re.compile(r"<2([a-z]{2,3})(?:_(\w+))?>")
    TASK = re.compile(r"translation_(\w+)_to_(\w+)")

    def frame(self, source: str, target: str) -> Frame:
        if self.language_ids:
            self._require(source, None, target, list(self.language_ids))
            instruction = self.tokenizer.convert_ids_to_tokens(self.language_ids[target])
        else:
            tasks = [task for name in self.config.get("task_specific_params") or () if (task := self.TASK.match(name))]
            sources = [task[1] for task in tasks if task[2] == target]
            self._require(source, sources or None, target, [task[2] for task in tasks] or None)
            instruction = f"translate {language_name(source)} to {language_name(target)}:"
        return Frame(self.tokenizer.encode(instruction, add_special_tokens=False), [self.tokenizer.eos_token_id])


FAMILIES: dict[str, type[Family]] = {"m2m_100": M2M100, "marian": Marian, "t5": T5, "mt5": T5}


def family_of(name: str, config: dict[str, Any], tokenizer: Any) -> Family:
    if type(tokenizer).__name__.startswith("Nllb"):  # It shares M2M100's architecture.
        return Nllb(name, tokenizer, config)
    return FAMILIES[config["model_type"]](name, tokenizer, config)


def check_family(name: str, config: dict[str, Any]) -> None:
    if config.get("model_type") not in FAMILIES:
        raise ModelError(f"{name}: a {config.get('model_type')} model, not an NLLB, M2M100, Marian or T5 translator")


def vocabulary(tokenizer: Any) -> dict[str, int]:
    """Every token's id. M2M100's tokenizer leaves its language tokens out of `get_vocab`."""
    return {**tokenizer.get_vocab(), **getattr(tokenizer, "lang_token_to_id", {})}


def _language(code: str) -> str | None:
    with suppress(InputError):
        return normalise_language(code)
    return None


def _stated_languages(stated: str | None) -> list[str] | None:
    """Marian names a language ("bg", "eng"), a few ("fr+it"), or a group that we cannot list ("mul", "ROMANCE")."""
    languages = [_language(code) if len(code) <= 3 else None for code in (stated or "").split("+")]
    single = [language for language in languages if language and len(language) == 2]
    return single if len(single) == len(languages) else None
