import io
import os
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import pytest

from hybrid.errors import InputError, MissingExtraError
from hybrid.formats import ReadOptions, open_source, write_results
from hybrid.records import Result

PIPED = {
    "json": ('[{"id": "a", "text": "Hello"}]', "a", "memes"),
    "json lines": ('{"id": "a", "text": "Hello"}\n', "a", "memes"),
    "csv": ("id;text\na;Hello\n", "a", "memes"),
    "html": ("<!DOCTYPE html><p>Hello", "stdin:1", "news"),
    "prose": ("Hello\n", "stdin:1", "news"),
}


@pytest.mark.parametrize("kind", PIPED)
def test_standard_input_is_told_by_its_content(monkeypatch, kind):
    content, identity, task = PIPED[kind]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    source = open_source("-")
    assert source.default_task == task
    for _ in range(2):
        assert [(record.id, record.text) for record in source.records()] == [(identity, "Hello")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes here")
def test_named_pipe(texts):
    os.mkfifo("pipe")
    threading.Thread(
        target=Path("pipe").write_text, args=["id,text\n" + "\n".join(f"{n},a" for n in range(9000))]
    ).start()
    assert texts("pipe") == ["a"] * 9000


@pytest.mark.parametrize("line", ["Comment, if you dare.", "Text me, Mira.", "[Updated] The vote", "2024 was a year"])
def test_prose_is_not_taken_for_records(save, texts, line):
    assert texts(save("a.txt", line)) == [line]


def test_folder_of_articles(save, read, caplog):
    for name in ("10.txt", "2.txt", "old/2.txt", ".hidden.txt", "~$lock.docx", "clip.mp4", "page_files/a.txt"):
        save(f"news/{name}", "Hello.")
    save("news/page.html", "<p>Hello.")
    save("news/empty.txt", "")
    assert [(record.id, record.status) for record in read("news")] == [
        ("2.txt:1", None),
        ("10.txt:1", None),
        ("empty.txt:1", "no text"),
        ("old/2.txt:1", None),
        ("page.html:1", None),
    ]
    assert open_source("news").is_prose
    assert "clip.mp4" in caplog.text


def test_folder_of_images_gives_a_record_for_each(save, read):
    save("memes/old/a.PNG", "not a picture")
    (record,) = read("memes")
    assert (record.id, record.made, record.status) == ("old/a.PNG", True, "unreadable image")
    assert open_source("memes").default_task == "memes"


BAD = {
    "missing": ("a.json", None, "no such file"),
    "unknown suffix": ("a.zip", "x", "cannot read .zip"),
    "archive": ("a", b"PK\x03\x04", "with its suffix"),
    "binary": ("a.txt", bytes(100), "not a text file"),
    "blank prose": ("a.txt", " \n\n", "holds no text"),
    "long paragraph": ("a.txt", "a" * 1_000_001, "paragraph 1: .*1,000,000"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input(save, refused, case):
    name, content, cause = BAD[case]
    refused(name if content is None else save(name, content), cause)


def test_bad_input_folder_with_nothing_to_read(save, refused):
    refused(save("films/a.mp4", "x").parent, "no file to read")


def test_bad_input_id_repeated_across_files(save, refused):
    for name in "ab":
        save(f"posts/{name}.csv", "id,text\n1,a\n")
    refused("posts", "b.csv, row 2: duplicate id")


@pytest.mark.parametrize(
    "options", [ReadOptions(encoding="klingon"), ReadOptions(encoding="hex"), ReadOptions(lang="?")]
)
def test_bad_input_options(save, options):
    with pytest.raises(InputError, match=r"^--(encoding|lang)"):
        open_source(save("a.txt", "a"), options)


def test_missing_extra_names_its_command(save, read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(MissingExtraError, match=r"pip install .*\[formats\]"):
        read(save("a.pdf", "%PDF-"))


def test_core_formats_import_nothing_heavy(save):
    save("a.csv", "text\nHello\n")
    program = (
        "import sys, pathlib, hybrid.formats as formats;"
        "formats.write_records(formats.open_source('a.csv').records(), pathlib.Path('a.json'));"
        "list(formats.open_source('a.json').records()); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "networkx", "pyarrow", "openpyxl", "lxml", "PIL"} & set(modules)


@pytest.mark.parametrize(("suffix", "content"), [(".json", '[{}{{"text": "a"}}]'), (".csv", "text\n{}")])
def test_memory_is_flat(save, suffix, content):
    def peak(rows):
        row = '{"text": "%s"},' % ("a" * 300) if suffix == ".json" else "a" * 300 + "\n"
        path = save(f"a{suffix}", content.format(row * rows))
        tracemalloc.start()
        write_results((Result(record, []) for record in open_source(path).records()), Path(f"out{suffix}"))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(12_000) < 1.3 * peak(4000)
