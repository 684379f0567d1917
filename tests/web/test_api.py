import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from hybrid.records import MAX_TEXT_CHARACTERS

INSULT = "MAYOR DUNWICK: LIAR, FRAUD, PROFESSIONAL FREELOADER"
JSON = {"Content-Type": "application/json"}


def results(client, *texts, **settings):
    return client.post("/v1/predict", json={"texts": texts, **settings}).raise_for_status().json()["results"]


def test_sixteen_clients_get_the_commands_answers(client, hybrid, examples):
    texts = [row["text"] for row in json.loads((examples / "memes.json").read_bytes())]
    expected = [row["labels"] for row in json.loads(hybrid("predict", examples / "memes.json", "--no-cache").out)]
    requests = [texts[start % 10 :][: 1 + start % 4] for start in range(48)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda own: results(client, *own), requests))
    for own, answer in zip(requests, answers, strict=True):
        assert answer == [{"id": number, "labels": expected[texts.index(text)]} for number, text in enumerate(own, 1)]


def test_explained_results_are_the_detectors_records(client, loaders):
    for task, load in loaders.items():
        expected = load().predict([INSULT], explain=True)[0].to_dict()
        assert results(client, INSULT, task=task, explain=True) == [json.loads(json.dumps(expected))]


def test_the_threshold_reaches_the_decoder(client):
    assert results(client, INSULT, threshold=0.02)[0]["labels"]
    assert results(client, INSULT, threshold=1)[0]["labels"] == []


def test_long_requests_and_odd_texts_keep_their_order(client):
    answer = results(client, *["", INSULT] * 300)
    assert [row["id"] for row in answer] == list(range(1, 601))
    assert [bool(row["labels"]) for row in answer] == [False, True] * 300
    assert results(client) == []
    broken = client.post("/v1/predict", content=rb'{"texts": ["\ud83d a"], "explain": true}', headers=JSON)
    assert broken.status_code == 200


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"texts": "private"}', "body.texts"),
        ('{"texts": ["private", null]}', "body.texts.1"),
        ('{"texts": ["private"], "treshold": 0.5}', "treshold"),
        ('{"texts": ["private"], "threshold": NaN}', "threshold"),
        ('{"texts": ["private"], "lang": "nowhere"}', "not a language"),
        ('{"texts": ["private"], "lang": ["bg", "en"]}', "2 languages for 1"),
        ('{"texts": ["private"], "task": "tasks/mine.toml"}', "offers memes, news"),
        ('{"texts": ["private"', "JSON"),
    ],
)
def test_bad_input_is_named_and_not_echoed(client, body, cause):
    answer = client.post("/v1/predict", content=body, headers=JSON)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]
    assert "private" not in answer.text


def test_a_missing_content_type_is_explained(client):
    assert "Content-Type" in client.post("/v1/predict", content='{"texts": []}').json()["detail"]


def test_too_many_or_too_long_texts_get_413(client):
    for texts in (["a"] * 10_001, ["a" * (MAX_TEXT_CHARACTERS + 1)]):
        assert client.post("/v1/predict", json={"texts": texts}).status_code == 413


def test_a_task_is_described_with_its_measurements(client, loaders):
    assert client.get("/v1/tasks").json()["tasks"] == ["memes", "news"]
    described, tuning = client.get("/v1/tasks/memes").json(), loaders["memes"]().tuning
    assert described["curve"] == tuning.curve
    assert {label["name"]: label["measured"] for label in described["labels"]} == tuning.per_label


@pytest.mark.parametrize(("name", "suffix"), [("memes.json", "csv"), ("memes.json", "jsonl"), ("article.txt", "json")])
def test_an_upload_gives_the_file_that_the_command_writes(client, hybrid, examples, tmp_path, name, suffix):
    hybrid("predict", examples / name, "-o", f"out.{suffix}")
    answer = client.post(f"/v1/files/results?format={suffix}", files={"files": (name, (examples / name).read_bytes())})
    assert answer.content == (tmp_path / f"out.{suffix}").read_bytes()


def test_an_uploads_name_is_only_a_name(client, tmp_path):
    read = partial(client.post, "/v1/files/texts")
    assert read(files={"files": (str(tmp_path / "note.txt"), b"One paragraph.")}).json()["task"] == "news"
    assert not (tmp_path / "note.txt").exists()
    assert read(files={"files": ("..", b"x")}).status_code == 422
    assert read(files=[("files", ("a.txt", b"One.")), ("files", ("a.txt", b"Two."))]).status_code == 422
    assert read(files={"files": ("cut.json", b'[{"text": ')}).json()["detail"].startswith("cut.json")


def test_an_upload_of_too_many_texts_gets_413(start):
    answer = start(texts_per_upload=2).post("/v1/files/texts", files={"files": ("a.csv", b"text\na\nb\nc\n")})
    assert answer.status_code == 413


def test_the_busy_port_and_the_missing_token_stop_the_command(client, hybrid, monkeypatch):
    monkeypatch.delenv("HYBRID_TOKEN", raising=False)
    assert "cannot listen" in hybrid("serve", "--port", client.base_url.port, status=2).err
    assert "HYBRID_TOKEN" in hybrid("serve", "--port", client.base_url.port, "--allow-host", "lab", status=2).err
