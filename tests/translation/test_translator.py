"""The logic around an engine, with a scripted one, as no real model fails on demand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid.records import Record, Span
from hybrid.translation import Translator
from hybrid.translation.checks import is_faithful
from hybrid.translation.pieces import MAX_PIECE_CHARACTERS
from hybrid.translation.translator import SAVE_SENTENCES


class Scripted:
    """Answers from a table, and otherwise with the sentence in brackets."""

    def __init__(self, answers=None, identity="scripted", interrupt_after=None):
        self.answers, self.identity, self.interrupt_after = answers or {}, identity, interrupt_after
        self.asked, self.sources = [], {}

    def translate(self, sentences, source, target):
        if len(self.asked) == self.interrupt_after:
            raise KeyboardInterrupt
        self.asked += sentences
        self.sources |= dict.fromkeys(sentences, source)
        return [self.answers.get(sentence, f"[{sentence}]") for sentence in sentences]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path / "cache"))


def run(engine, *texts, target="de", source="en", cache=False):
    records = [text if isinstance(text, Record) else Record(number, text) for number, text in enumerate(texts)]
    return list(Translator(lambda *_: engine, cache=cache).translate_records(records, target, source))


def test_sentences_go_one_by_one_and_all_between_them_is_kept():
    [record] = run(Scripted(), " One. Two!  Three?\r\n\r\n100%\\n@vell Four 😡 five www.example.org\n")
    assert record.text == " [One.] [Two!]  [Three?]\r\n\r\n100%\\n@vell [Four] 😡 [five] www.example.org\n"


def test_ids_labels_and_columns_stay_and_spans_go():
    original = Record("007", "Lies.", ("Smears",), spans=(Span(0, 4, "Smears"),), columns={"month": "May"})
    assert run(Scripted(), original) == [
        Record("007", "[Lies.]", ("Smears",), "de", made=True, columns={"month": "May"})
    ]


def test_capitals_are_translated_in_sentence_case_and_restored_except_in_georgian():
    engine = Scripted({"They lie.": "Sie lügen.", "We pay.": "ჩვენ ვიხდით."})
    texts = [record.text for record in run(engine, "THEY LIE.", "They lie.", "WE PAY.")]
    assert texts == ["SIE LÜGEN.", "Sie lügen.", "ჩვენ ვიხდით."]
    assert sorted(engine.asked) == ["They lie.", "We pay."]


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("No way", "Nein nein nein nein", False),
        ("They never tell us the truth", "Sie sagen uns sagen uns sagen uns", False),
        ("Lies, lies, lies, lies!", "Lügen, Lügen, Lügen, Lügen!", True),
        ("Vote them out! " * 3, "Wählt sie ab! " * 3, True),
        ("Lies, lies, lies, lies!", "Lügen!", False),
        ("They promised schools and roads, and then they kept all of the money", "Sie versprachen es", False),
        ("Hello", "Hallo und herzlich willkommen auf unserer neuen Seite", False),
        ("They promised us new schools", "They promised us new schools.", False),
        ("Marta Vell", "Marta Vell", True),
        ("They promised us new schools and then gave us nothing at all", "他们答应建新学校却什么也没给", True),
        ("Hello", "", False),
    ],
)
def test_faults_are_told_from_real_repetition_and_names(source, translation, expected):
    assert is_faithful(source, translation) is expected


def test_a_sentence_that_lost_a_clause_is_translated_clause_by_clause():
    first, second = "They promised schools and roads,", "and then they kept all of the money."
    [record] = run(Scripted({f"{first} {second}": "Schulen."}), f"{first} {second}")
    assert (record.text, record.status) == (f"[{first}] [{second}]", None)


def test_a_failed_sentence_is_kept_flagged_and_tried_again_by_the_next_run(caplog):
    engine = Scripted({"No way.": "Nein nein nein nein", "Never.": None})
    partly, untouched = run(engine, "Yes. NO WAY. Yes.", "Never.", cache=True)
    assert (partly.text, partly.status, partly.lang) == ("[Yes.] NO WAY. [Yes.]", "partly translated", "de")
    assert (untouched.text, untouched.status, untouched.lang) == ("Never.", "not translated", "en")
    assert "1 partly translated" in caplog.text
    assert run(Scripted(), "No way. Never.", cache=True)[0].text == "[No way.] [Never.]"


@pytest.mark.parametrize("separator", [" ", ", ", ""])
def test_an_endless_sentence_is_cut_and_none_of_it_is_lost(separator):
    engine, text = Scripted(), separator.join(f"word{number}" for number in range(2000))
    [record] = run(engine, text)
    assert max(map(len, engine.asked)) <= MAX_PIECE_CHARACTERS
    assert record.text.translate(str.maketrans("", "", "[] ")) == text.replace(" ", "")


def test_an_interrupted_run_resumes():
    texts, resumed = [f"Lie number {number}" for number in range(SAVE_SENTENCES + 5)], Scripted()
    with pytest.raises(KeyboardInterrupt):
        run(Scripted(interrupt_after=SAVE_SENTENCES), *texts, cache=True)
    assert [record.text for record in run(resumed, *texts, cache=True)] == [f"[{text}]" for text in texts]
    assert len(resumed.asked) == 5


@pytest.mark.parametrize(
    ("identity", "change"),
    [("other", {}), ("scripted", {"target": "fr"}), ("scripted", {"source": "it"}), ("scripted", {"cache": False})],
)
def test_the_cache_misses_when_anything_changes(identity, change):
    run(Scripted(), "Lies.", cache=True)
    engine = Scripted(identity=identity)
    run(engine, "Lies.", **{"cache": True} | change)
    assert engine.asked == ["Lies."]


def test_the_source_is_the_option_else_the_records_else_detected_else_that_of_the_other_texts():
    bulgarian, french = "Обещаха ни нови училища, а пък нищо не са направили", "Ils nous ont promis des écoles"
    engine, texts = Scripted(), [Record("a", french, lang="IT"), "Народ", bulgarian]
    run(engine, *texts, source=None)
    assert engine.sources == {french: "it", "Народ": "bg", bulgarian: "bg"}
    run(engine, *texts, source="Polish")
    assert set(engine.sources.values()) == {"pl"}


def test_texts_that_need_no_translation_need_no_model():
    records = [
        Record(1, "THEY PROMISED US NEW SCHOOLS"),
        Record(2, "😡 100%"),
        Record(3, "", status="unreadable image"),
    ]
    passed = list(Translator(lambda *_: pytest.fail("loaded a model")).translate_records(records, "en"))
    assert [(record.text, record.status) for record in passed] == [(record.text, record.status) for record in records]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from("abN .,!\n\\n😡\ud83d1")).map("".join))
def test_line_breaks_survive_any_text(text):
    [record] = run(Scripted(), text)
    assert (record.text.count("\n"), record.text.count("\\n")) == (text.count("\n"), text.count("\\n"))
