import pytest

from hybrid.errors import InputError
from hybrid.text.language import detect_language, normalise_language

SENTENCES = {
    "en": "They promised us new schools and gave us nothing",
    "fr": "Ils nous ont promis des écoles et nous n'avons rien eu",
    "de": "Sie haben uns neue Schulen versprochen und nichts gegeben",
    "it": "Ci hanno promesso nuove scuole e non ci hanno dato niente",
    "es": "Nos prometieron escuelas nuevas y no nos dieron nada",
    "pl": "Obiecali nam nowe szkoły i nic nie dali",
    "ru": "Они обещали нам новые школы и ничего не дали",
    "bg": "Обещаха ни нови училища, а пък нищо не са направили",
    "mk": "Ни ветија нови училишта, а ништо нема да добиеме",
    "el": "Μας υποσχέθηκαν νέα σχολεία και δεν μας έδωσαν τίποτα",
    "ka": "ახალ სკოლებს დაგვპირდნენ და არაფერი მოგვცეს",
    "ar": "وعدونا بمدارس جديدة ولم يعطونا شيئا",
}


@pytest.mark.parametrize(
    ("expected", "forms"),
    [
        ("bg", ["bg", "BG", " bg-BG ", "bg_BG", "bul", "bul_Cyrl", "Bulgarian", "български"]),
        ("de", ["ge", "ger", "deu"]),
        ("pl", ["po"]),
        ("el", ["gr", "Greek"]),
        ("ar", ["arb", "ar-EG"]),
        ("tl", ["tl", "fil"]),
    ],
)
def test_the_ways_to_name_a_language_agree(expected, forms):
    assert {normalise_language(form) for form in forms} == {expected}


@pytest.mark.parametrize("code", ["", "xx", "und", "nonsense", "../bg", "b" * 1000])
def test_an_unknown_language_is_refused_with_its_place(code):
    with pytest.raises(InputError, match=r"posts\.csv, row 2: .* is not a language"):
        normalise_language(code, "posts.csv, row 2")


@pytest.mark.parametrize("language", SENTENCES)
def test_a_sentence_is_recognised_in_either_case(language):
    assert detect_language(SENTENCES[language]) == detect_language(SENTENCES[language].upper()) == language


@pytest.mark.parametrize("text", ["", "😀😀 100%", "https://example.org/the-news", "ok", "да", "НЕ", "Народ"])
def test_a_text_that_shows_no_language_gets_none(text):
    assert detect_language(text) is None
