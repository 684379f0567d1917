import json
import threading
from pathlib import Path

import pytest

from hybrid.errors import ArtefactError
from hybrid.storage.artefact import MANIFEST, load_artefact, save_artefact
from hybrid.storage.atomic import atomic_path

FOLDER = Path("индекс")


def test_a_new_state_replaces_the_old_files_but_not_the_users():
    save_artefact(FOLDER, "index", {"n": 1}, {"data.bin": b"old"})
    (FOLDER / "notes.txt").write_text("mine")
    save_artefact(FOLDER, "index", {"n": 2}, {"data.bin": b"new"})
    stored = load_artefact(FOLDER, "index")
    assert (stored.settings, stored.files) == ({"n": 2}, {"data.bin": b"new"})
    assert len(list(FOLDER.glob("data*"))) == 1
    assert (FOLDER / "notes.txt").exists()


@pytest.mark.parametrize("pattern", ["data*", MANIFEST])
@pytest.mark.parametrize("damage", [lambda content: content[:-5], lambda content: content.replace(b"7", b"8")])
def test_damage_is_reported_by_name(pattern, damage):
    save_artefact(FOLDER, "index", {"n": 7}, {"data.bin": b"1234567"})
    path = next(FOLDER.glob(pattern))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ArtefactError, match=f"{path.name}: damaged"):
        load_artefact(FOLDER, "index")


def test_a_newer_format_is_refused():
    FOLDER.mkdir()
    (FOLDER / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ArtefactError, match="newer hybrid"):
        load_artefact(FOLDER, "index")


def test_a_reader_sees_whole_states_while_others_write():
    def write():
        for number in range(40):
            save_artefact(FOLDER, "index", {"n": number}, {"a.bin": bytes([number]), "b.bin": bytes([number])})

    write()
    writers = [threading.Thread(target=write) for _ in range(2)]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        stored = load_artefact(FOLDER, "index")
        assert stored.files["a.bin"] == stored.files["b.bin"] == bytes([stored.settings["n"]])


def test_a_failed_write_leaves_the_old_file_and_no_litter():
    Path("out").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(Path("out")) as partial:
        partial.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out", "old")]
