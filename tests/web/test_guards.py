import socket
from contextlib import contextmanager

import pytest

from hybrid.errors import InputError
from hybrid.web.access import Access
from hybrid.web.limits import RateLimiter

BODY = {"texts": ["Good morning"]}


@contextmanager
def unfinished_request(client):
    """A request that the server has begun to read, and whose body never comes."""
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n"
        )
        assert connection.recv(1000).startswith(b"HTTP/1.1 100")
        yield connection


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:81"}, 200),
        ({"Host": "[::1]:81"}, 200),
        ({"Host": "localhost:81", "Origin": "http://localhost:81"}, 200),
        ({"Host": "elsewhere.test"}, 400),
        ({"Host": "localhost.elsewhere.test"}, 400),
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:81", "Origin": "http://localhost:82"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_host_and_origin_are_checked(client, headers, status):
    answer = client.post("/v1/predict", json=BODY, headers=headers)
    assert answer.status_code == status
    assert "default-src 'none'" in answer.headers["content-security-policy"]


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", "lab.test"])
def test_any_address_but_loopback_needs_a_token(address):
    with pytest.raises(InputError, match="HYBRID_TOKEN"):
        Access(address)
    assert Access(address, "sesame").accepts_host("lab.test:8000")
    assert not Access(address, "sesame", ("lab.test",)).accepts_host("elsewhere.test")


def test_the_token_guards_every_endpoint_of_the_api(start):
    client = start(Access(token="sesame"))
    paths = client.get("/openapi.json").json()["paths"]
    calls = [(method, path) for path, methods in paths.items() for method in methods if path != "/health"]
    for headers in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": "Bearer é".encode()}):
        assert {client.request(method, path, headers=headers).status_code for method, path in calls} == {401}
    assert client.post("/v1/predict", json=BODY, headers={"Authorization": "Bearer sesame"}).status_code == 200


def test_a_large_body_gets_413_whether_or_not_it_declares_its_length(start):
    client = start(json_bytes=1000, upload_bytes=5000)
    assert client.post("/v1/predict", json={"texts": ["a" * 1000]}).status_code == 413
    assert client.post("/v1/predict", content=iter([b" " * 600] * 2)).status_code == 413
    assert client.post("/v1/files/texts", files={"files": ("a.csv", b"text\n" + b"a" * 2000)}).status_code == 200
    assert client.post("/v1/files/texts", files={"files": ("a.csv", b"text\n" + b"a" * 5000)}).status_code == 413


def test_frequent_requests_get_429_while_health_still_answers(start):
    client = start(requests_per_second=1)
    answers = [client.get("/v1/tasks") for _ in range(10)]
    assert answers[0].status_code == 200
    assert "1" in {answer.headers["retry-after"] for answer in answers if answer.status_code == 429}
    assert client.get("/health").json()["status"] == "ok"


def test_each_clients_allowance_refills_by_itself():
    now = [0.0]
    limiter = RateLimiter(4, lambda: now[0])
    assert [limiter.allows("a") for _ in range(5)] == [True] * 4 + [False]
    assert limiter.allows("b")
    now[0] = 0.5
    assert [limiter.allows("a") for _ in range(3)] == [True, True, False]
    now[0] = 100
    assert sum(limiter.allows("a") for _ in range(9)) == 4


def test_excess_requests_get_503(start):
    client = start(requests_at_once=1)
    with unfinished_request(client):
        answer = client.post("/v1/predict", json=BODY)
        assert (answer.status_code, answer.headers["retry-after"]) == (503, "1")
        assert client.get("/health").status_code == 200


def test_a_silent_client_loses_its_place(start):
    client = start(requests_at_once=1, silent_seconds=0.3)
    with unfinished_request(client) as connection:
        assert connection.recv(1000).startswith(b"HTTP/1.1 408")
    assert client.get("/v1/tasks").status_code == 200
