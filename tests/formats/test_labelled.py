import json
import random

import pytest

from hybrid.errors import InputError
from hybrid.formats import read_labelled
from hybrid.formats.label_cells import parse_labels
from hybrid.records import Span
from hybrid.taxonomy.task import Label, Task

OBFUSCATION = "Obfuscation, Intentional vagueness, Confusion"


@pytest.mark.parametrize(
    "cell",
    [
        ["Doubt", OBFUSCATION],
        f"Doubt,{OBFUSCATION}",
        f" doubt ; {OBFUSCATION.upper()};",
        f"Doubt\n{OBFUSCATION}|Doubt",
        str(["Doubt", OBFUSCATION]),
        f"['Doubt' '{OBFUSCATION}']",
        json.dumps(["Doubt", OBFUSCATION]),
        "Doubt Obfuscation-Vagueness-Confusion",
    ],
)
def test_label_cells(memes, cell):
    assert parse_labels(cell, memes, "") == ("Doubt", OBFUSCATION)


@pytest.mark.parametrize("cell", ["", " ", "[]", [], "none", "None", "no_technique", ["no_technique"], "-", "['none']"])
def test_plain_cells(memes, cell):
    assert parse_labels(cell, memes, "") == ()


def test_own_names_win_over_the_conventions():
    task = Task("own", {name: Label() for name in ("None", "A", "B", "AB", "1")})
    assert [parse_labels(cell, task, "") for cell in ("none", "A, B", "a b", 1)] == [
        ("None",),
        ("A", "B"),
        ("AB",),
        ("1",),
    ]


def test_any_labels_in_any_spelling_come_back(memes, news):
    rng = random.Random(3)
    for _ in range(500):
        task = rng.choice([memes, news])
        labels = rng.sample(task.nodes, rng.randrange(6))
        spelled = [rng.choice([str.upper, str.lower, str])(name).replace(" ", rng.choice(" _-")) for name in labels]
        cell = rng.choice([str, json.dumps, ",".join, " ; ".join, "|".join, "\n".join])(spelled)
        assert parse_labels(cell, task, "") == tuple(labels)


def test_translations_share_an_id(save, memes):
    path = save("a.csv", "id,text,lang,Technique\n1,Liar,en,smears\n1,Лъжец,bg,smears\n")
    assert [(record.lang, record.labels) for record in read_labelled(path, memes)] == [
        ("en", ("Smears",)),
        ("bg", ("Smears",)),
    ]


def test_a_column_per_label(save, memes):
    path = save("a.csv", "text,Doubt,Loaded language\na,1,0\nb,,\nc,x,TRUE\n")
    assert [record.labels for record in read_labelled(path, memes)] == [("Doubt",), (), ("Doubt", "Loaded Language")]


def test_spans_in_the_2021_layout(save, memes):
    rows = [{"id": "1", "text": "A vile plan", "labels": [{"start": 2, "end": 6, "technique": "Loaded Language"}]}]
    (record,) = read_labelled(save("dev_set_task2.txt", json.dumps(rows, indent=4)), memes)
    assert (record.labels, record.spans) == (("Loaded Language",), (Span(2, 6, "Loaded Language"),))


def test_status_is_a_failure_only_in_a_prediction_file(save, memes):
    path = save("a.csv", "id,text,labels,status\n1,a,,refused\n2,b,Doubt,\n")
    assert [record.status for record in read_labelled(path, memes, need_text=False)] == ["refused", None]
    assert [record.status for record in read_labelled(path, memes)] == [None, None]


def test_notes_beside_labelled_files_are_passed_over(save, memes):
    save("data/README.md", "About the data.")
    save("data/a.csv", "text,labels\na,Doubt\n")
    assert [record.id for record in read_labelled("data", memes)] == ["a.csv:1"]


BAD = {
    "unknown": ("a.csv", "text,labels\na,Doubt; Loaded Langauge\n", "row 2: .*'Loaded Langauge'.*'Loaded Language'"),
    "no column": ("a.csv", "text,verdict\na,Doubt\n", "no labels column.*'verdict'"),
    "two columns": ("a.csv", "text,label,technique\na,Doubt,Doubt\n", "could be the labels"),
    "null": ("a.json", '[{"text": "a", "labels": null}]', "record 1: the labels are missing"),
    "one row without": ("a.json", '[{"text": "a", "labels": []}, {"text": "b"}]', "record 2: no labels"),
    "nested": ("a.json", '[{"text": "a", "labels": [["Doubt"]]}]', "expected the name of a label"),
    "same id and language": ("a.csv", "id,text,lang,labels\n1,a,en,\n1,b,EN,\n", "duplicate id"),
    "bad tick": ("a.csv", "text,Doubt\na,maybe\n", "expected 1 or 0"),
    "span outside": ("a.json", '[{"text": "a", "labels": [{"start": 0, "end": 9, "label": "Doubt"}]}]', "within"),
    "span without end": ("a.json", '[{"text": "a", "labels": [], "spans": [{"start": 0}]}]', "a span needs"),
    "prose": ("a.txt", "A story.", "hold no labels"),
    "no rows": ("a.json", "[]", "no labelled texts"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input(save, memes, case):
    name, content, cause = BAD[case]
    with pytest.raises(InputError, match=f"^{name}.*{cause}"):
        read_labelled(save(name, content), memes)
