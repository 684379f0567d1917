import json
import os
import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path

import httpx
import pytest

from hybrid import Detector
from hybrid.web.access import Access
from hybrid.web.limits import Limits
from hybrid.web.server import Server, address_of, listen
from hybrid.web.service import Service

QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_SECONDS = 30


@pytest.fixture(scope="session")
def markup():
    """Every kind of escape from an element, an attribute and a script, in a string that is also a valid file name."""
    return """"'><img src=x onerror=alert(1)><!--<script>$title &amp;"""


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(autouse=True)
def no_corrections(workspace):
    shutil.rmtree(workspace / "corrections", ignore_errors=True)


@pytest.fixture(scope="session")
def loaders(private_cache, workspace):
    return {task: cache(partial(Detector.load, task, workspace=workspace)) for task in ("memes", "news")}


@contextmanager
def running(loaders, access, limits):
    server = Server(Service(loaders, limits), access)
    with listen("127.0.0.1", 0) as listener:
        # Connections wait in the listener's queue until the server is ready.
        address = address_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=address, timeout=4 * PATIENCE_SECONDS, trust_env=False) as client:
                client.get("/health").raise_for_status()
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def client(loaders):
    """A client of a real server with the default settings."""
    with running(loaders, Access(), Limits()) as client:
        yield client


@pytest.fixture
def start(loaders):
    """Starts another server on loopback, and returns its client."""
    with ExitStack() as servers:

        def start(access=None, loaders=loaders, **limits):
            return servers.enter_context(running(loaders, access or Access(), Limits(**limits)))

        yield start


@pytest.fixture
def marked_up_task(tmp_path, markup, hybrid):
    """The file of a task with markup in a label and its definition, for which the working folder has an index."""
    label = json.dumps(markup)
    task = tmp_path / "odd.toml"
    task.write_text(f"[labels.Family]\n[labels.{label}]\nparents = ['Family']\ndefinition = {label}\n[labels.Other]")
    rows = [{"id": n, "text": f"{markup} refund {n}", "labels": [markup]} for n in range(6)]
    rows += [{"id": n, "text": f"The garden is green on day {n}", "labels": ["Other"]} for n in range(6, 12)]
    (tmp_path / "odd.json").write_text(json.dumps(rows))
    hybrid("build-index", "odd.json", "--task", task)
    return task


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        pytest.skip(f"These tests drive a real browser, and none of {', '.join(BROWSERS)} is on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET_BROWSER)


@pytest.fixture
def visit(browser):
    """Opens an address. Any script error, alert, breach of the content policy or foreign request fails the test."""
    faults = []
    with ExitStack() as contexts:

        def visit(address, **settings):
            address = str(address)
            context = contexts.enter_context(
                browser.new_context(**{"viewport": {"width": 1200, "height": 800}, **settings})
            )
            page = context.new_page()
            own = ("blob:", "data:", address.removesuffix("/docs"))
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.goto(address, timeout=4000 * PATIENCE_SECONDS)
            return page

        yield visit
    assert faults == []


@pytest.fixture
def screenshot():
    """Saves a picture into the folder that HYBRID_SCREENSHOTS names, if it is set."""

    def screenshot(page, name, **settings):
        if folder := os.environ.get("HYBRID_SCREENSHOTS"):
            page.mouse.move(0, 0)
            page.screenshot(path=Path(__file__).parents[2] / folder / f"{name}.png", **settings)

    return screenshot
