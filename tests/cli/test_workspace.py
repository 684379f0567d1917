import json
import shutil
from pathlib import Path

import pytest

from hybrid import Detector, Record, shipped
from hybrid.encoder.adapter import Adapter
from hybrid.taxonomy import load_task

CAPTION = "The ferry to Lindholm leaves from pier four"
BULGARIAN = "Фериботът тръгва от четвърти кей всяка сутрин и пристига на острова в девет часа"


def write(name, rows):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def oddly_labelled():
    """A Bulgarian community that calls every technique a slogan."""
    records = [record for record in shipped.starter_records(load_task("memes")) if record.lang == "bg"]
    chosen = [record for record in records if record.labels][:25] + [record for record in records if not record.labels]
    return [{"id": row.id, "text": row.text, "labels": ["Slogans"] if row.labels else []} for row in chosen]


@pytest.fixture
def tickets(examples):
    shutil.copytree(examples / "tickets", ".", dirs_exist_ok=True)
    return ["--task", "tickets.toml"]


def test_the_starter_set_serves_an_empty_folder_and_changes_no_prediction(hybrid, examples):
    before = hybrid("predict", examples / "memes.json").out
    assert "starter set" in hybrid("build-index").err
    assert "; 0 had to be embedded" in hybrid("build-index").err
    assert "--adapter adapters/memes/trials/bg" in hybrid("train-lora", "--lang", "bg", "--epochs", 1).out
    after = hybrid("predict", examples / "memes.json")
    assert after.out == before
    assert "Using indexes/memes." in after.err
    assert "trials/bg" in hybrid("predict", examples / "memes.json", "--adapter", "adapters/memes/trials/bg").err


def test_an_indexed_text_takes_effect_and_the_index_only_grows(hybrid):
    write("data/first.jsonl", [{"id": 1, "text": CAPTION, "labels": ["Slogans"]}])
    assert "data/first.jsonl" in hybrid("build-index").err
    write("second.jsonl", [{"id": 1, "text": "Soup of the day is lentil", "labels": ["Doubt"]}])
    assert "holds 2 texts" in hybrid("build-index", "second.jsonl").err
    shutil.rmtree("data")
    assert "holds 2 texts" in hybrid("build-index").err
    (result,) = Detector.load().predict([CAPTION], explain=True)
    assert result.labels == ["Slogans"]
    assert (result.neighbours[0].source, result.neighbours[0].text) == ("workspace", CAPTION)


def test_an_unknown_label_leaves_the_workspace_alone(hybrid):
    write("bad.jsonl", [{"id": 1, "text": CAPTION, "labels": ["Slogan!s?x"]}])
    assert "Slogans" in hybrid("build-index", "bad.jsonl", status=2).err
    assert not Path("indexes").exists()


def test_a_damaged_index_is_named_and_not_skipped(hybrid, examples):
    hybrid("build-index")
    (vectors,) = Path("indexes/memes").glob("vectors*")
    vectors.write_bytes(vectors.read_bytes()[:-9])
    assert vectors.name in hybrid("predict", examples / "memes.json", status=2).err


def test_a_better_adapter_takes_over_for_its_language_alone(hybrid, detector):
    write("bg.jsonl", rows := oddly_labelled())
    write("check.jsonl", [{**row, "text": row["text"] + " !"} for row in rows[::2]])
    train = ["train-lora", "bg.jsonl", "--lang", "bg", "--validation", "check.jsonl"]
    assert "takes over for bg" in hybrid(*train, "--epochs", 3).out
    texts = [Record(1, rows[1]["text"], lang="bg"), Record(2, BULGARIAN), Record(3, CAPTION)]
    changed = (Detector.load().scores(texts) != detector.scores(texts)).any(axis=1)
    assert changed.tolist() == [True, True, False]


def test_an_adapter_that_is_no_better_stays_a_trial(hybrid, detector):
    texts = [record.text for record in shipped.starter_records(detector.task)[:30]]
    write(
        "own.jsonl", [{"id": row.id, "text": row.record.text, "labels": row.labels} for row in detector.predict(texts)]
    )
    assert "That one stays" in hybrid("train-lora", "own.jsonl", "--epochs", 1, "--rate", 1e-6).out
    assert not Path("adapters/memes/all").exists()


def test_an_index_alone_predicts_a_users_task_and_follows_a_new_label(hybrid, tickets):
    assert "Run build-index or train-lora" in hybrid("predict", "test.jsonl", *tickets, status=2).err
    hybrid("build-index", "train.jsonl", *tickets)
    summary = json.loads(hybrid("evaluate", "test.jsonl", *tickets, "--json").out)
    assert summary["f1"] > summary["constant_f1"] + 0.2
    Path("tickets.toml").write_text(Path("tickets.toml").read_text() + "\n[labels.Added]\n")
    assert json.loads(hybrid("evaluate", "test.jsonl", *tickets, "--json").out)["f1"] == summary["f1"]


def test_an_adapter_alone_predicts_a_users_task_and_refuses_a_changed_one(hybrid, tickets, tiny_base):
    train = ["train-lora", "train.jsonl", *tickets, "--base", tiny_base, "--rate", 0.01, "--epochs", 8, "--patience", 8]
    hybrid(*train)
    assert not Adapter.load(Path("adapters/tickets/all")).research_only
    summary = json.loads(hybrid("evaluate", "test.jsonl", *tickets, "--json").out)
    assert summary["f1"] > summary["constant_f1"]
    Path("tickets.toml").write_text(Path("tickets.toml").read_text() + "\n[labels.Added]\n")
    assert "have changed since" in hybrid("predict", "test.jsonl", *tickets, status=2).err
    assert "takes over" in hybrid(*train).out
    assert Adapter.load(Path("adapters/tickets/previous/all")).heads["tickets"].nodes.count("Added") == 0


def test_a_refit_with_dev_cannot_be_evaluated(hybrid, tickets, tiny_base):
    options = ["--base", tiny_base, "--rate", 0.01, "--patience", 6, "--refit-with", "test.jsonl", "-o", "final"]
    assert "submissions only" in hybrid("train-lora", "train.jsonl", *tickets, *options).out
    assert "--refit-with" in hybrid("evaluate", "test.jsonl", *tickets, "--adapter", "final", status=2).err


def test_a_mistyped_base_folder_is_a_local_error(hybrid):
    assert "no such model folder" in hybrid("train-lora", "--base", "./modls/bert", status=2).err


def test_a_hard_language_gets_a_lower_threshold_of_its_own(hybrid, detector, calibrated_bulgarian):
    assert calibrated_bulgarian < Detector.load().thresholds["all"] == detector.threshold
    assert f"threshold {calibrated_bulgarian}, calibrated" in hybrid("info").out


def test_calibration_shifts_its_language_and_is_refitted_for_another_model(hybrid, detector):
    write("bg.jsonl", oddly_labelled())
    assert "cross-validated" in hybrid("calibrate", "bg.jsonl", "--lang", "bg").out
    texts, slogans = [Record(1, BULGARIAN, lang="bg"), Record(2, CAPTION, lang="en")], detector.task.column["Slogans"]
    before, after = detector.scores(texts), Detector.load().scores(texts)
    assert after[0, slogans] > 2 * before[0, slogans]
    assert after[1] == pytest.approx(before[1], abs=1e-6)
    assert "fitted again" in hybrid("predict", "bg.jsonl", "--preset", "best").err
