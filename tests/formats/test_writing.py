import csv
import json
import random
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from hybrid.errors import InputError
from hybrid.formats import check_output, read_labelled, write_records, write_results
from hybrid.records import Record, Result, Span

SUFFIXES = [".json", ".jsonl", ".csv", ".tsv", ".xlsx"]
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "'=1"]


def results(count, *, then_fail=False):
    yield from (Result(Record(number, "a"), ["Doubt"]) for number in range(count))
    if then_fail:
        raise InputError("a bad row")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_results_read_back_with_their_ids(memes, suffix):
    rng = random.Random(4)
    odd = {"".join(rng.choices("0aя'=-,;\"\n\r\x01 \u2028_", k=rng.randrange(6))) + "z" for _ in range(200)}
    ids = ["007", 8, -5, 2**62 + 1, "_x000A_", *FORMULAS, *sorted(odd)]
    written = [Result(Record(name, "a"), rng.sample(memes.nodes, rng.randrange(4))) for name in ids]
    written[-1] = replace(written[-1], status="refused")
    write_results(written, Path(f"out{suffix}"))
    again = read_labelled(f"out{suffix}", memes, need_text=False)
    assert [(str(record.id), list(record.labels), record.status) for record in again] == [
        (str(result.id), result.labels, result.status) for result in written
    ]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_records_read_back_whole(memes, suffix):
    record = Record("a.txt:2", "=Лъжец,\nпак", ("Smears",), "bg", (Span(1, 6, "Smears"),), "a.txt", 2)
    record = replace(record, columns={"date": "2024-03-01"})
    write_records([record], Path(f"out{suffix}"))
    assert [replace(again, origin="") for again in read_labelled(f"out{suffix}", memes)] == [record]


def test_a_translation_keeps_the_labels_but_not_their_offsets(save, read, memes):
    path = save("a.json", '[{"text": "A vile plan", "labels": [{"start": 2, "end": 6, "technique": "Smears"}]}]')
    write_records([replace(record, text="Зъл", made=True) for record in read(path)], Path("out.json"))
    assert [(record.labels, record.spans) for record in read_labelled("out.json", memes)] == [(("Smears",), None)]


def test_prose_can_be_written_as_prose(save, read):
    write_records(read(save("a.txt", "One.\nTwo.")), Path("out.txt"))
    assert Path("out.txt").read_text() == "One.\n\nTwo.\n\n"


def test_no_cell_is_a_formula():
    made = [Result(Record(cell, cell, made=True), []) for cell in FORMULAS]
    write_results(made, Path("out.csv"))
    write_results(made, Path("out.xlsx"))
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfid,labels,text\r\n")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [(row["id"], row["text"]) for row in csv.DictReader(file)] == [(f"'{cell}",) * 2 for cell in FORMULAS]
    assert "f" not in {cell.data_type for row in openpyxl.load_workbook("out.xlsx").active for cell in row}


def test_stdout_is_json_that_a_terminal_cannot_obey(capsys):
    write_results([Result(Record("\ud83d", "я\x1b\x9b\u2028", made=True), [])], None)
    printed = capsys.readouterr().out
    assert json.loads(printed) == [{"id": "\ud83d", "labels": [], "text": "я\x1b\x9b\u2028"}]
    assert printed.replace("\n", "").isprintable()


@pytest.mark.parametrize("count", [0, 1, 500])
def test_stdout_is_no_answer_after_a_failure(capsys, count):
    with pytest.raises(InputError):
        write_results(results(count, then_fail=True), None)
    with pytest.raises(json.JSONDecodeError):
        json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_failure_leaves_the_old_file(save, suffix):
    path = save(f"out/old{suffix}", "old")
    with pytest.raises(InputError):
        write_results(results(500, then_fail=True), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", [".json", ".csv", ".xlsx"])
def test_no_results_still_make_a_file(suffix):
    write_results([], Path(f"out{suffix}"))
    assert Path(f"out{suffix}").stat().st_size


@pytest.mark.parametrize(
    ("name", "cause"), [("out.xml", "suffix"), ("out", "suffix"), (".", "is a folder"), ("file/a.json", "not a folder")]
)
def test_bad_input_output_path(save, name, cause):
    save("file", "")
    with pytest.raises(InputError, match=cause):
        check_output(Path(name))


def test_bad_input_txt_outside_the_2023_layout():
    with pytest.raises(InputError, match="suffix"):
        write_results(results(1), Path("out.txt"))


def test_bad_input_cell_too_long_for_excel():
    with pytest.raises(InputError, match=r"row 2 .*32,767"):
        write_records([Record(1, "a" * 40_000)], Path("out.xlsx"))
