import random
import textwrap

import pytest

from hybrid.formats.paragraphs import unwrap


@pytest.fixture(scope="module")
def paragraphs(examples):
    return [line for line in (examples / "article.txt").read_text("utf-8").splitlines() if line]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n \r\n"])
def test_a_record_per_paragraph(save, read, paragraphs, between):
    records = read(save("story.txt", between.join(paragraphs)))
    assert [record.text for record in records] == paragraphs
    assert (records[1].id, records[1].article, records[1].paragraph) == ("story.txt:2", "story.txt", 2)
    assert all(record.made for record in records)


def test_hard_wrapping_at_any_width_is_undone(paragraphs):
    for width in range(32, 121):
        wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
        assert list(unwrap(wrapped.splitlines())) == paragraphs, width


def test_wrapped_text_without_blank_lines_parts_at_short_lines(paragraphs):
    wrapped = "\n".join(textwrap.fill(paragraph, 60) for paragraph in paragraphs[:3])
    assert list(unwrap(wrapped.splitlines())) == paragraphs[:3]


@pytest.mark.parametrize(
    "posts",
    [
        ["WAKE UP WEXMOOR BEFORE IT IS TOO LATE", "THRALE LIED AND THE BRIDGE FELL DOWN", "Who gains from all this?"],
        ["they never tell you the whole story", "nobody voted for this toll at all", "ask yourself who gains here"],
        ["The bridge opens on Monday morning.", "the tolls are a shameless swindle!", "Buses will cross for free."],
    ],
)
def test_a_post_per_line_stays_so(posts):
    assert list(unwrap(posts)) == posts


def test_no_word_is_lost_or_moved():
    rng = random.Random(5)
    for _ in range(300):
        words = ["a", "Word", "end.", "-", "1.", "дума", "long" * 3]
        lines = [" ".join(rng.choices(words, k=rng.choice([0, 2, 12, 12, 12]))) for _ in range(rng.randrange(15))]
        assert " ".join(unwrap(lines)).split() == " ".join(lines).split()
