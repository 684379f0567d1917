"""The commands that take --llm, against a scripted endpoint."""

import json
from pathlib import Path

import numpy as np
import pytest

from hybrid import Detector, Record
from hybrid.assembly import Assembly
from hybrid.calibration import save_calibration
from hybrid.formats import read_labelled
from hybrid.shipped import starter_records
from hybrid.text.cleaning import clean
from hybrid.tuning import Calibration
from hybrid.web.labelling import uncertainty


def write(name, rows):
    Path(name).write_text(json.dumps(rows))
    return name


@pytest.fixture
def llm(server):
    return "--llm", "scripted", "--llm-url", server.url


@pytest.fixture
def posts():
    texts = ["Vorlan is a crook.", "The bus leaves at six.", "Zelna hates you.", " "]
    return write("posts.json", [{"id": f"p{number}", "text": text} for number, text in enumerate(texts)])


@pytest.mark.parametrize("output", ["labelled.jsonl", "labelled.csv"])
def test_label_marks_its_rows_and_never_writes_a_failure_as_plain(hybrid, server, llm, posts, memes, output):
    replies = {"Vor": server.labels("Smears", "Ethos"), "The": server.labels(), "Zel": server.says("I can't help.")}
    server.default = lambda request: replies[server.text_of(request)[:3]]
    printed = hybrid("label", posts, *llm, "-o", output)
    records = read_labelled(output, memes)
    assert [(record.id, record.labels) for record in records] == [("p0", ("Smears",)), ("p1", ())]
    assert {record.columns["labelled_by"] for record in records} == {"model-labelled (scripted)"}
    assert "'p2' (LLM refused)" in printed.err and "'p3' (no text)" in printed.err
    replies["Zel"] = server.labels("Doubt")
    hybrid("label", posts, *llm, "-o", output)
    assert (len(read_labelled(output, memes)), len(server.requests)) == (3, 4)


def test_label_writes_nothing_when_every_text_fails(hybrid, server, llm, posts):
    server.default = server.says("Hmm.")
    assert "3 reply malformed" in hybrid("label", posts, *llm, "-o", "labelled.jsonl", status=2).err
    assert not Path("labelled.jsonl").exists()


def test_labelled_rows_feed_the_index_and_then_serve_as_examples(hybrid, server, llm, posts):
    hybrid("label", posts, *llm, "-o", "labelled.jsonl")
    hybrid("build-index", "labelled.jsonl")
    hybrid("label", write("more.json", [{"id": 1, "text": "Vorlan is such a crook."}]), *llm)
    assert 'Example: "Vorlan is a crook."\n{"labels": ["Doubt"]}' in server.requests[-1]["messages"][1]["content"]


def test_predict_fuses_answers_and_keeps_the_encoders_where_they_fail(hybrid, server, llm, posts):
    alone = json.loads(hybrid("predict", posts).out)
    server.default = server.says(None)
    printed = hybrid("predict", posts, *llm)
    failed = json.loads(printed.out)
    assert [row["labels"] for row in failed] == [row["labels"] for row in alone]
    assert [row.get("status") for row in failed].count("LLM reply empty") == 1
    assert "1 failed (1 reply empty)" in printed.err
    server.default = server.labels("Bandwagon")
    fused = json.loads(hybrid("predict", posts, *llm, "--llm-budget", 1).out)
    assert ["Bandwagon" in row["labels"] for row in fused] == [True, True, True, False]


def test_an_unreachable_endpoint_ends_the_command(hybrid, posts, dead_url):
    printed = hybrid("predict", posts, "--llm", "scripted", "--llm-url", dead_url, status=2)
    assert printed.out == "" and "cannot be reached" in printed.err


def test_calibrate_believes_a_good_llm_and_switches_off_a_useless_one(hybrid, server, llm, memes, posts):
    # Labels that the encoder cannot know, whatever it was trained on.
    texts = [record.text for record in starter_records(memes) if record.lang == "en"][:30]
    gold = {clean(text): [memes.names(memes.is_leaf)[number % 7]] for number, text in enumerate(texts)}
    data = write("gold.json", [{"id": text, "text": text, "labels": labels} for text, labels in gold.items()])
    server.default = lambda request: server.labels(*gold[server.text_of(request)])
    assert "F1 goes from" in hybrid("calibrate", data, *llm, "--no-cache").out
    server.default = server.labels("Smears")
    assert "weight 0.0" in hybrid("calibrate", data, *llm, "--no-cache").out
    server.requests.clear()
    assert hybrid("predict", posts, *llm).out == hybrid("predict", posts).out
    assert server.requests == []


def test_each_text_is_ranked_by_its_own_languages_threshold(server, memes, workspace):
    strict = Calibration(np.zeros(len(memes.nodes)), threshold=0.99)
    scorer = Assembly(memes, workspace, "fast").scorer("bg")
    save_calibration(workspace.calibration("memes", "bg"), [], scorer, strict)
    detector = Detector.load(workspace=workspace.root, llm="scripted", llm_url=server.url, llm_budget=0.5)
    twins = [Record(lang, "Vorlan is a lying crook.", lang=lang) for lang in ("bg", "en")]
    assert detector.scores_and_thresholds(twins)[1].tolist() == [[0.99], [detector.threshold]]
    # Under a strict threshold a missed label costs little, so an answer has little to gain.
    under_strict, under_usual = uncertainty(detector, twins)
    assert under_strict < under_usual
    server.default = server.says(None)
    assert [result.record.id for result in detector.predict(twins) if result.status] == ["en"]
