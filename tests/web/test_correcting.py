import json

import httpx
import pytest

from benchmarks.server import served
from hybrid.formats import read_labelled
from hybrid.taxonomy import load_task

TEXT = "The ferry to Orlavia leaves the north pier at nine every morning"
SIMILAR = "The ferry to Orlavia leaves the north pier at ten every morning"


def explained(client, text):
    return client.post("/v1/predict", json={"texts": [text], "explain": True}).json()["results"][0]


def correct(client, text, *labels):
    return client.post("/v1/corrections", json={"text": text, "labels": labels}).raise_for_status().json()


def test_a_correction_overrides_its_text_informs_a_similar_one_and_can_be_undone(client):
    before = explained(client, TEXT), explained(client, SIMILAR)
    correction = correct(client, TEXT, "slogans")
    assert explained(client, TEXT)["labels"] == ["Slogans"]
    similar = explained(client, SIMILAR)
    assert similar["scores"]["Slogans"] > before[1]["scores"]["Slogans"]
    assert (TEXT, "workspace") in [(each.get("text"), each["source"]) for each in similar["neighbours"]]
    found = client.post("/v1/corrections/find", json={"texts": [SIMILAR, f" {TEXT}\n"]}).json()
    assert found == {"corrections": [None, correction]}
    assert client.get("/v1/corrections?task=news").json() == {"corrections": []}

    assert [client.delete(f"/v1/corrections/{correction['id']}").status_code for _ in range(2)] == [204, 404]
    assert (explained(client, TEXT), explained(client, SIMILAR)) == before


def test_an_unknown_label_is_refused_with_the_nearest(client):
    answer = client.post("/v1/corrections", json={"text": TEXT, "labels": ["Slogan"]})
    assert answer.status_code == 422
    assert "'Slogans'" in answer.json()["detail"]


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv"])
def test_the_export_reads_back_as_training_data(client, tmp_path, suffix):
    expected = [(TEXT, ("Obfuscation, Intentional vagueness, Confusion", "Doubt")), ("Добро утро,\nсъседе", ())]
    for text, labels in expected:
        correct(client, text, *labels)
    path = tmp_path / f"export.{suffix}"
    path.write_bytes(client.get(f"/v1/corrections/export?format={suffix}").content)
    records = read_labelled(path, load_task("memes"))
    assert [(record.text, set(record.labels)) for record in records] == [(text, set(own)) for text, own in expected]


def test_uncertain_texts_come_first_without_repeated_empty_or_corrected_ones(client):
    texts = [SIMILAR, "So they say he is a fraud, but who really knows what those people want?", "", SIMILAR, "Hello"]
    correct(client, "Hello")
    upload = {"files": ("texts.json", json.dumps([{"text": text} for text in texts]))}
    assert client.post("/v1/files/uncertain", files=upload).json() == {"order": [1, 0]}


def test_a_confirmed_correction_survives_kill_9(tmp_path, hybrid):
    with served(tmp_path) as (process, port), httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as own:
        correct(own, TEXT, "Slogans")
        process.kill()
    (tmp_path / "texts.json").write_text(json.dumps([{"id": 1, "text": TEXT}]))
    assert json.loads(hybrid("predict", "texts.json").out) == [{"id": 1, "labels": ["Slogans"]}]
