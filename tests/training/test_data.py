from collections import Counter

import pytest

from hybrid.errors import InputError
from hybrid.records import Record
from hybrid.training.balancing import drop_frequent, drop_unlabelled, enrich
from hybrid.training.data import split


def rows(*counts):
    return [Record(f"{labels}{number}", "text", tuple(labels)) for labels, count in counts for number in range(count)]


def test_translations_stay_on_one_side_and_validation_is_in_the_language():
    records = [Record(number, f"{lang} {number}", (), lang) for number in range(50) for lang in ("en", "bg")]
    training, validation = split(records, "bg", seed=0)
    assert [record.lang for record in validation] == ["bg"] * 10
    assert len(training) == 80
    assert not {record.id for record in training} & {record.id for record in validation}
    assert split(records, "bg", seed=1)[1] != validation


def test_articles_stay_on_one_side():
    records = [Record(number, str(number), (), article=str(number // 10)) for number in range(100)]
    training, validation = split(records, None, seed=0)
    assert validation
    assert not {record.article for record in training} & {record.article for record in validation}


def test_too_few_texts_of_the_language_is_an_error():
    with pytest.raises(InputError, match="at least 10 texts in bg"):
        split([Record(number, "text", (), "en") for number in range(50)], "bg", seed=0)


def test_enrichment_takes_only_rare_and_missing_techniques():
    added = enrich(rows(("a", 99), ("b", 1)), rows(("a", 1), ("ab", 1), ("c", 1), ("", 1)))[100:]
    assert [record.labels for record in added] == [("a", "b"), ("c",)]


def test_thinning_stops_at_a_fifth_and_spares_rare_company():
    kept = drop_frequent(rows(("a", 200), ("ab", 2), ("", 5), *((letter, 10) for letter in "cdefghij")), seed=0)
    counts = Counter(record.labels for record in kept)
    assert (counts["a", "b"], counts[()]) == (2, 5)
    assert (counts["a",] + 2) / len(drop_unlabelled(kept)) == pytest.approx(0.2, abs=0.01)
