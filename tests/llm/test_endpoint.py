import threading
import time
from email.utils import formatdate

import pytest

from hybrid.errors import EndpointError
from hybrid.llm.asker import MOST_OUTAGES
from hybrid.llm.chat import load_backend
from hybrid.llm.connection import RETRIES


def test_the_request_carries_one_strict_flat_schema_and_repeats_it_in_the_prompt(server, ask, memes):
    assert ask() == ["Doubt"]
    [request] = server.requests
    assert set(request) == {"model", "messages", "max_tokens", "temperature", "response_format"}
    assert request["response_format"]["type"] == "json_schema"
    assert request["response_format"]["json_schema"]["schema"] == {
        "type": "object",
        "properties": {"labels": {"type": "array", "items": {"type": "string", "enum": list(memes.nodes)}}},
        "required": ["labels"],
        "additionalProperties": False,
    }
    instructions = request["messages"][0]["content"]
    assert '{"labels": [' in instructions
    assert all(f"{node}: {label.definition}" in instructions for node, label in memes.labels.items())


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('{"labels": []}', []),
        ('{"labels": ["Doubt", "doubt", "name_calling"]}', ["Doubt", "Name calling/Labeling"]),
        ('```json\n{"labels": ["Smears"]}\n```', ["Smears"]),
        ('Here you go: {"labels": ["Smears"]} Hope it helps!', ["Smears"]),
        ('<think>Maybe {"labels": []}?</think>\n{"labels": ["Smears"]}', ["Smears"]),
        ([{"type": "text", "text": '{"labels": ["Smears"]}'}], ["Smears"]),
        (None, "LLM reply empty"),
        (" \n", "LLM reply empty"),
        ('<think>{"labels": []}</think>', "LLM reply empty"),
        ('<think>{"labels": []}', "LLM reply empty"),
        ("I'm sorry, but I can't help with hateful content.", "LLM refused"),
        ('I cannot classify this. {"labels": []}', "LLM refused"),
        ("The text uses Doubt.", "LLM reply malformed"),
        ('{"labels": ["Sarcasm"]}', "LLM reply malformed"),
        ('{"labels": ["Doubt", "Sarcasm"]}', "LLM reply malformed"),
        ('{"labels": "Doubt"}', "LLM reply malformed"),
        ('{"labels": [["Doubt"]]}', "LLM reply malformed"),
        ('{"labels": null}', "LLM reply malformed"),
        ('{"techniques": []}', "LLM reply malformed"),
        ('{"labels": []} or {"labels": ["Doubt"]}', "LLM reply malformed"),
        pytest.param('{"labels":' + "[" * 100_000 + "}", "LLM reply malformed", id="nested"),
    ],
)
def test_every_reply_is_validated(server, ask, content, expected):
    server.default = server.says(content, reasoning_content='{"labels": []}')
    assert ask() == expected


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", b"", b"[]", {"choices": []}, {"choices": [{"message": 1}]}])
def test_a_response_that_is_no_completion_is_malformed(server, ask, body):
    server.default = server.raw(body)
    assert ask() == "LLM reply malformed"


def test_each_form_of_refusal_is_reported_as_one(server, ask):
    server.script = [
        server.says('{"labels": []}', refusal="No."),
        server.says('{"labels": []}', "content_filter"),
        server.error(400, "The response was filtered.", "content_filter"),
        server.error(403, "Your input was flagged by moderation."),
    ]
    assert [ask() for _ in range(4)] == ["LLM refused"] * 4


@pytest.mark.parametrize("logprobs", [None, {"content": []}, {"content": [{"token": "Doubt", "logprob": -9999}]}])
def test_logprobs_are_neither_requested_nor_read(server, ask, logprobs):
    server.default = server.says('{"labels": ["Doubt"]}', logprobs=logprobs)
    assert ask() == ["Doubt"]
    assert "logprobs" not in server.requests[0]


def test_a_cut_off_reply_is_tried_once_with_more_room_and_never_cached(server, ask):
    server.script = [server.says('{"labels": []}', "length")] * 3
    assert ask() == "LLM reply cut off"
    assert ask() == ["Doubt"]
    first, second, *_ = (request["max_tokens"] for request in server.requests)
    assert second > 4 * first
    assert len(server.requests) == 4


def test_a_model_that_rambles_gets_no_room_to_think(server, ask):
    server.default = server.says("Well, let me see. " * 50, "length")
    assert ask() == "LLM reply cut off"
    first, second = (request["max_tokens"] for request in server.requests)
    assert second == 2 * first


