import shutil
from pathlib import Path

import pytest

from hybrid.errors import InputError
from hybrid.formats import open_source, read_labelled, write_results
from hybrid.formats.semeval2023 import read_articles
from hybrid.records import Result

FOLDER, TEMPLATE, LABELS = (
    "ge/dev-articles-subtask-3",
    "ge/dev-labels-subtask-3.template",
    "ge/dev-labels-subtask-3.txt",
)
EXPECTED = [("21:1", "Bau bis 2031"), ("21:3", "Ein übler Plan."), ("105:1", "Wer zahlt?")]


@pytest.fixture(autouse=True)
def layout(save, empty_working_folder):
    save(f"{FOLDER}/article21.txt", "Bau bis 2031\r\n\r\nEin übler Plan.\r\n")
    save(f"{FOLDER}/article105.txt", "Wer zahlt?")
    save(TEMPLATE, "21\t1\tBau bis 2031\n21\t3\tEin übler Plan.\n105\t1\tWer zahlt?\n")
    save(LABELS, "21\t1\t\n21\t3\tLoaded_Language,Doubt\n105\t1\t\n")
    save("ge/dev-labels-subtask-3-spans/article21-labels-subtask-3.txt", "21\tLoaded_Language\t20\t25\n")


@pytest.mark.parametrize("path", [FOLDER, TEMPLATE, LABELS])
def test_each_part_works_as_input_and_as_gold(path, pairs, news):
    source = open_source(path)
    assert (source.official_2023, source.default_task, pairs(path)) == (True, "news", EXPECTED)
    gold = read_labelled(path, news)
    assert [record.labels for record in gold] == [(), ("Loaded_Language", "Doubt"), ()]
    (span,) = gold[1].spans
    assert (gold[1].text[span.start : span.end], gold[1].lang, gold[1].group) == ("übler", "de", "21")


def test_folder_falls_back_to_the_label_file_and_then_to_every_line(save, pairs):
    Path(TEMPLATE).unlink()
    save(LABELS, "21\t3\n")
    assert pairs(FOLDER) == EXPECTED[1:2]
    Path(LABELS).unlink()
    assert pairs(FOLDER) == EXPECTED
    assert pairs(f"{FOLDER}/article21.txt") == EXPECTED[:2]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_template_alone_has_the_texts(save, pairs, line_end):
    shutil.rmtree(FOLDER)
    assert pairs(save(TEMPLATE, Path(TEMPLATE).read_text("utf-8").replace("\n", line_end))) == EXPECTED


def test_glued_template_rows_are_recovered(save, pairs):
    save(TEMPLATE, "21\t1\tBau bis 2031105\t1\tWer zahlt?\n")
    assert pairs(FOLDER) == [EXPECTED[0], EXPECTED[2]]


def test_offsets_count_a_byte_order_mark(save):
    save(f"{FOLDER}/article21.txt", "\ufeffBau bis 203\r\n\r\nEin übler Plan.\r\n")
    record = list(read_articles(Path(FOLDER)))[1]
    assert record.text[record.spans[0].start : record.spans[0].end] == "übler"


@pytest.mark.parametrize("name", ["out.tsv", "out.txt"])
def test_submission_is_official_and_reads_back(news, name):
    gold = read_labelled(LABELS, news)
    write_results((Result(record, list(record.labels)) for record in gold), Path(name), official_2023=True)
    assert Path(name).read_bytes() == Path(LABELS).read_bytes()
    again = read_labelled(name, news, need_text=False)
    assert [(record.id, record.labels) for record in again] == [(record.id, record.labels) for record in gold]


BAD = {
    "no article": ("21\t1\t\n9\t1\t\n", "line 2: there is no article9.txt"),
    "no line": ("21\t7\t\n", "line 1: .*has no line 7"),
    "line zero": ("21\t0\t\n", "has no line 0"),
    "broken row": ("21\t1\t\n21 3 Doubt\n", "line 2: expected"),
    "repeated row": ("21\t1\t\n21\t1\t\n", "line 2: duplicate id"),
    "unknown label": ("21\t1\tDout\n", "line 1: .*nearest is 'Doubt'"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input(save, news, case):
    content, cause = BAD[case]
    with pytest.raises(InputError, match=cause):
        read_labelled(save(LABELS, content), news)


@pytest.mark.parametrize("path", [FOLDER, TEMPLATE])
def test_bad_input_gold_without_labels(news, path):
    Path(LABELS).unlink()
    with pytest.raises(InputError, match="no label"):
        read_labelled(path, news)


def test_bad_input_labels_without_articles(save, refused):
    refused(save("out.tsv", "21\t1\tDoubt\n"), "no folder of articles")


def test_bad_input_folder_of_a_language(refused):
    refused("ge", "Name one folder of articles: dev-articles-subtask-3")
