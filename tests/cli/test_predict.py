import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from hybrid import Detector
from hybrid.encoder.compiled import CompiledNetwork
from hybrid.retriever.stored import stored_texts

HYBRID = [sys.executable, "-m", "hybrid"]


def test_the_output_is_a_submission_in_input_order(hybrid, examples, detector):
    given = json.loads((examples / "memes.json").read_bytes())
    printed = json.loads(hybrid("predict", examples / "memes.json").out)
    labels = [result.labels for result in detector.predict([row["text"] for row in given])]
    assert printed == [{"id": row["id"], "labels": own} for row, own in zip(given, labels, strict=True)]
    hybrid("predict", examples / "memes.json", "-o", "out.json")
    assert json.loads(Path("out.json").read_bytes()) == printed


def test_an_article_gets_news_labels_per_paragraph_and_a_summary(hybrid, examples):
    printed = hybrid("predict", examples / "article.txt")
    rows = json.loads(printed.out)
    assert len(rows) == 9
    assert all(row["text"] for row in rows)
    assert any("_" in label for label in rows[-1]["labels"])
    assert "of 9 paragraphs" in printed.err


def test_one_text_is_printed_for_a_person_with_no_escape_codes_of_its_own(hybrid):
    printed = hybrid("predict", "--text", "\x1b[2J[bold]The mayor is a corrupt, lying clown!").out
    assert "[bold]The mayor" in printed
    assert "\x1b" not in printed
    assert "Sticks a label on a person" in printed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "in.json"),
        ('[{"id": "1", "text": "a"}, {"id": "2", "te', "in.json"),
        ('{"id": 5}', "in.json"),
        ("[[1, 2]]", "in.json"),
        ('[{"id": "7", "text": "a"}, {"id": "7", "text": "b"}]', "'7'"),
    ],
)
def test_bad_input_gives_one_message_and_spares_the_output(hybrid, content, message):
    if content:
        Path("in.json").write_text(content)
    Path("out.json").write_text("earlier")
    printed = hybrid("predict", "in.json", "-o", "out.json", status=2)
    assert len(printed.err.splitlines()) == 1
    assert message in printed.err
    assert Path("out.json").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in.json"], "this is the input"),
        (["--adapter", "nowhere"], "nowhere: no adapter here"),
        (["--workspace", "nowhere"], "not an existing folder"),
        (["--preset", "slow"], "fast and best"),
        (["--task", "mine.toml"], "no such task"),
    ],
)
def test_a_wrong_option_is_named(hybrid, arguments, message):
    Path("in.json").write_text('[{"id": "1", "text": "a"}]')
    assert message in hybrid("predict", "in.json", *arguments, status=2).err


def test_output_is_utf_8_under_a_legacy_code_page():
    command = [*HYBRID, "predict", "--text", "Здравей مرحبا"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Здравей مرحبا" in done.stdout.decode()


def test_a_closed_pipe_ends_quietly(examples):
    with subprocess.Popen([*HYBRID, "predict", examples / "memes.json"], stdout=-1, stderr=-1) as process:
        process.stdout.close()
        complaint = process.stderr.read().decode()
    assert "Traceback" not in complaint and "Exception" not in complaint and "error" not in complaint


def test_first_use_without_a_network_is_one_line(examples, tmp_path):
    offline = {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([*HYBRID, "predict", examples / "memes.json"], capture_output=True, env=os.environ | offline)
    assert done.returncode == 2
    assert b"cannot be downloaded" in done.stderr.splitlines()[-1]
    assert b"Traceback" not in done.stderr


def test_a_home_folder_that_cannot_be_written_costs_one_line(examples, tmp_path):
    (tmp_path / "file").touch()
    environment = os.environ | {"HYBRID_CACHE": str(tmp_path / "file" / "cache")}
    done = subprocess.run([*HYBRID, "predict", examples / "memes.json"], capture_output=True, env=environment)
    assert len(json.loads(done.stdout)) == 10
    assert done.stderr.count(b"cannot be written") == 1


def test_ctrl_c_ends_quietly_and_the_next_run_resumes(detector, tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path / "cache"))
    Path("in.jsonl").write_text("".join(f'{{"text": "Room {number}"}}\n' for number in range(50_000)))
    # A shell's background job ignores Ctrl-C, and its children would inherit that.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*HYBRID, "predict", "in.jsonl"], stdout=-1, stderr=-1, preexec_fn=heed_ctrl_c) as process:
        process.stdout.read(10)
        process.send_signal(signal.SIGINT)
        complaint = process.communicate()[1]
    assert process.returncode == 130
    assert b"Traceback" not in complaint
    assert Detector.load().predict(["Room 7"]) == detector.predict(["Room 7"])
    monkeypatch.setattr(CompiledNetwork, "states", None)
    assert len(Detector.load().predict(f"Room {number}" for number in range(1000))) == 1000


def test_two_processes_share_a_new_cache_and_a_workspace(examples, tmp_path):
    environment = os.environ | {"HYBRID_CACHE": str(tmp_path / "cache")}
    for name in "ab":
        rows = [{"text": f"{name} room {number}", "labels": []} for number in range(30)]
        Path(f"{name}.json").write_text(json.dumps(rows))
    processes = [subprocess.Popen([*HYBRID, "build-index", f"{name}.json"], env=environment) for name in "ab"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(stored_texts(Path("indexes/memes"))[0]) == 60


def test_help_loads_no_stage():
    program = "import sys; from hybrid.cli.main import run; run(['--help']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_version_and_info(hybrid):
    assert hybrid("--version").out.startswith("hybrid 0.")
    assert all(word in hybrid("info").out for word in ("MiniLM", "device", "workspace", os.environ["HYBRID_CACHE"]))
