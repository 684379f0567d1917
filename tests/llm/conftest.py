import json
import logging
import os
import socket
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hybrid.llm.chat import load_backend
from hybrid.llm.labeller import Labeller
from hybrid.storage.workspace import Workspace
from hybrid.taxonomy import load_task


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


class ScriptedServer(ThreadingHTTPServer):
    """An endpoint on loopback. It plays `script` in order, then `default`; a step may be a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.probes, self.headers = [], [], [], []
        self.default = self.labels("Doubt")
        self.probe = self.labels("hello")
        self.models = self.error(404, "not found")
        self.released = threading.Event()

    @staticmethod
    def says(content, finish="stop", *, usage=None, logprobs=None, **message):
        choice = {"message": {"content": content, **message}, "finish_reason": finish, "logprobs": logprobs}
        return Response({"choices": [choice], "usage": usage})

    @classmethod
    def labels(cls, *labels):
        return cls.says(json.dumps({"labels": labels}))

    @staticmethod
    def error(status, message, code=None, headers=None):
        return Response({"error": {"message": message, "code": code}}, status, headers or {})

    @staticmethod
    def raw(body):
        return Response(body)

    @staticmethod
    def text_of(request):
        return json.loads(request["messages"][-1]["content"].rpartition("\nText: ")[2].removeprefix("Text: "))

    def hang(self, request):
        self.released.wait(30)

    def drop(self, request):
        """No response: the connection is closed."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(self.server.models)

    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if request["messages"][-1]["content"] == "Say hello.":
            server.probes.append(request)
            step = server.probe
        else:
            server.requests.append(request)
            step = server.script.pop(0) if server.script else server.default
        if response := step(request) if callable(step) else step:
            self.send(response)

    def send(self, response):
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **response.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("HYBRID_LLM_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HYBRID_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def start_server():
    servers = []

    def start():
        servers.append(ScriptedServer())
        threading.Thread(target=servers[-1].serve_forever, args=(0.005,), daemon=True).start()
        return servers[-1]

    yield start
    for server in servers:
        server.released.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def dead_url():
    """A port that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@pytest.fixture
def waits(monkeypatch):
    """A fake clock: the waits between retries, none of which really passes."""
    asked = []
    monkeypatch.setattr("time.sleep", asked.append)
    return asked


@pytest.fixture
def notices(caplog):
    logger = logging.getLogger("hybrid")
    caplog.set_level(logging.INFO, "hybrid")
    if not logger.propagate:
        logger.addHandler(caplog.handler)
    yield caplog
    logger.removeHandler(caplog.handler)


@pytest.fixture(scope="session")
def memes():
    return load_task("memes")


@pytest.fixture
def workspace(tmp_path):
    return Workspace.open(tmp_path / "workspace", create=True)


@pytest.fixture
def make_labeller(server, memes, workspace):
    def make(task=memes, *, model="scripted", cache=True):
        return Labeller(task, load_backend(model, server.url), workspace, cache=cache)

    return make


@pytest.fixture
def ask(make_labeller, memes):
    """One text's deepest labels, or its status."""
    from hybrid.decoder import deepest

    def ask(text="Can Vorlan be trusted?", **options):
        labels, [failure] = make_labeller(**options).label([text])
        return failure or memes.names(deepest(memes, labels)[0])

    return ask
