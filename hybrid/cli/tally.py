"""What `predict` says on stderr about a run: a line per article, and the totals."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from hybrid.cli.terminal import printable
from hybrid.detector import Detector
from hybrid.progress import log
from hybrid.records import Result

NAMED_TECHNIQUES = 4


class Tally:
    def __init__(self, *, by_article: bool) -> None:
        self._by_article = by_article
        self._texts = self._labelled = self._failed = 0
        self._first_failure = ""

    def counting(self, results: Iterable[Result]) -> Iterator[Result]:
        for article, own in groupby(results, lambda result: result.record.article):
            texts, labelled = self._texts, self._labelled
            techniques: Counter[str] = Counter()
            for result in own:
                self._count(result)
                techniques.update(result.labels if self._by_article else ())
                yield result
            if self._by_article and article:
                named = ", ".join(f"{label} ({count})" for label, count in techniques.most_common(NAMED_TECHNIQUES))
                log.info(
                    "%s: techniques in %d of %d paragraphs%s",
                    printable(article),
                    self._labelled - labelled,
                    self._texts - texts,
                    f"; mostly {named}" if named else "",
                )

    def report(self, detector: Detector) -> None:
        log.info("Found techniques in %s of %s texts.", f"{self._labelled:,}", f"{self._texts:,}")
        if detector.cascade:
            log.info("%s", detector.cascade.summary())
        if self._failed:
            log.warning(
                "Something failed for %s, which have a status. The first: %s", self._failed, self._first_failure
            )

    def _count(self, result: Result) -> None:
        self._texts += 1
        self._labelled += bool(result.labels)
        if result.status:
            self._failed += 1
            self._first_failure = self._first_failure or printable(f"{result.record.place}: {result.status}")
