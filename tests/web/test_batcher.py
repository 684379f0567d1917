import threading

import pytest

from hybrid.web.batcher import BATCH_TEXTS, Batcher


@pytest.fixture
def queue_up():
    """Submits jobs while the model's thread is busy, and returns their futures and the batches that were run."""

    def queue_up(jobs, cancel=()):
        batcher, batches, busy, release = Batcher(), [], threading.Event(), threading.Event()

        def upper_case(texts):
            batches.append(list(texts))
            return [text.upper() for text in texts]

        batcher.submit("first", lambda _: [busy.set(), release.wait()], ["held"])
        assert busy.wait(30), "a lone job must start with no company"
        futures = [batcher.submit(kind, upper_case, texts) for kind, texts in jobs]
        for place in cancel:
            futures[place].cancel()
        release.set()
        batcher.close()
        return futures, batches

    return queue_up


def test_waiting_jobs_of_one_kind_are_joined_and_get_their_own_answers(queue_up):
    futures, batches = queue_up([("x", ["a", "b"]), ("y", ["c"]), ("x", ["d"])])
    assert batches == [["a", "b", "d"], ["c"]]
    assert [future.result() for future in futures] == [["A", "B"], ["C"], ["D"]]


def test_a_batch_is_bounded(queue_up):
    _, batches = queue_up([("x", ["a"])] * (BATCH_TEXTS + 3))
    assert list(map(len, batches)) == [BATCH_TEXTS, 3]


def test_one_bad_job_fails_alone(queue_up):
    (good, bad), _ = queue_up([("x", ["a"]), ("x", [None])])
    assert good.result() == ["A"]
    assert isinstance(bad.exception(), AttributeError)


def test_a_cancelled_job_is_not_run(queue_up):
    _, batches = queue_up([("x", ["a"]), ("y", ["b"]), ("x", ["c"])], cancel=[0, 1])
    assert batches == [["c"]]
