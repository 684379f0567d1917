import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hybrid.errors import ArtefactError, InputError
from hybrid.storage.corrections import Corrections
from hybrid.taxonomy import load_task

MEMES = load_task("memes")
TEXT = "Mayor Dunwick has failed us again"


@pytest.fixture
def store(tmp_path):
    return Corrections(tmp_path / "поправки" / "memes.sqlite", MEMES)


def test_reading_creates_nothing(store):
    assert (store.current(), store.version(), store.find(TEXT), store.undo(1)) == ([], None, None, False)
    assert not store.path.parent.exists()


def test_another_reader_sees_the_text_as_given_with_resolved_labels(store):
    store.add(f" {TEXT}\x00!", ["loaded_language", "Loaded Language"], "en")
    (record,) = Corrections(store.path, MEMES).current()
    assert (record.text, record.labels, record.lang) == (f" {TEXT}\x00!", ("Loaded Language",), "en")


def test_texts_match_after_cleaning_and_the_latest_correction_holds(store):
    store.add("THE MAYOR  HAS FAILED", ["Doubt"])
    latest = store.add("The mayor has failed\n", [])
    assert store.find("the mayor has failed".upper()) == latest
    assert [record.labels for record in store.current()] == [()]


def test_undo_brings_back_the_earlier_correction_and_then_none(store):
    first, second = store.add(TEXT, ["Doubt"]), store.add(TEXT, ["Smears"])
    assert store.undo(second.id)
    assert store.find(TEXT) == first
    assert store.undo(first.id)
    assert store.current() == []
    assert TEXT.encode() not in store.path.read_bytes()


def test_a_repeated_undo_spares_a_newer_correction(store):
    old = store.add(TEXT, ["Doubt"])
    store.undo(old.id)
    new = store.add(TEXT, ["Smears"])
    assert not store.undo(old.id)
    assert store.find(TEXT) == new


def test_the_version_changes_with_every_write_and_only_then(store):
    reader = Corrections(store.path, MEMES)
    seen = [reader.version()]
    for _ in range(3):
        added = store.add(TEXT, ["Doubt"])
        seen.append(reader.version())
        store.undo(added.id)
        seen.append(reader.version())
    assert len(set(seen)) == len(seen)
    assert reader.version() == seen[-1]


def test_writers_that_race_for_a_new_file_lose_nothing(store):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: Corrections(store.path, MEMES).add(f"Text {number}", []), range(24)))
    assert {record.text for record in store.current()} == {f"Text {number}" for number in range(24)}


def test_half_an_emoji_is_stored(store):
    store.add("Broken \ud83d", ["Doubt"])
    assert store.find("Broken \ud83d").text == "Broken \ufffd"


@pytest.mark.parametrize(("text", "labels", "cause"), [(" \n", [], "empty"), (TEXT, ["Dout"], "nearest is 'Doubt'")])
def test_a_bad_correction_is_refused_and_stores_nothing(store, text, labels, cause):
    with pytest.raises(InputError, match=cause):
        store.add(text, labels)
    assert not store.path.exists()


def test_a_damaged_file_is_named_and_left_alone(store):
    store.path.parent.mkdir()
    store.path.write_bytes(b"not a database" * 100)
    for action in (store.current, store.version, lambda: store.add(TEXT, [])):
        with pytest.raises(ArtefactError, match=r"memes\.sqlite: damaged"):
            action()
    assert store.path.read_bytes() == b"not a database" * 100


def test_a_newer_format_is_refused(store):
    store.add(TEXT, [])
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ArtefactError, match="newer hybrid"):
        store.current()
