"""Language codes as users write them, and the language of a text."""

from functools import cache, lru_cache
from typing import Any

from hybrid.errors import InputError

# The 2023 corpus names three languages by country, and langcodes prefers two codes that models do not use.
ALIASES = {"ge": "de", "po": "pl", "gr": "el", "fil": "tl", "nb": "no"}
# Dialects and rare languages are left out, since they would take short texts from their large neighbours.
DETECTABLE = (
    "af am ar az be bg bn ca cs cy da de el en es et eu fa fi fr gl gu ha he hi hr hu hy id is it ja ka kk km kn ko "
    "lt lv mk ml mn mr ms my ne nl no pa pl ps pt ro ru si sk sl so sq sr sv sw ta te th tl tr uk ur vi zh"
)
MIN_PROBABILITY = 0.3
MIN_LEAD = 2.0
SAMPLE_CHARACTERS = 2000
LONGEST_NAME = 40


def normalise_language(code: str, place: str = "--lang") -> str:
    """The ISO 639-1 code for "BG", "bg-BG", "bul" or "Bulgarian"; three letters for a language that has none."""
    language = _look_up(code.strip().lower()) if len(code) <= LONGEST_NAME else None
    if language is None:
        raise InputError(f"{place}: {code[:LONGEST_NAME]!r} is not a language. Give a code such as bg, or a name")
    return language


@lru_cache(maxsize=1024)
def _look_up(code: str) -> str | None:
    import langcodes

    if code in ALIASES:
        return ALIASES[code]
    try:
        language = langcodes.get(code) if langcodes.tag_is_valid(code) else langcodes.find(code)
    except LookupError:
        return None
    found = language.prefer_macrolanguage().language
    return ALIASES.get(found, found) if found else None


def language_name(code: str) -> str:
    import langcodes

    return langcodes.Language.get(code, normalize=False).language_name()


def language_script(code: str) -> str:
    """The ISO 15924 code of the script that the language is usually written in, such as Cyrl."""
    import langcodes

    return langcodes.get(code).maximize().script or "Latn"


def detect_language(text: str) -> str | None:
    """None for a text with no letters, or one that two languages fit about equally well."""
    odds = language_odds(text)
    if not odds:
        return None
    (language, best), (_, second) = list(odds.items())[:2]
    return language if best >= max(MIN_PROBABILITY, MIN_LEAD * second) else None


def language_odds(text: str) -> dict[str, float]:
    """Each detectable language's probability, the likeliest first; empty for a text with no letters."""
    words = text[:SAMPLE_CHARACTERS].replace("\\n", " ").lower().split()
    sample = " ".join(word for word in words if not word.startswith(("http", "www.", "@")))
    return dict(_identifier().rank(sample)) if any(map(str.isalpha, sample)) else {}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(DETECTABLE.split())
    return identifier