def test_fields_that_a_server_rejects_are_dropped_for_the_whole_run(server, make_labeller, notices):
    def picky(request):
        if "max_tokens" in request:
            return server.error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return server.error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        if "response_format" in request:
            return server.error(400, "This response_format type is unavailable.")
        return server.labels("Doubt")

    server.probe = server.default = picky
    _, failures = make_labeller().label(["One.", "Two."])
    assert failures == [None, None]
    assert [set(request) for request in server.requests] == [{"model", "messages", "max_completion_tokens"}] * 2
    assert "takes no JSON schema" in notices.text


def test_one_probe_finds_a_schema_that_is_not_enforced(server, make_labeller, notices):
    make_labeller().label(["One."])
    assert "does not enforce" not in notices.text
    server.probe = server.says("Hello there!")
    labeller = make_labeller()
    labeller.label(["Two."])
    labeller.label(["Three."])
    assert len(server.probes) == 2
    assert "does not enforce" in notices.text


def test_a_prompt_that_the_server_cut_brings_a_warning(server, ask, notices):
    server.script = [server.says('{"labels": []}', usage={"prompt_tokens": tokens}) for tokens in (800, 100)]
    ask("One.")
    assert "OLLAMA_CONTEXT_LENGTH" not in notices.text
    ask("Two.")
    assert "OLLAMA_CONTEXT_LENGTH" in notices.text


def test_retry_after_is_waited_out_in_seconds_or_as_a_date(server, ask, waits):
    server.script = [
        server.error(429, "Slow down.", headers={"Retry-After": "7"}),
        server.error(503, "Busy.", headers={"Retry-After": formatdate(time.time() + 90, usegmt=True)}),
    ]
    assert ask() == ["Doubt"]
    assert waits == [pytest.approx(7, abs=0.5), pytest.approx(80, abs=10)]


@pytest.mark.parametrize("status", [429, 500, 503])
def test_retries_back_off_and_end(server, ask, waits, status):
    server.default = server.error(status, "Busy.")
    assert ask() == "LLM unavailable"
    assert len(server.requests) == RETRIES + 1
    assert waits == sorted(set(waits)) and len(waits) == RETRIES


def test_a_spent_quota_is_never_retried_and_keeps_what_was_paid_for(server, make_labeller, monkeypatch, waits):
    monkeypatch.setenv("HYBRID_LLM_CONCURRENCY", "1")
    server.script = [server.labels(), server.error(429, "You exceeded your quota.", "insufficient_quota")]
    with pytest.raises(EndpointError, match="out of quota"):
        make_labeller().label(["One.", "Two.", "Three."])
    assert (len(server.requests), waits) == (2, [])
    make_labeller().label(["One.", "Two.", "Three."])
    assert [server.text_of(request) for request in server.requests[2:]] == ["Two.", "Three."]


def test_a_time_out_a_dropped_connection_and_a_rejection_fail_only_their_text(server, ask, monkeypatch, waits):
    server.default = server.drop
    assert ask() == "LLM unavailable"
    server.default = server.error(400, "The prompt is longer than the context.")
    assert ask() == "LLM request rejected"
    monkeypatch.setenv("HYBRID_LLM_TIMEOUT", "0.05")
    server.default = server.hang
    assert ask() == "LLM timed out"


def test_a_server_that_keeps_failing_is_left_alone(server, make_labeller, monkeypatch, waits):
    monkeypatch.setenv("HYBRID_LLM_CONCURRENCY", "1")
    server.default = server.error(503, "Down.")
    _, failures = make_labeller().label([f"Text {number}." for number in range(30)])
    assert failures == ["LLM unavailable"] * 30
    assert len(server.requests) == MOST_OUTAGES * (RETRIES + 1)


def test_an_unreachable_endpoint_is_an_error_before_any_work(dead_url):
    with pytest.raises(EndpointError, match="cannot be reached"):
        load_backend("scripted", dead_url)


def test_an_unknown_model_is_an_error_before_any_text_is_sent(server, ask):
    server.probe = server.error(404, "model not found \x1b[2J")
    with pytest.raises(EndpointError, match="does not serve 'scripted'") as raised:
        ask()
    assert "\x1b" not in str(raised.value)
    assert server.requests == []


def test_requests_overlap_and_answers_keep_their_order(server, make_labeller, memes):
    together = threading.Barrier(4, timeout=20)

    def echo(request):
        together.wait()
        return server.labels(server.text_of(request))

    server.default = echo
    names = ["Doubt", "Smears", "Slogans", "Repetition"]
    labels, _ = make_labeller().label(names)
    assert (labels == memes.matrix([[name] for name in names])).all()
