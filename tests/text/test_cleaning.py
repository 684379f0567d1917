import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid.text.cleaning import WORD, blank_escaped_breaks, clean, offset_map


@pytest.mark.parametrize(
    ("typed", "cleaned"),
    [
        ("WHY SHOULD I PAY?\\n\\nNOBODY ASKED. EVER", "Why should I pay?\nNobody asked. Ever"),
        ("ТОВА Е ЛЪЖА\r\nказа НАТО днес", "Това е лъжа\nказа НАТО днес"),
        ("საქართველო".upper(), "საქართველო"),
        (unicodedata.normalize("NFD", "cliché"), "cliché"),
        ("half \ud83d emoji", "half \ufffd emoji"),
        ("he said \\no\\", 'he said\no"'),
    ],
    ids=range(6),
)
def test_cleaning(typed, cleaned):
    assert clean(typed) == cleaned


def test_the_three_treatments_of_line_breaks():
    assert [clean("a\\nb", way) for way in ("newline", "space", "raw")] == ["a\nb", "a b", "a\\nb"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from("aNn\\ \n\r\t.İß\u0301\u2028\x1c\u00a0😀")) | st.text())
def test_every_cleaned_word_maps_back_onto_its_original(text):
    cleaned = clean(text)
    carry = offset_map(cleaned, text)
    originals = [word.span() for word in WORD.finditer(blank_escaped_breaks(text))]
    assert [(carry(word.start()), carry(word.end())) for word in WORD.finditer(cleaned)] == originals
