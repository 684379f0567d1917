import json
from pathlib import Path

import pytest

from hybrid import shipped


def write(name, *rows):
    Path(name).write_text(json.dumps([{"id": key, "text": "words", "labels": labels} for key, labels in rows]))


def test_predictions_are_matched_by_id(hybrid):
    write("gold.json", ("1", ["Whataboutism"]), ("2", []))
    write("given.json", ("2", []), ("1", ["Repetition"]))
    assert json.loads(hybrid("evaluate", "gold.json", "given.json", "--json").out)["f1"] == 0.25
    assert "precision  recall     F1  accuracy  support  frequency" in hybrid("evaluate", "gold.json", "given.json").out


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("1", [])], "no prediction for the id '2'"),
        ([("1", []), ("2", []), ("3", [])], "'3' is not in the gold"),
        ([("1", ["Smeers"]), ("2", [])], "'Smeers'"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(hybrid, rows, message):
    write("gold.json", ("1", ["Smears"]), ("2", []))
    write("given.json", *rows)
    assert message in hybrid("evaluate", "gold.json", "given.json", status=2).err


@pytest.mark.parametrize("task", ["memes", "news"])
def test_the_shipped_model_beats_a_constant_in_every_starter_language(hybrid, task):
    summary = json.loads(hybrid("evaluate", shipped.STARTER / f"{task}.jsonl", "--task", task, "--json").out)
    assert set(summary["languages"]) == {"en", "bg", "mk", "ar"}
    assert all(own["f1"] > summary["constant_f1"] for own in summary["languages"].values())
    assert summary["calibration_error"] < 0.1
