import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from hybrid.formats import read_labelled
from hybrid.taxonomy import load_task

pytestmark = pytest.mark.filterwarnings("ignore:Recommended")


@pytest.fixture
def translate(hybrid, tiny_translator):
    return lambda *arguments, **options: hybrid(
        "translate", "--translator", tiny_translator("marian"), *arguments, **options
    )


def test_ids_labels_and_other_columns_are_kept_with_no_task(translate):
    rows = [
        {"id": "007", "text": "THEY LIE.\\nWe pay.", "labels": ["A label of no task"], "month": "May"},
        {"id": 8, "text": "We pay.", "labels": []},
    ]
    Path("in.json").write_text(json.dumps(rows))
    printed = translate("in.json", "--from", "English", "--to", "BG", "-o", "out.json")
    assert json.loads(Path("out.json").read_bytes()) == [
        rows[0] | {"text": "ТЕ ЛЪЖАТ.\\nНие плащаме.", "lang": "bg"},
        rows[1] | {"text": "Ние плащаме.", "lang": "bg"},
    ]
    assert printed.out == ""


def test_a_translated_table_is_training_data(translate):
    Path("in.csv").write_text("id,text,labels,lang\na,They lie.,Smears; Doubt,en\nb,Sie lügen.,,de\n", "utf-8")
    translate("in.csv", "--to", "de", "-o", "out.csv")
    records = read_labelled(Path("out.csv"), load_task("memes"))
    assert [(record.id, record.text, set(record.labels), record.lang) for record in records] == [
        ("a", "Sie lügen.", {"Smears", "Doubt"}, "de"),
        ("b", "Sie lügen.", set(), "de"),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--to", "xx"], "--to: 'xx' is not a language"),
        (["--to", "de", "--from", "xx"], "--from: 'xx' is not a language"),
        (["--to", "fr"], "cannot translate into French (fr), only into bg, de"),
        (["--to", "de", "--from", "ru"], "cannot translate from Russian"),
        (["--to", "de", "--llm", "some/model"], "uses no LLM"),
    ],
)
def test_bad_options_get_one_message_and_leave_the_output_alone(translate, arguments, message):
    Path("in.jsonl").write_text('{"id": 1, "text": "We pay.", "lang": "en"}\n')
    Path("out.json").write_text("earlier work")
    assert message in translate("in.jsonl", *arguments, "-o", "out.json", status=2).err
    assert Path("out.json").read_text() == "earlier work"


class ChatServer(BaseHTTPRequestHandler):
    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
        answer = "Wir zahlen." if "We pay." in question else "nein " * 9
        message = {"role": "assistant", "content": json.dumps({"translation": answer})}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}).encode())


def test_an_llm_translates_under_the_same_checks(hybrid):
    Path("in.jsonl").write_text(json.dumps({"id": 1, "text": "WE PAY.\nNo way.", "lang": "en"}))
    with ThreadingHTTPServer(("127.0.0.1", 0), ChatServer) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        printed = hybrid("translate", "in.jsonl", "--to", "de", "--translator", "llm", "--llm", "any", "--llm-url", url)
        server.shutdown()
    [row] = json.loads(printed.out)
    assert (row["text"], row["status"]) == ("WIR ZAHLEN.\nNo way.", "partly translated")
