import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid.text.cleaning import blank_escaped_breaks
from hybrid.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "expected",
    [
        ["They lied.", "Do you care?", "Wake up!"],
        ["Dr. Vell met J. K. Orrin in the U.S. on Monday.", "It cost 3.5 million."],
        ['"Why?" she asked.', '"Because."', "Nothing more."],
        ["they lied again.", "nobody cares!", "wake up"],
        ["Wait... what?", "Pears, plums etc. are dear."],
        ["Am 3. Mai kam z.B. niemand.", "Schade."],
        ["« Ils mentent ! »", "Personne ne bouge."],
        ["Τι θέλεις;", "Τίποτα."],
        ["One thing; Another thing."],
        ["لماذا تكذب؟", "لا أعرف."],
        ["ის აქ არის.", "მე არა.", "რატომ?"],
        ["Проф. Велев излъга.", "Кој ќе плати?"],
    ],
)
def test_sentences_are_found(expected):
    text = " ".join(expected)
    assert [text[start:end] for start, end in sentence_spans(text)] == expected


def test_every_kind_of_line_break_and_a_chinese_stop_end_a_sentence():
    text = "ONE\\nTWO\\n\\nthree\r\nfour\u2028他们撒谎。你信吗？"
    found = [text[start:end] for start, end in sentence_spans(text)]
    assert found == ["ONE", "TWO", "three", "four", "他们撒谎。", "你信吗？"]


@pytest.mark.parametrize("unit", ["1", "<a ", ".", "a.", "\\", '"', "”", " "])
def test_long_runs_that_hang_other_splitters_are_covered(unit):
    text = "End." + unit * 100_000 + "x. Next"
    spans = sentence_spans(text)
    assert (spans[0][0], spans[-1][1]) == (0, len(text))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('aB .!?»”"\\n\n。1;λ'))
def test_spans_hold_everything_but_white_space_in_order(text):
    blanked = blank_escaped_breaks(text)
    sentences = [blanked[start:end] for start, end in sentence_spans(text)]
    assert "".join("".join(sentences).split()) == "".join(blanked.split())
    assert all(sentence and sentence == sentence.strip() and "\n" not in sentence for sentence in sentences)
