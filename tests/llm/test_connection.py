import logging

import pytest

from hybrid.errors import EndpointError, InputError, ModelError
from hybrid.llm.chat import load_backend
from hybrid.llm.connection import check_url, find_key, is_loopback, setting

KEY = "sk-invented-0123456789"


def test_the_key_is_sent_but_never_logged_cached_or_shown(server, ask, monkeypatch, notices, tmp_path):
    monkeypatch.setenv("HYBRID_LLM_KEY", f"{KEY}\n")
    notices.set_level(logging.DEBUG)
    server.script = [server.labels(), server.error(400, f"Bad: {KEY}"), server.error(401, f"Wrong key {KEY[:15]}")]
    assert [ask("One."), ask("Two.")] == [[], "LLM request rejected"]
    with pytest.raises(EndpointError, match="rejects the key") as raised:
        ask("Three.")
    assert {headers["authorization"] for headers in server.headers} == {f"Bearer {KEY}"}
    assert KEY[:12] not in notices.text + str(raised.value)
    assert not any(KEY.encode() in path.read_bytes() for path in (tmp_path / "cache").iterdir())


def test_a_missing_key_is_an_error_before_any_work(server):
    server.models = server.error(401, "Who are you?")
    with pytest.raises(EndpointError, match=r"needs a key.*HYBRID_LLM_KEY"):
        load_backend("scripted", server.url)


def test_nothing_meant_for_openai_reaches_another_host(server, ask, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")
    assert ask() == ["Doubt"]
    assert KEY not in str(server.headers)
    assert not any(name.startswith(("x-", "authorization")) for headers in server.headers for name in headers)


def test_the_openai_key_is_chosen_only_for_openai(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert find_key("https://api.openai.com/v1") == KEY
    assert find_key("http://api.openai.com/v1") == find_key("https://api.openai.com.invalid/v1") == ""
    monkeypatch.setenv("HYBRID_LLM_KEY", "own")
    assert find_key("https://api.openai.com/v1") == "own"


def test_a_key_that_cannot_be_a_header_is_refused_unquoted(monkeypatch):
    monkeypatch.setenv("HYBRID_LLM_KEY", f"{KEY}\nmore")
    with pytest.raises(InputError, match="HYBRID_LLM_KEY") as raised:
        find_key("https://llm.invalid/v1")
    assert KEY not in str(raised.value)


def test_a_loopback_url_bypasses_the_proxy(server, start_server, ask, monkeypatch):
    proxy = start_server()
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert ask() == ["Doubt"]
    assert (len(server.requests), proxy.headers) == (1, [])
    assert all(is_loopback(f"http://{host}/v1") for host in ("LOCALHOST", "[::1]:80", "127.0.0.2", "0.0.0.0"))
    assert not is_loopback("http://localhost.invalid/v1")


def test_a_redirect_is_not_followed(server, start_server, ask):
    elsewhere = start_server()
    server.default = server.error(307, "Moved.", headers={"Location": f"{elsewhere.url}/chat/completions"})
    with pytest.raises(EndpointError):
        ask()
    assert elsewhere.headers == []


def test_without_a_url_the_model_is_local_whatever_the_environment(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(ModelError, match="add --llm-url"):
        load_backend("gpt-4o", None)
    assert server.headers == []


@pytest.mark.parametrize(
    "url",
    [
        "",
        "localhost:11434",
        "ftp://a.invalid",
        "http://",
        "http://a:b/",
        f"https://me:{KEY}@a.invalid",
        f"https://a.invalid?key={KEY}",
    ],
)
def test_a_bad_url_is_refused_unquoted(url):
    with pytest.raises(InputError, match="--llm-url") as raised:
        check_url(url)
    assert KEY not in str(raised.value)


def test_the_full_address_of_the_route_is_accepted_too():
    assert check_url("https://llm.invalid/v1/chat/completions/") == "https://llm.invalid/v1"


@pytest.mark.parametrize("value", ["soon", "0", "-1", "nan", "inf"])
def test_a_bad_setting_is_named(monkeypatch, value):
    monkeypatch.setenv("HYBRID_LLM_TIMEOUT", value)
    with pytest.raises(InputError, match="HYBRID_LLM_TIMEOUT"):
        setting("HYBRID_LLM_TIMEOUT", 120)
