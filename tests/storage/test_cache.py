import pytest

from hybrid.storage.cache import Cache


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path))


def encode_all(texts):
    return [text.encode() for text in texts]


def test_each_distinct_text_is_computed_once_per_namespace():
    asked = []
    for namespace in ("model 1", "model 1", "model 2"):
        values = Cache("c", namespace).get_or_compute(
            ["a", "b", "a"], lambda texts: asked.append(texts) or encode_all(texts)
        )
        assert values == [b"a", b"b", b"a"]
    assert asked == [["a", "b"], ["a", "b"]]


def test_a_disabled_cache_touches_no_file(tmp_path):
    assert Cache("c", "n", enabled=False).get_or_compute(["a"], encode_all) == [b"a"]
    assert not list(tmp_path.iterdir())


def test_a_damaged_cache_is_rebuilt(tmp_path):
    (tmp_path / "c.sqlite").write_bytes(b"rubbish" * 1000)
    Cache("c", "n").put_many({"a": b"1"})
    assert Cache("c", "n").get_many(["a"]) == {"a": b"1"}


def test_a_flipped_value_is_a_miss_and_not_an_answer(tmp_path):
    Cache("c", "n").put_many({"a": b"right answer"})
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().replace(b"right", b"wrong"))
    assert Cache("c", "n").get_many(["a"]) == {}


def test_the_oldest_entries_go_when_it_is_full():
    cache = Cache("c", "n", max_bytes=200_000)
    for number in range(100):
        cache.put_many({str(number): bytes(10_000)})
    kept = cache.get_many([str(number) for number in range(100)])
    assert "99" in kept and "0" not in kept and len(kept) <= 20


def test_a_cache_that_cannot_be_written_does_not_fail_the_job(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path / "file" / "cache"))
    assert Cache("c", "n").get_or_compute(["a"], encode_all) == [b"a"]
