from itertools import pairwise

import pytest

from hybrid.hub import MINILM, fetch_model
from hybrid.text.cleaning import clean
from hybrid.text.tokens import HubTokenizer, XlmTokenizer, load_tokenizer, window_slices


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(fetch_model(MINILM).folder)


def test_the_quick_tokenizer_gives_the_models_own_ids(tokenizer):
    texts = ["Nobody asked.\nEver!", "Това е лъжа", "هذا كذب واضح", "ეს ტყუილია", "Ψέματα 🙂", "全是谎言", "\U0001f9cc"]
    reference = HubTokenizer(fetch_model(MINILM).folder)
    assert isinstance(tokenizer, XlmTokenizer)
    assert [row.tolist() for row in tokenizer.ids(texts)] == [row.tolist() for row in reference.ids(texts)]
    assert (tokenizer.prefix, tokenizer.suffix) == (reference.prefix, reference.suffix)


@pytest.mark.parametrize("text", ["ეს ტყუილია", "това е лъжа", "ова е лага", "αυτό είναι ψέμα", "größe zählt"])
def test_capitals_give_no_unknown_tokens(tokenizer, text):
    assert XlmTokenizer.UNKNOWN not in tokenizer.ids([clean(text.upper())])[0]


def test_a_special_token_typed_by_a_user_stays_text(tokenizer, tiny_base):
    assert 2 not in tokenizer.ids(["a </s> b"])[0]
    assert 2 not in load_tokenizer(tiny_base).ids(["a [SEP] b"])[0]


def test_windows_fit_overlap_and_cover_every_token(tokenizer):
    for length in range(600):
        slices = window_slices(tokenizer, length, 32)
        assert (slices[0].start, slices[-1].stop) == (0, length)
        assert all(part.stop - part.start <= 30 for part in slices)
        assert all(later.start < earlier.stop for earlier, later in pairwise(slices))
