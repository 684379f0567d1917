"""Decides which language each text is translated from."""

from collections import Counter
from collections.abc import Sequence

from hybrid.records import Record
from hybrid.text.language import detect_language, language_odds, language_script, normalise_language

# How many times likelier a language becomes when all the other texts are in it.
CONTEXT_WEIGHT = 50


class SourceLanguages:
    """The given language, else the record's, else the detected one.

    A text too short to tell leans towards the languages of the texts read so far, and at first towards English.
    """

    def __init__(self, given: str | None) -> None:
        self._given = given
        self._seen = Counter({"en": 1})

    def of(self, records: Sequence[Record]) -> list[str]:
        evident = [self._evident(record) for record in records]
        self._seen.update(filter(None, evident))
        return [language or self._likeliest(record.text) for record, language in zip(records, evident, strict=True)]

    def _evident(self, record: Record) -> str | None:
        if self._given:
            return self._given
        return normalise_language(record.lang, record.place) if record.lang else detect_language(record.text)

    def _likeliest(self, text: str) -> str:
        odds = language_odds(text)
        if not odds:
            return self._seen.most_common(1)[0][0]
        script = language_script(next(iter(odds)))
        seen = Counter(
            {language: count for language, count in self._seen.items() if language_script(language) == script}
        )
        return max(
            odds, key=lambda language: odds[language] * (1 + CONTEXT_WEIGHT * seen[language] / (seen.total() or 1))
        )
