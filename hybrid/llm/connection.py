"""Builds the client of an OpenAI-compatible endpoint: where requests go, with which key, and what is retried."""

import ipaddress
import math
import os
import re
from urllib.parse import urlsplit

import httpx2
import openai

from hybrid.errors import InputError
from hybrid.progress import log

KEY_VARIABLE = "HYBRID_LLM_KEY"
RETRIES = 3
CONNECT_SECONDS = 10
# The client adds facts about this machine, and whatever OPENAI_* variables hold. None of that is sent.
SENT_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
OUT_OF_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit")


def check_url(url: str) -> str:
    """The base URL. A bad one is not echoed, since it may hold a secret."""
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx2.URL(url.strip())
    except (ValueError, httpx2.InvalidURL):
        is_valid = False
    if not is_valid:
        raise InputError("--llm-url: give an http or https base URL, such as http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(f"--llm-url: the URL may hold no user, password or query. Put the key in {KEY_VARIABLE}")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


def is_loopback(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified  # Servers print 0.0.0.0 as their address.


def find_key(url: str) -> str:
    """OPENAI_API_KEY goes to OpenAI alone."""
    parts = urlsplit(url)
    is_openai = (parts.scheme, parts.hostname) == ("https", "api.openai.com")
    variable = "OPENAI_API_KEY" if is_openai and not os.environ.get(KEY_VARIABLE) else KEY_VARIABLE
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{variable}: a key may hold no spaces, line breaks or letters outside ASCII")
    if key and parts.scheme == "http" and not is_loopback(url):
        log.warning("%s is not https, so the key and the texts travel unencrypted.", url)
    return key


def setting(variable: str, default: float) -> float:
    try:
        value = float(os.environ.get(variable) or default)
    except ValueError:
        value = math.nan
    if not 0 < value <= 100_000:
        raise InputError(f"{variable}: must be a positive number, such as {default}")
    return value


def connect(url: str, key: str) -> openai.OpenAI:
    """The client waits out Retry-After, or else backs off with jitter. It never sees the key, so cannot log it."""

    def set_headers(request: httpx2.Request) -> None:
        for name in set(request.headers) - SENT_HEADERS:
            del request.headers[name]
        if key:
            request.headers["Authorization"] = f"Bearer {key}"

    def never_retry_quota(response: httpx2.Response) -> None:
        if response.status_code == 429 and OUT_OF_QUOTA.search(response.read().decode(errors="replace")):
            response.headers["x-should-retry"] = "false"

    transport = httpx2.Client(
        # Given a transport, httpx takes no proxy from the environment.
        transport=httpx2.HTTPTransport() if is_loopback(url) else None,
        follow_redirects=False,
        event_hooks={"request": [set_headers], "response": [never_retry_quota]},
    )
    timeout = httpx2.Timeout(setting("HYBRID_LLM_TIMEOUT", 120), connect=CONNECT_SECONDS)
    return openai.OpenAI(base_url=url, api_key="unused", http_client=transport, timeout=timeout, max_retries=RETRIES)
