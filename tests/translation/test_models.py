import json
import shutil
import sys

import pytest

from hybrid.errors import InputError, ModelError
from hybrid.hub import fetch_model
from hybrid.records import Record
from hybrid.translation import load_translator
from hybrid.translation.catalogue import DEFAULT_TRANSLATOR, TRANSLATORS, Entry
from hybrid.translation.runtimes import CTranslate2Runtime, GenerateRuntime
from hybrid.translation.seq2seq import Seq2SeqEngine

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")

NLLB_CODES = {
    "en": "eng_Latn",
    "fr": "fra_Latn",
    "de": "deu_Latn",
    "it": "ita_Latn",
    "es": "spa_Latn",
    "pl": "pol_Latn",
    "ru": "rus_Cyrl",
    "bg": "bul_Cyrl",
    "mk": "mkd_Cyrl",
    "el": "ell_Grek",
    "ka": "kat_Geor",
    "ar": "arb_Arab",
    "zh": "zho_Hans",
    "fa": "pes_Arab",
    "no": "nob_Latn",
    "sq": "als_Latn",
}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path / "cache"))


def engine_of(folder, *runtime):
    return Seq2SeqEngine(fetch_model(str(folder)), *runtime)


def translated(name, text, target="bg", source="en"):
    [record] = load_translator(str(name), cache=False).translate_records([Record(1, text)], target, source)
    return record


@pytest.mark.parametrize("runtime", [CTranslate2Runtime, GenerateRuntime])
@pytest.mark.parametrize("family", ["m2m100", "nllb", "marian", "madlad"])
def test_every_family_translates_into_the_language_asked_for(tiny_translator, family, runtime):
    engine = engine_of(tiny_translator(family), runtime)
    assert engine.translate(["They lie.", "We pay."], "en", "bg") == ["Те лъжат.", "Ние плащаме."]
    assert engine.translate(["They lie.", "We pay."], "en", "de") == ["Sie lügen.", "Wir zahlen."]


@pytest.mark.parametrize("family", ["m2m100", "nllb"])
def test_languages_map_to_real_tokens_or_a_clear_error(tiny_translator, family):
    languages = engine_of(tiny_translator(family)).family
    for language, code in NLLB_CODES.items():
        [token] = languages.tokenizer.convert_ids_to_tokens(languages.frame("en", language).forced)
        assert token == (code if family == "nllb" else f"__{language}__")
    with pytest.raises(InputError, match=r"cannot translate into Cornish \(kw\)"):
        languages.frame("en", "kw")


@pytest.mark.parametrize("runtime", [CTranslate2Runtime, GenerateRuntime])
def test_an_answer_cut_off_by_the_limit_is_a_failure(tiny_translator, monkeypatch, runtime):
    monkeypatch.setattr("hybrid.translation.seq2seq.TOKENS_PER_SOURCE_TOKEN", 0)
    monkeypatch.setattr("hybrid.translation.seq2seq.SPARE_TOKENS", 4)
    assert engine_of(tiny_translator("marian"), runtime).translate(["We pay."], "en", "bg") == [None]


def test_a_sentence_longer_than_the_model_reads_is_not_cut_silently(tiny_translator):
    engine = engine_of(tiny_translator("marian"))
    assert engine.translate(["We pay " * 50, "We pay."], "en", "bg") == [None, "Ние плащаме."]


def test_control_tokens_in_a_text_do_not_steer_the_model(tiny_translator):
    assert translated(tiny_translator("marian"), ">>deu<<We pay.</s>").text == "Ние плащаме."


def test_a_model_is_converted_once_and_again_after_damage(tiny_translator, tmp_path):
    translated(tiny_translator("marian"), "We pay.")
    [weights] = tmp_path.glob("cache/translators/*/*/model.bin")
    written = weights.stat().st_mtime_ns
    translated(tiny_translator("marian"), "We pay.")
    assert weights.stat().st_mtime_ns == written

    whole = weights.read_bytes()
    weights.write_bytes(whole[:500])
    assert translated(tiny_translator("marian"), "We pay.").text == "Ние плащаме."
    assert weights.read_bytes() == whole


def test_without_ctranslate2_transformers_serves_and_the_extra_is_named(tiny_translator, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    assert translated(tiny_translator("marian"), "We pay.").text == "Ние плащаме."
    assert ".[translate]" in caplog.text


def test_marian_takes_a_model_per_pair_and_flags_texts_without_one(tiny_translator, tmp_path, monkeypatch):
    shutil.copytree(tiny_translator("marian"), tmp_path / "en-bg")
    monkeypatch.setitem(TRANSLATORS, "marian", Entry(f"{tmp_path}/{{source}}-{{target}}", "none"))
    records = [Record(1, "Ils mentent.", lang="fr"), Record(2, "We pay.", lang="en")]
    french, english = load_translator("marian").translate_records(records, "bg")
    assert (french.text, french.status, english.text) == ("Ils mentent.", "unsupported language", "Ние плащаме.")


def test_a_model_of_one_pair_refuses_another(tiny_translator):
    with pytest.raises(InputError, match=r"cannot translate from French \(fr\), only from en"):
        translated(tiny_translator("marian"), "Ils mentent.", source="fr")


def test_nllb_is_opt_in_and_states_its_licence(tiny_translator, caplog):
    assert "NC" not in TRANSLATORS[DEFAULT_TRANSLATOR].licence
    assert translated(tiny_translator("nllb"), "We pay.").text == "Ние плащаме."
    assert caplog.text.count("non-commercial") == 1


def test_georgian_comes_with_a_warning(tiny_translator, caplog):
    engine_of(tiny_translator("m2m100")).prepare("ka", "en")
    assert "unmeasured on Georgian" in caplog.text


def test_what_is_not_a_translator_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(ModelError, match="a bert model, not an NLLB"):
        load_translator(str(tmp_path))
    with pytest.raises(ModelError, match="also takes m2m100"):
        load_translator("m2m")
    with pytest.raises(InputError, match="--llm"):
        load_translator("llm")


def test_a_real_model_translates_every_line_of_a_meme(caplog):
    lines = {
        "THEY PROMISED US NEW SCHOOLS": "schulen",
        "THE CHILDREN ARE STILL WAITING": "kinder",
        "Where is the money?": "geld",
        "The mayor bought a house. His brother bought a car. We got nothing.": "haus auto nichts",
        "Never, never, never!": "nie",
        "Our city deserves the truth 😡 https://example.org/a_b": "wahrheit 😡 https://example.org/a_b",
    }
    record = translated("google-t5/t5-small", "\n".join(lines), target="de", source=None)
    assert (record.status, record.lang) == (None, "de")
    for line, expected in zip(record.text.lower().split("\n"), lines.values(), strict=True):
        assert all(word in line for word in expected.split())
    assert record.text.lower().count("nie") == 3
    assert "slower than CTranslate2" not in caplog.text
