import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest

from hybrid import Detector, HybridError, Record, shipped
from hybrid.records import MAX_TEXT_CHARACTERS
from recipes.corpora import joined, model_written

INSULT = "Senator Volkert is a corrupt, lying traitor and a disgusting clown!"
PLAIN = "The library opens at nine on Tuesday. The number 14 bus stops outside every twenty minutes. "


@pytest.fixture(scope="module")
def starter(detector):
    return shipped.starter_records(detector.task)[:60]


@pytest.mark.parametrize("preset", shipped.PRESETS)
@pytest.mark.parametrize(("task", "label"), [("memes", "Name calling/Labeling"), ("news", "Name_Calling-Labeling")])
def test_a_blatant_text_is_labelled_and_a_plain_one_is_not_at_any_length(task, label, preset):
    results = Detector.load(task, preset=preset).predict([INSULT, PLAIN, PLAIN * 60, "", " \n"])
    assert label in results[0].labels
    assert [result.labels for result in results[1:]] == [[]] * 4


@pytest.mark.parametrize("preset", shipped.PRESETS)
@pytest.mark.parametrize("task", ["memes", "news"])
def test_joining_plain_sentences_adds_no_false_alarms(task, preset):
    detector, plain = Detector.load(task, preset=preset), model_written("plain_check")
    apart, together = (
        sum(bool(result.labels) for result in detector.predict(texts)) for texts in (plain, joined(plain, seed=0))
    )
    assert together <= apart <= 0.1 * len(plain)


def test_the_end_of_a_long_text_is_read(detector):
    assert detector.predict([PLAIN * 30 + f"{INSULT} They are vile scum, a gang of filthy crooks. " * 3])[0].labels


def test_scores_do_not_depend_on_the_batch_or_the_cache(detector, starter):
    uncached = Detector.load(cache=False)
    together = uncached.scores(starter)
    assert np.vstack([uncached.scores([record]) for record in starter]) == pytest.approx(together, abs=1e-5)
    for _ in range(2):
        assert detector.scores(starter) == pytest.approx(together, abs=1e-6)


def test_explaining_changes_no_label(detector, starter):
    assert [row.labels for row in detector.predict(starter, explain=True)] == [
        row.labels for row in detector.predict(starter)
    ]


def test_threads_get_the_serial_answers(starter):
    detector = Detector.load(cache=False)
    with ThreadPoolExecutor(8) as pool:
        parallel = list(pool.map(lambda record: detector.predict([record])[0], starter))
    assert parallel == detector.predict(starter)


def test_spans_point_into_the_text_as_given(detector):
    text = "🙂 Cafe\u0301 meeting at noon.\\n\\nTHE MAYOR IS A FILTHY TRAITOR"
    (result,) = detector.predict([text], explain=True)
    marked = " ".join(text[span.start : span.end] for span in result.spans if span.label == "Name calling/Labeling")
    assert "TRAITOR" in marked
    assert "meeting" not in marked
    assert {span.label for span in result.spans} == set(result.labels)


def test_the_explanation_has_every_node_each_path_and_the_voters(detector):
    row = json.loads(json.dumps(detector.predict([INSULT], explain=True)[0].to_dict()))
    assert set(row["scores"]) == set(detector.task.nodes)
    (path,) = row["paths"]["Name calling/Labeling"]
    assert [node for node, _ in path] == ["Ethos", "Ad Hominem", "Name calling/Labeling"]
    assert [score for _, score in path] == sorted((score for _, score in path), reverse=True)
    assert {(voter["source"], "text" in voter) for voter in row["neighbours"]} == {("cluster", False)}
    assert 0 < sum(voter["share"] for voter in row["neighbours"]) <= 1.01


def test_asking_for_precision_raises_the_threshold(detector):
    assert Detector.load(precision=0.8).threshold > detector.threshold
    with pytest.raises(HybridError, match="the most that this model reached"):
        Detector.load("news", precision=1)


def test_an_endless_input_is_streamed(detector):
    assert [result.id for result in islice(detector.stream("same" for _ in count()), 3)] == [1, 2, 3]


def test_a_failure_upstream_keeps_its_status_and_half_an_emoji_stops_nothing(detector):
    failed, odd = detector.predict([Record("x", "", status="unreadable"), f"\ud83d {INSULT}"])
    assert failed.to_dict() == {"id": "x", "labels": [], "status": "unreadable"}
    assert odd.labels


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one string", "a list of texts"),
        (["fine", None], "text 2: .*string"),
        (["a" * (MAX_TEXT_CHARACTERS + 1)], "limit"),
    ],
    ids=["string", "none", "long"],
)
def test_bad_texts_are_refused(detector, texts, message):
    with pytest.raises(HybridError, match=message):
        detector.predict(texts)


def test_predicting_imports_no_torch_and_opens_no_socket(detector, tmp_path):
    program = """
import sys
sockets = []
sys.addaudithook(lambda event, args: event in ("socket.connect", "socket.getaddrinfo") and sockets.append(args))
from hybrid import Detector
assert Detector.load().predict([sys.argv[1]], explain=True)[0].labels
assert not {"torch", "transformers"} & set(sys.modules) and not sockets
"""
    assert subprocess.run([sys.executable, "-c", program, INSULT]).returncode == 0
