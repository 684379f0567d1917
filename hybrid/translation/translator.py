"""Translates records with any engine: checks each sentence, tries again in smaller pieces, and caches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace

from hybrid.progress import log, progress
from hybrid.records import Record, batched
from hybrid.storage.cache import Cache
from hybrid.text.cleaning import replace_surrogates
from hybrid.text.language import normalise_language
from hybrid.translation.checks import is_faithful
from hybrid.translation.engine import Engine, UnsupportedSourceError
from hybrid.translation.pieces import clause_bounds, model_inputs, piece_bounds, reassemble
from hybrid.translation.sources import SourceLanguages

EngineChooser = Callable[[str, str], Engine]

BATCH_RECORDS = 256
# The cache is written after this many, so an interrupted run loses no more.
SAVE_SENTENCES = 64

PARTLY_TRANSLATED = "partly translated"
NOT_TRANSLATED = "not translated"
UNSUPPORTED_LANGUAGE = "unsupported language"


class Translator:
    """`choose_engine` gives the engine for a source and a target, or raises if there is none."""

    def __init__(self, choose_engine: EngineChooser, *, cache: bool = True) -> None:
        self._choose_engine = choose_engine
        self._use_cache = cache
        self._caches: dict[str, Cache] = {}
        self._unsupported: set[tuple[str, str]] = set()

    def translate_records(self, records: Iterable[Record], target: str, source: str | None = None) -> Iterator[Record]:
        """The records in order. A sentence that cannot be translated stays as it was, and its record gets a status."""
        target = normalise_language(target, "--to")
        source = normalise_language(source, "--from") if source else None
        if source and source != target:
            self._choose_engine(source, target)  # A pair that the user named is refused, not flagged text by text.
        languages = SourceLanguages(source)
        statuses: Counter[str | None] = Counter()
        with progress(None, "Translating", total=len(records) if isinstance(records, Sized) else None) as bar:
            for batch in batched(records, BATCH_RECORDS):
                positions = defaultdict(list)
                for position, language in enumerate(languages.of(batch)):
                    positions[language].append(position)
                done: dict[int, Record] = {}
                for language, own in positions.items():
                    translated = self._translate_group([batch[position] for position in own], language, target)
                    done.update(zip(own, translated, strict=True))
                    bar.update(len(own))
                statuses.update(done[position].status for position, record in enumerate(batch) if not record.status)
                yield from (done[position] for position in range(len(batch)))
        if counts := ", ".join(f"{count:,} {status}" for status, count in statuses.most_common() if status):
            log.warning("Texts with a status, whose untranslated parts are kept as they were: %s.", counts)

    def _translate_group(self, records: Sequence[Record], source: str, target: str) -> Iterator[Record]:
        bounds = [piece_bounds(record.text) if source != target else [] for record in records]
        pieces = [
            piece for record, own in zip(records, bounds, strict=True) for piece in model_inputs(record.text, own)
        ]
        engine = self._engine(source, target) if pieces else None
        translations = self._translate_twice(engine, pieces, source, target) if engine else {}
        for record, own in zip(records, bounds, strict=True):
            text, missing = reassemble(record.text, own, translations)
            if own and missing == len(own):
                status = NOT_TRANSLATED if engine else UNSUPPORTED_LANGUAGE
                yield replace(record, lang=source, made=True, status=record.status or status)
            else:
                yield replace(
                    record,
                    text=text,
                    lang=target,
                    made=True,
                    spans=record.spans if text == record.text else None,  # Offsets do not carry over.
                    status=record.status or (PARTLY_TRANSLATED if missing else None),
                )

    def _engine(self, source: str, target: str) -> Engine | None:
        if (source, target) in self._unsupported:
            return None
        try:
            return self._choose_engine(source, target)
        except UnsupportedSourceError as error:
            log.warning("%s. If the texts are not in '%s', name their language.", error, source)
            self._unsupported.add((source, target))
            return None

    def _translate_twice(self, engine: Engine, pieces: Sequence[str], source: str, target: str) -> dict[str, str]:
        """A sentence that fails as a whole often succeeds clause by clause."""
        translations = self._translate_once(engine, pieces, source, target)
        failed = {piece: clause_bounds(piece) for piece in pieces if piece not in translations}
        failed = {piece: bounds for piece, bounds in failed.items() if len(bounds) > 1}
        clauses = [clause for piece, bounds in failed.items() for clause in model_inputs(piece, bounds)]
        translated_clauses = self._translate_once(engine, clauses, source, target)
        for piece, bounds in failed.items():
            text, missing = reassemble(piece, bounds, translated_clauses)
            if not missing:
                translations[piece] = text
        return translations

    def _translate_once(self, engine: Engine, pieces: Sequence[str], source: str, target: str) -> dict[str, str]:
        """The faithful translations. Failures are never cached, so the next run tries them again."""
        namespace = f"{engine.identity}, {source} to {target}"
        cache = self._caches.setdefault(namespace, Cache("translations", namespace, enabled=self._use_cache))
        known = cache.get_many(pieces)
        missing = sorted((piece for piece in dict.fromkeys(pieces) if piece not in known), key=len)
        with progress(None, "This batch", total=len(missing), unit="sentence") as bar:
            for batch in batched(missing, SAVE_SENTENCES):
                answers = zip(batch, map(_one_line, engine.translate(batch, source, target)), strict=True)
                fresh = {piece: answer.encode() for piece, answer in answers if is_faithful(piece, answer)}
                cache.put_many(fresh)
                known |= fresh
                bar.update(len(batch))
        return {piece: translation.decode() for piece, translation in known.items()}


def _one_line(answer: str | None) -> str:
    return " ".join(replace_surrogates(answer or "").split())
