"""tests/fixtures/workspace-v1 is what a user stored with format 1. Never regenerate it: add a folder per new format."""

import json
import shutil
from pathlib import Path

import pytest

from hybrid import Detector, Record
from hybrid.assembly import Assembly
from hybrid.calibration import load_calibration
from hybrid.llm.stored_weights import load_weight
from hybrid.storage.artefact import load_artefact, save_artefact
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import load_task

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(params=sorted(path.name for path in FIXTURES.glob("workspace-v*")))
def workspace(request):
    shutil.copytree(FIXTURES / request.param, ".", dirs_exist_ok=True)
    return json.loads(Path("expected.json").read_bytes())


def test_the_index_still_votes(workspace):
    (result,) = Detector.load().predict([workspace["indexed"]["text"]], explain=True)
    assert result.labels == workspace["indexed"]["labels"]
    assert result.neighbours[0].text == workspace["indexed"]["text"]


def test_the_correction_still_overrides(workspace):
    assert Detector.load().predict([workspace["corrected"]["text"]])[0].labels == workspace["corrected"]["labels"]


def test_the_calibration_still_shifts_its_language(workspace):
    detector, text = Detector.load(), workspace["calibrated"]["text"]
    shifted, usual = detector.scores([Record(1, text, lang="bg"), Record(2, text, lang="en")])
    column = detector.task.column[workspace["calibrated"]["label"]]
    assert shifted[column] > 1.5 * usual[column]


def test_a_calibration_with_no_threshold_of_its_own_keeps_the_models(workspace):
    folder, scorer = Path("calibrations/memes/bg"), Assembly(load_task("memes"), Workspace.open(None)).scorer("bg")
    stored = load_artefact(folder, "calibration")
    save_artefact(folder, "calibration", stored.settings | {"model": scorer.identity}, stored.files)
    calibration = load_calibration(folder, scorer)
    assert calibration.offsets.tolist() == stored.settings["offsets"]
    assert calibration.threshold == stored.settings.get("threshold", scorer.tuning.threshold)


def test_the_adapter_still_gives_its_scores(workspace):
    detector, stored = Detector.load("tickets.toml"), workspace["adapter"]
    assert detector.predict([stored["text"]], explain=True)[0].scores == pytest.approx(stored["scores"], abs=0.06)


def test_the_llm_still_has_its_weight(workspace):
    detector = Detector.load()
    assert load_weight(detector.workspace, detector.task, workspace["llm"]["name"]) == workspace["llm"]["weight"]
