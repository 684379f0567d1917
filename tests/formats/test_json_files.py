import json
import random

import pytest

from hybrid.errors import InputError
from hybrid.formats import json_stream

ROWS = [{"id": "007", "text": "Wake up"}, {"id": 7, "text": "Кметът\u2028лъже"}]
LIST = json.dumps(ROWS, ensure_ascii=False)
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
COLUMNS = {key: [row[key] for row in ROWS] for key in ("id", "text")}
SHAPES = {
    "list": LIST,
    "lines": LINES,
    "lines with blanks and crlf": LINES.replace("\n", "\r\n\r\n"),
    "byte-order mark": LIST.encode("utf-8-sig"),
    "utf-16": LINES.encode("utf-16"),
    "as jq prints": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "usual wrapper": json.dumps({"count": 2, "data": ROWS}),
    "other wrapper": json.dumps({"message": "ok", "stories": ROWS}),
    "columns": json.dumps(COLUMNS),
    "pandas": json.dumps({key: dict(enumerate(column)) for key, column in COLUMNS.items()}),
    "pandas split": json.dumps({"columns": ["id", "text"], "data": [list(row.values()) for row in ROWS]}),
    "capitals": LIST.replace('"id"', '"ID"').replace('"text"', '"Text"'),
}


@pytest.mark.parametrize("suffix", [".json", ".jsonl", ".txt"])
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_keep_ids_as_given(save, pairs, shape, suffix):
    assert pairs(save(f"a{suffix}", SHAPES[shape])) == [(row["id"], row["text"]) for row in ROWS]


def test_small_shapes(save, pairs):
    assert pairs(save("a.json", "[]")) == []
    assert pairs(save("a.json", '["a", "b"]')) == pairs(save("b.json", '{"texts": ["a", "b"]}')) == [(1, "a"), (2, "b")]
    assert pairs(save("a.json", '{"id": 12345678901234567890123, "text": "a"}')) == [(12345678901234567890123, "a")]
    assert pairs(save("a.json", '{"x": {"text": "a"}, "y": {"text": "b"}}')) == [("x", "a"), ("y", "b")]


def test_rows_without_text_have_a_status_and_half_an_emoji_stops_nothing(save, read):
    records = read(save("a.json", '[{}, {"text": null}, {"text": NaN}, {"text": " "}, null, {"text": "a\\ud83d"}]'))
    assert [record.status for record in records] == ["no text"] * 5 + [None]
    assert records[-1].text == "a\ufffd"


def test_a_column_may_first_appear_late(save, read):
    assert read(save("a.json", json.dumps([{"text": "a"}] * 1100 + [{"text": "b", "lang": "bg"}])))[-1].lang == "bg"


MESSAGES = [
    {"id": 1, "type": "service", "date": "2024-03-01T09:00:00", "action": "pin_message", "text": ""},
    {"id": 2, "type": "message", "date": "2024-03-01T10:00:00", "text": ["Mira ", {"type": "bold", "text": "lies"}]},
    {"id": 3, "type": "message", "date": "2024-03-02T10:00:00", "photo": "photos/1.jpg", "text": ""},
]


def test_telegram_chat_and_its_folder(save, read):
    path = save("export/result.json", json.dumps({"name": "Wexmoor", "id": 5, "messages": MESSAGES}, indent=1))
    save("export/photos/1.jpg", b"\xff\xd8\xff")
    records = read(path)
    assert [(record.id, record.text, record.status) for record in records] == [
        (2, "Mira lies", None),
        (3, "", "no text"),
    ]
    assert (records[0].columns["date"], records[0].columns["chat"]) == ("2024-03-01T10:00:00", "Wexmoor")
    assert read("export") == records


def test_telegram_account_keeps_chats_apart(save, read):
    chats = [{"name": "A", "id": number, "messages": MESSAGES} for number in (5, 6)]
    path = save("result.json", json.dumps({"about": "", "chats": {"about": "", "list": chats}}))
    assert [record.id for record in read(path)] == ["5/2", "5/3", "6/2", "6/3"]


BAD = {
    "blank": (" \n", "empty"),
    "cut between records": ('[{"text": "a"},\n', "line 2: .*cut off"),
    "cut in a text": ('[\n{"text": "a', "line 2: .*cut off"),
    "cut line": (LINES + '{"id": 3, "te', "line 3: not valid JSON"),
    "two records on a line": (LINES + '{"text": "a"} {"text": "b"}', "line 3: .*goes on"),
    "missing comma": ('[{"text": "a"}\n{"text": "b"}]', "line 2: .*expecting ','"),
    "trailing comma": ('[{"text": "a"},]', "comma before"),
    "python": ("[{'text': 'a'}]", "double quotes"),
    "prose": ("Hello", "expected a JSON list"),
    "trailing prose": (LIST + " end", "expected a JSON list"),
    "numbers": ("[1, 2]", "record 1: expected a text or an object"),
    "no text column": ('[{"id": 1, "words": "a"}]', "no text column.*'words'"),
    "empty object": ("{}", "no text column"),
    "two lists": ('{"a": [{"text": "x"}], "b": [{"text": "y"}]}', "'a', 'b' could be the list"),
    "list as text": ('[{"text": ["a"]}]', "record 1: 'text' must be a text"),
    "object as id": ('[{"id": {}, "text": "a"}]', "record 1: 'id' must be"),
    "one id in two types": ('[{"id": 7, "text": "a"}, {"id": "7", "text": "b"}]', "record 2: duplicate id"),
    "deep": ('[{"text": "a", "x": ' + "[" * 150 + "]" * 150 + "}]", "100 levels"),
    "very deep": ("[" * 100_000, "100 levels"),
    "endless number": ('[{"id": ' + "9" * 5000 + "}]", "digits"),
    "large record": ('[{"text": "a", "x": "' + "a" * 17_000_000 + '"}]', "16,000,000"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input(save, refused, case):
    content, cause = BAD[case]
    refused(save("a.json", content), cause)


def random_value(rng, depth=0):
    kind = rng.randrange(5 if depth < 3 else 3)
    if kind < 3:
        text = "".join(rng.choices('a"\\\n]}[{,:я😀', k=rng.randrange(60)))
        return [text, rng.random() * 10 ** rng.randrange(-30, 30), rng.choice([True, None, -12345])][kind]
    items = [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return items if kind == 3 else {f"k{number}": item for number, item in enumerate(items)}


def test_streaming_agrees_with_the_json_module_wherever_chunks_end(save, read, monkeypatch):
    rng = random.Random(2)
    for _ in range(200):
        monkeypatch.setattr(json_stream, "CHUNK_CHARACTERS", rng.randrange(1, 80))
        extras = [random_value(rng) for _ in range(4)]
        document = {"count": rng.random(), "data": [{"text": "a", "extra": extra} for extra in extras]}
        content = json.dumps(document, indent=rng.choice([None, 1]), ensure_ascii=rng.random() < 0.5)
        assert [record.columns["extra"] for record in read(save("a.json", content))] == extras


@pytest.mark.parametrize("document", [ROWS, {"data": ROWS}], ids=["list", "wrapper"])
def test_a_document_cut_anywhere_is_refused(save, read, document):
    content = json.dumps(document, indent=1, ensure_ascii=False).encode()
    for length in range(len(content)):
        with pytest.raises(InputError):
            read(save("a.json", content[:length]))
